// Reports that leave out what has not changed, in every gate and both directions.
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../support/folder.js";
import { hasGo } from "../support/go.js";
import { hasProgram } from "../support/needs.js";
import { project } from "../support/projects.js";
import { goGates } from "./go-runner.js";
import { gateOf, gateSource } from "./typescript-gate.js";

const { contract } = project({
  proto: `message Cmd {} message Event {}
    message Report { bool top = 1; Part part = 2; About about = 3; Exec exec = 4; }
    message Exec { bool tty = 1; }
    message Part { bool a = 1; bool b = 2; }
    message About { repeated Item items = 1; } message Item { Kind kind = 2; }
    message Kind { bool c = 1; }
    message Offer { Terms terms = 1; } message Terms { bool up = 1; }`,
  protocol: { sends: ["Cmd"], receives: ["Report"] },
  words: {
    top: { announced: "Report.top", covers: [] },
    a: { announced: "Part.a", covers: [] },
    b: { announced: "Part.b", covers: [] },
    c: { announced: "Kind.c", covers: [] },
    exec: { announced: "Report.exec", covers: [] },
    tty: { announced: "Exec.tty", covers: [] },
    named: { covers: [] },
  },
  reverse: {
    sends: ["Event"],
    receives: ["Offer"],
    words: { up: { means: "It is.", why: "It was not.", announced: "Terms.up", covers: [] } },
  },
});

const CASES = [
  ["absent messages keep their words", "t.Report", [], ["c", "a"], ["a", "c"]],
  ["the root is always present", "t.Report", [], ["top"], []],
  ["an empty message drops its words", "t.Report", [18, 0], ["a", "c"], ["c"]],
  ["a message replaces its words", "t.Report", [18, 2, 16, 1], ["a", "c"], ["b", "c"]],
  ["a word is given once", "t.Report", [18, 2, 8, 1], ["a", "a"], ["a"]],
  ["an empty list drops the words of its items", "t.Report", [26, 0], ["a", "c"], ["a"]],
  ["a list announces afresh", "t.Report", [26, 6, 10, 4, 18, 2, 8, 1], ["c"], ["c"]],
  ["a word goes with the feature that it is part of", "t.Report", [], ["exec", "tty"], []],
  ["only known words are kept", "t.Report", [], ["named", "other"], ["named"]],
  ["nothing stays from an earlier call", "t.Report", [], [], []],
  ["a platform's word is kept", "t.Offer", [], ["up"], ["up"]],
  ["a platform's word is dropped", "t.Offer", [10, 0], ["up"], []],
];

test.each(CASES)("%s", (_, root, bytes, previous, words) => {
  expect(gateOf(contract).wordsOf(root, Uint8Array.from(bytes), previous)).toEqual(words);
});

test.runIf(hasProgram("rustc"))("the Rust gate agrees", () => {
  const prints = CASES.map(
    ([, root, bytes, previous]) =>
      `println!("{:?}", gate::words_after("${root}", &[${bytes}], &${JSON.stringify(previous)}).unwrap());`,
  );
  const where = folder({
    "gate.rs": gateSource(contract, "rust-gate"),
    "main.rs": `mod gate; fn main() { ${prints.join("\n")} }`,
  });
  where.must("rustc", ["--edition=2021", "-Dwarnings", "main.rs"]);
  const lines = where.must(join(where.path, "main"), []).trim().split("\n");
  expect(lines.map((line) => JSON.parse(line))).toEqual(CASES.map((each) => each.at(-1)));
});

test.runIf(hasGo())("the Go gate agrees", () => {
  const requests = CASES.map(([, root, bytes, previous]) => {
    return { protocol: 0, root, hex: Buffer.from(bytes).toString("hex"), previous };
  });
  expect(goGates([contract])(requests)).toEqual(CASES.map((each) => ({ words: each.at(-1) })));
});

test("a gate without announced has nothing for earlier reports", () => {
  const plain = project({ proto: "message Cmd {}", words: { named: [] } }).contract;
  for (const name of ["gate", "rust-gate", "go-gate"])
    expect(gateSource(plain, name)).not.toMatch(/\.kept|kept:|previous|#if|#end/);
});
