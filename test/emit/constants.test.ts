// The generated constants, judged by the tools that users run on them.
import { describe, expect, test } from "vitest";
import { folder, tool } from "../support/folder.js";
import { hasProgram } from "../support/needs.js";
import { PROSE } from "../support/prose.js";
import { tsc } from "../support/tsc.js";

const words = {
  ...Object.fromEntries(
    PROSE.map((text, i) => [
      `w${i}`,
      { means: text, why: `${text}\nToo.`, since: text, covers: [] },
    ]),
  ),
  ...Object.fromEntries(
    PROSE.map((text, i) => [`old${i}`, { means: "It did.", why: "It did not.", retired: text }]),
  ),
  ...Object.fromEntries(
    [20, 28, 29, 30, 38, 39, 40, 41, 128].map((length) => [
      "l".repeat(length),
      { means: "Long.", why: "Long.", covers: [] },
    ]),
  ),
  ...Object.fromEntries(
    [195, 198, 199, 200, 201, 202].map((length) => [
      `means${length}`,
      { means: `${"Does it ".repeat(30).slice(0, length - 1)}.`, why: "Long.", covers: [] },
    ]),
  ),
  "long.why": { means: "Takes Vec<T>.", why: "It goes wrong. ".repeat(20), covers: [] },
  "A:b/c-d_e": {
    means: "Named.",
    why: "Named.",
    covers: [],
    constant: { typescript: "camelCase", rust: "CapCamel" },
  },
};
const live = Object.keys(words)
  .filter((name) => !words[name].retired)
  .sort();
const agents = {
  "full agent": { announces: [...live, "old0"] },
  none: { declines: Object.fromEntries(live.map((name, i) => [name, PROSE[i % PROSE.length]])) },
};

function generated(registry) {
  const outputs = {
    typescript: "caps.ts",
    rust: { path: "src/caps.rs", cite: "agent `repo`: <src>/*/caps.rs" },
  };
  const project = folder({
    "capabilities.yaml": JSON.stringify({ format: 1, outputs, ...registry }),
  });
  project.generate();
  return project;
}

describe.each([
  ["awkward prose", { words, agents }, [live, [...live, "old0"].sort(), []]],
  ["no words", {}, [[]]],
])("with %s", (_, registry, expected) => {
  const lists = ["WORDS", "FULL_AGENT_WORDS", "NONE_WORDS"].slice(0, expected.length);

  test("the TypeScript passes strict tsc and Prettier, and holds the words", () => {
    const project = generated(registry).write({
      "package.json": '{ "type": "module" }',
      "print.js": `import * as caps from "./caps.js"; console.log(JSON.stringify([${lists.map((name) => `caps.${name}`)}]));`,
    });
    expect(
      tsc(
        project,
        "--strict",
        "--declaration",
        "--stripInternal",
        "--module",
        "nodenext",
        "caps.ts",
      ),
    ).toBe("");
    project.must(tool("prettier"), ["--check", "caps.ts"]);
    expect(JSON.parse(project.must(process.execPath, ["print.js"]))).toEqual(expected);
    expect(project.read("caps.d.ts").match(/^export declare const/gm)).toHaveLength(
      Object.keys(registry.words ?? {}).length + lists.length,
    );
  });

  test.skipIf(!hasProgram("cargo", "clippy", "--version"))(
    "the Rust passes rustc, clippy, rustdoc and rustfmt, and holds the same",
    () => {
      const project = generated(registry).write({
        "Cargo.toml":
          '[package]\nname = "caps"\nversion = "0.1.0"\nedition = "2021"\n[[bin]]\nname = "print"\npath = "src/main.rs"\ndoc = false\n',
        "src/lib.rs":
          '//! Words.\n#![no_std]\n#![deny(missing_docs)]\n/// As a module.\npub mod caps;\n/// Included, and unused.\nmod included {\n    include!("caps.rs");\n}\n',
        "src/main.rs": `fn main() { println!("{:?}", [${lists.map((name) => `caps::caps::${name}`)}]); }`,
      });
      const env = { RUSTFLAGS: "-D warnings", RUSTDOCFLAGS: "-D warnings" };
      const cargo = (...args) => project.must("cargo", args, { env });
      cargo(
        "clippy",
        "--lib",
        "--",
        "-Dclippy::pedantic",
        "-Dclippy::too_long_first_doc_paragraph",
      );
      cargo("doc", "--lib");
      expect(cargo("test", "--doc")).toContain("running 0 tests");
      project.must("rustfmt", ["--check", "src/caps.rs"]);
      expect(JSON.parse(cargo("run", "--quiet"))).toEqual(expected);
    },
  );
});

test("a constant carries its texts and cites its twin", () => {
  const project = generated({
    words: {
      "a.b": { means: "It does.", why: "Use Vec<T>:\n- one\n- two", since: "1.10", covers: [] },
    },
  });
  expect(project.read("src/caps.rs")).toContain(
    [
      "/// It does.",
      "///",
      "/// ```text",
      "/// Why: Use Vec<T>:",
      "/// - one",
      "/// - two",
      "/// ```",
      "///",
      "/// Since agent 1.10. Never widen this word: add a new one.",
      "///",
      "/// TypeScript twin: `A_B` in `caps.ts`.",
      'pub const A_B: &str = "a.b";',
    ].join("\n"),
  );
  expect(project.read("caps.ts")).toContain(
    "Rust twin: `A_B` in `` agent `repo`: <src>/*\\/caps.rs ``.",
  );
});

test("a retired word is deprecated, and is no Word", () => {
  const project = generated({
    words: { old: { means: "It did.", why: "It did not.", retired: "All have it." } },
  });
  expect(project.read("src/caps.rs")).toContain('#[deprecated(note = "All have it.")]');
  expect(project.read("caps.ts")).toContain("@deprecated All have it.");
  project.write({
    "use.ts": 'import { OLD, type Word } from "./caps"; export const word: Word = OLD;',
  });
  expect(tsc(project, "--strict", "--noEmit", "use.ts")).toContain("is not assignable");
});

test("a why that repeats its means is printed once", () => {
  const project = generated({
    outputs: { typescript: "caps.ts", rust: "caps.rs", markdown: "caps.md" },
    words: { a: { means: "It reboots.", why: "It\nreboots.\n", covers: [] } },
  });
  for (const name of ["caps.ts", "caps.rs", "caps.md"]) {
    expect(project.read(name).match(/reboots/g)).toHaveLength(1);
    expect(project.read(name)).not.toContain("Why:");
  }
});
