import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { blocks } from "../support/docs.js";
import { BIN, folder } from "../support/folder.js";
import { hasTerminal, onTerminal } from "../support/terminal.js";

const REGISTRY = "capabilities.yaml";
const command = (fields = "") => `syntax = "proto3"; package acme.v1; message Nil {}
  message Command { oneof action { Nil start = 2; Nil stop = 3; } ${fields} }`;
const wordsOf = (project) => parse(project.read(REGISTRY)).words;

function committed(files) {
  const repo = folder(files).init();
  repo.commit();
  return repo;
}

describe("constants that are already there", () => {
  const FILES = {
    "it's here/protocol.ts": 'export const Caps = { Lxc: "lxc", Logs: "logs" } as const;',
    "agent/caps.rs": 'pub const LXC: &str = "lxc";\npub const LOGS: &str = "logs";',
    "a.proto": command(),
  };

  test("are named, with a command that imports them and keeps the flags", () => {
    const repo = committed(FILES);
    const { code, out } = repo.capword("init", "--sends", "Nil");
    expect([code, wordsOf(repo)]).toEqual([0, null]);
    expect(out).toContain("agent/caps.rs: lxc and logs");
    const line = /^ {2}(rm .*)/m.exec(out)[1];
    const again = repo.must("sh", [
      "-ec",
      line.replace("npx capword", `"${process.execPath}" "${BIN}"`),
    ]);
    expect(again).not.toContain("seem to hold");
    expect(Object.keys(wordsOf(repo))).toEqual(["logs", "lxc"]);
    expect(parse(repo.read(REGISTRY)).protocol.sends).toEqual(["Nil"]);
  });

  test.skipIf(!hasTerminal())("are offered on a terminal", () => {
    const repo = committed(FILES);
    expect(onTerminal(repo, ["init", "--sends", "Command"], ["n", "y"]).code).toBe(0);
    expect(wordsOf(repo).lxc.means).toContain("LXC in agent/caps.rs");
    expect(wordsOf(repo).lxc.aliases).toBeUndefined();
  });

  test("are not seen in what only looks like them", () => {
    const two = 'export const CAP_A = "a";\nexport const CAP_B = "b";';
    const repo = committed({
      "colours.ts": 'export const RED = "red";\nexport const MARKET_CAP = "cap";',
      "draw.ts": 'export const CAP_ROUND = "round";\nexport const CAP_BUTT = "butt";',
      "http.ts": 'const CAPABILITY_HEADER = "x-capabilities";\nconst CAPS = "upper";',
      "linux/caps.rs": 'const A: &str = "CAP_SYS_ADMIN";\nconst B: &str = "CAP_KILL";',
      "broken/caps.ts": 'const = "a";',
      "vendor/caps.ts": two,
      "caps.test.ts": two,
      "made/caps.ts": `// @generated\n${two}`,
    }).write({ "untracked/caps.ts": two });
    const { code, out } = repo.capword("init");
    expect(code).toBe(0);
    expect(out).not.toContain("seem to hold");
  });
});

test("a word that is older than the registry lands by the advice, and is then frozen", () => {
  const repo = committed({ "a.proto": command("bool force = 1;") });
  repo.capword("init");
  repo.generate();
  repo.commit();
  const advice = "tightens: The fleet already announces it.";
  const [example] = blocks("docs/adopting.md", "yaml").filter((text) => text.includes(advice));
  repo.edit(REGISTRY, /^words:\n/m, example.replace(advice, "provisional: true"));
  expect(repo.capword("generate").out).toMatch(new RegExp(`error\\[revived.*"${advice}"`, "s"));
  repo.edit(REGISTRY, "provisional: true", "# here");
  expect(repo.capword("generate").out).toMatch(/error\[tightened.*older than the registry/s);
  repo.edit(REGISTRY, "# here", advice).generate();
  repo.commit();
  repo.edit(REGISTRY, "with: [stop]", "with: [start, stop]");
  expect(repo.capword("generate")).toMatchObject({
    code: 1,
    out: expect.stringContaining("error[widened]"),
  });
});

test("a flag that a release lacks is not called harmless, even past unreadable releases", () => {
  const repo = folder().init();
  let minor = 0;
  const release = (text, count) => {
    const id = repo.write({ "a.proto": text }).commit();
    const input = Array.from({ length: count }, () => `create refs/tags/v1.${minor++}.0 ${id}\n`);
    repo.must("git", ["update-ref", "--stdin"], { input: input.join("") });
  };
  const kinds = (more) => `enum Kind { VM = 0; LXC = 1; ${more} } Kind kind = 6; bool old = 1;`;
  release("}", 100);
  release(command(kinds("")), 2);
  release(command(`${kinds("")} bool force = 4;`), 70);
  release("}", 3);
  release(command(`${kinds("JAIL = 2;")} bool force = 4;`), 60);
  repo.write({ "a.proto": command(`${kinds("JAIL = 2;")} bool force = 4; bool fresh = 5;`) });
  const { code, out } = repo.capword("init", "--sends", "Command");
  const text = repo.read(REGISTRY);
  expect(code).toBe(0);
  expect(out).toContain("Command.force was added in v1.102.0");
  expect(text.match(/(?<=## ).*/g).sort()).toEqual([
    "Command.force was added in v1.102.0, and v1.101.0 lacks it.",
    "Command.fresh is newer than v1.234.0, which lacks it.",
    "Command.kind = JAIL was added by v1.175.0, and v1.171.0 lacks it.",
  ]);
  expect(text.match(/(?<=use: ).*(?=\n.*\n.*Every agent)/g).sort()).toEqual([
    "Command.kind = LXC",
    "Command.old",
  ]);
  repo.generate();
});

test.each([
  ["typescript", "caps.ts", (name) => `export const ${name} =`, "/** It is four. */"],
  ["rust", "caps.rs", (name) => `pub const ${name}: &str =`, "/// It is four."],
])("in %s, code that is commented out is no prose", (language, file, declare, doc) => {
  const source = `// It was old.
// ${declare("OLD")} "old";
${declare("A")} "a";

// ${declare("OLD")}
//   "old";
// It is two.
${declare("B")} "b";

// It is three.
// ${declare("C")} "see";
${declare("C")} "c";

/* ${declare("OLD")} "old"; */
${doc}
${declare("D")} "d";

// static analysis: it is five.
${declare("E")} "e"; // ${declare("OLD")} "old";
${language === "rust" ? "" : 'export enum G {\n  // Old = "old",\n  F = "f", // It is six.\n}'}`;
  const project = folder({ [file]: source });
  project.capword("init", `--from-${language}`, file);
  const words = Object.values(wordsOf(project));
  expect(words.map(({ means }) => means)).toEqual([
    `The agent has the ability that A in ${file} stood for.`,
    "It is two.",
    "It is three.",
    "It is four.",
    "static analysis: it is five.",
    ...(language === "rust" ? [] : ["It is six."]),
  ]);
  for (const { why } of words) expect(why).toMatch(/^It was imported from/);
});

test("explain gives a why that repeats means only once", () => {
  const project = folder({
    [REGISTRY]: "format: 1\nwords: { w: { means: It does., why: It does., covers: [] } }",
  });
  expect(project.capword("explain", "w").out.match(/It does/g)).toHaveLength(1);
});
