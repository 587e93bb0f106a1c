// The `go` and `go-gate` outputs as a user gets them, under Go's tools.
import { beforeAll, describe, expect, test } from "vitest";
import { render } from "../../src/api/index.js";
import { both } from "../reverse/protocol.js";
import { at, ROOT } from "../support/folder.js";
import { go, goModule, hasGo, OLDEST_GO } from "../support/go.js";
import { hasProgram } from "../support/needs.js";
import { any, project } from "../support/projects.js";
import { PROSE } from "../support/prose.js";
import { VECTORS } from "./conformance-vectors.js";
import { everyForm } from "./every-form.js";
import { diceOf, randomGate } from "./random-gates.js";
import { gateSource } from "./typescript-gate.js";

/** The registry refuses these as words, since the package exports their constants' names. */
const TAKEN = ["words", "peer", "needs", "refusal", "reason", "caveat", "checked"];

/** Go's keywords and predeclared names, and names that a gate might have or import. */
const NAMES = `break case chan const continue default defer else fallthrough for func go goto if
  import interface map package range return select struct switch type var any bool byte comparable
  error int int64 rune string uint64 true false iota nil append cap clear copy delete len make max
  min new panic recover init main fmt bytes errors slices strings r reader root word
  ${TAKEN.join(" ")}`.split(/\s+/);

const capital = (name) => name[0].toUpperCase() + name.slice(1);

/** Each name is a field, a word, and a message in both cases. */
const HOSTILE = {
  proto: `message Cmd { ${NAMES.map((name, at) => `.t.${name} ${name} = ${at + 1};`).join(" ")} }
    ${NAMES.map(
      (name) => `message ${name} { .t.${capital(name)} ${name} = 1; }
        message ${capital(name)} { bool ${name} = 1; }`,
    ).join(" ")}`,
  words: Object.fromEntries(
    NAMES.map((name) => [
      TAKEN.includes(name) ? `has.${name}` : name,
      [any(`t.${capital(name)}.${name}`)],
    ]),
  ),
};

const WORDY = {
  proto: "message Cmd { string text = 1; }",
  words: Object.fromEntries(
    [...PROSE, "Deprecated: no.\n\ngo:build ignore\n+build ignore\nline a.go:1"].map((text, at) => {
      const use = `Cmd.text = ${JSON.stringify(text.slice(0, 400)).replaceAll("*", "\\u002a")}`;
      const keys = { means: text, why: text, since: text, broken: { [`<${at + 1}`]: text } };
      return [`word.${"long-".repeat(at)}${at}`, { ...keys, covers: [any(use)] }];
    }),
  ),
};

/** The texts of the constants and of the gate, for each registry. */
function sources() {
  const outputs = { go: "caps/words.go", "go-gate": "caps/gate.go" };
  const ofSpec = (spec) => render(project({ ...spec, outputs })).map(({ text }) => text);
  const ofContract = (contract) => ["go", "go-gate"].map((name) => gateSource(contract, name));
  return {
    example: ["words", "gate"].map((name) => at(ROOT).read(`generated/caps/${name}.go`)),
    empty: ofSpec({ proto: "message Cmd {}" }),
    reverse: ofSpec(both()),
    hostile: ofSpec(HOSTILE),
    wordy: ofSpec(WORDY),
    everyForm: ofContract(everyForm(diceOf(2))),
    random: ofContract(randomGate(3).contract),
    ...Object.fromEntries(VECTORS.map(({ name, contract }) => [name, ofContract(contract)])),
  };
}

describe.skipIf(!hasGo())("both files are clean, in one package or apart", () => {
  let where: ReturnType<typeof goModule>;
  beforeAll(() => {
    where = goModule();
    for (const [name, [words, gate]] of Object.entries(sources()))
      where.sub(name).write({
        "both/words.go": words,
        "both/gate.go": gate,
        "words/words.go": words,
        "gate/gate.go": gate,
      });
  });

  test("under gofmt", () => {
    expect(where.run("gofmt", ["-s", "-d", "."])).toEqual({ code: 0, out: "", err: "" });
  });

  test("under go vet", () => {
    expect(go(where, ["vet", "./..."])).toBe("");
  });

  test.runIf(hasProgram("staticcheck"))("under staticcheck", () => {
    expect(go(where, ["./..."], { program: "staticcheck" })).toBe("");
  });

  // A go.mod holds back the language, but not the standard library.
  const program = `go${OLDEST_GO}`;
  test.runIf(hasProgram(program, "version"))("under the oldest Go", () => {
    const options = { program, env: { GOROOT: "", GOTOOLCHAIN: "local" } };
    expect(go(where, ["version"], options)).toContain(` ${program}`);
    for (const command of ["build", "vet"]) expect(go(where, [command, "./..."], options)).toBe("");
  });
});
