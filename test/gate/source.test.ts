// The gate as a text that its owners review: its texts, its diffs and its size.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { transformSync } from "esbuild";
import { expect, test } from "vitest";
import { protocolFiles } from "../../bench/protocol.js";
import { load } from "../../src/api/index.js";
import { ROOT, replaced } from "../support/folder.js";
import { hasSamples, SAMPLES } from "../support/needs.js";
import { loadFiles, only, project } from "../support/projects.js";
import { PROSE } from "../support/prose.js";
import { gateOf, gateSource } from "./typescript-gate.js";

/** The lines of `before` that a diff would have to delete to reach `after`. */
function deleted(before, after) {
  const lines = after.split("\n");
  let next = 0;
  return before.split("\n").filter((line) => {
    const at = lines.indexOf(line, next);
    if (at >= 0) next = at + 1;
    return at < 0;
  });
}

test("a namesake has its full name in a sentence", () => {
  const { contract } = project({
    proto:
      "message Cmd { bool e = 3; message Svc {} Svc s = 2; } service Svc { rpc Go(Cmd) returns (Cmd); }",
    protocol: { calls: ["t.Svc"] },
    words: { w: [only("Cmd.e", "t.Svc.Go"), "t.Svc"] },
  });
  const peer = gateOf(contract).createPeer({ version: "1", words: [] });
  expect(peer.refusal("/t.Svc/Go", Uint8Array.of(0x18, 1)).message).toBe(
    "Agent 1 lacks w, needed for e with t.Svc.Go and t.Svc.",
  );
});

test("any text is safe in a literal, and comes back whole", () => {
  const texts = [...PROSE.map((text) => text.slice(0, 99)), `\`\${x}\``, "100%41", "'", '"#'];
  const covers = texts.map((text) => `Cmd.s = ${JSON.stringify(text)}`);
  const { contract } = project({
    proto: "message Cmd { string s = 1; }",
    words: { w: { since: "`1` $ é%", covers } },
  });
  expect(gateSource(contract)).not.toMatch(/[^ -~\n]| $/m);
  const peer = gateOf(contract).createPeer({ version: "1", words: [] });
  for (const text of texts) {
    const bytes = Buffer.concat([Buffer.of(10, Buffer.byteLength(text)), Buffer.from(text)]);
    expect(peer.refusal("t.Cmd", bytes).message).toBe(
      `Agent 1 lacks w (since \`1\` $ é%), needed for s = ${JSON.stringify(text)}.`,
    );
  }
});

const sourceOf = (spec) => gateSource(project(spec).contract);

test("the answer to a condition that decides nothing gets no local", () => {
  const source = sourceOf({
    proto: "message Cmd { bool a = 1; bool b = 2; repeated int32 c = 3; }",
    harmless: [{ use: "Cmd.a", when: ["Cmd.b", "count(Cmd.c) > 1"], with: "any" }],
  });
  const [readCmd] = /^function readCmd[\s\S]*?^}/m.exec(source);
  expect(readCmd.match(/(let|const) \w+/g)).toEqual(["let seenB"]);
});

test("a new word, field or message only adds lines", () => {
  const proto = "message Cmd { bool f = 5; oneof o { bool b = 6; bool c = 8; } }";
  const more = `${proto.replace("oneof o {", "A a = 1; string s = 9; $& int32 d = 7;")} message A { bool x = 1; }`;
  const covers = {
    m: ["Cmd.b"],
    a: ["Cmd.c"],
    root: ["Cmd"],
    z: [only("Cmd.f", "b")],
    y: [only("Cmd.f", "c")],
    x: ["A.x", 'Cmd.s = "a*"'],
  };
  const after = (count, proto) =>
    sourceOf({ proto, words: Object.fromEntries(Object.entries(covers).slice(0, count)) });
  const gates = [...[0, 1, 2, 3, 4, 5].map((count) => after(count, proto)), after(6, more)];
  for (const [at, gate] of gates.slice(1).entries()) {
    // The exception: a field whose value gets its first word is read, where it was passed over.
    const before =
      at === 3 ? replaced(gates[at], "// f\n        r.skip(VARINT);", "// f") : gates[at];
    expect(gate).not.toBe(gates[at]);
    expect(deleted(before, gate)).toEqual([]);
  }
});

const linesOf = (text) => text.split("\n").length;

test("20,000 lines of protos take at most 5,000, and a new command only adds to them", () => {
  const [before, after] = [false, true].map((extra) =>
    gateSource(loadFiles(protocolFiles(20_000, 100, extra)).contract),
  );
  expect(linesOf(before)).toBeLessThanOrEqual(5000);
  expect(deleted(before, after)).toEqual([]);
  expect(linesOf(after) - linesOf(before)).toBeLessThan(10);
});

test("the example takes at most 9 KB, minified", () => {
  const source = readFileSync(join(ROOT, "generated/gate.ts"), "utf8");
  expect(transformSync(source, { loader: "ts", minify: true }).code.length).toBeLessThan(9000);
});

test.skipIf(!hasSamples())("BuildKit's 90 words take at most 2,200 lines", () => {
  const { contract } = load("capabilities.yaml", { cwd: join(SAMPLES, "buildkit-ops") });
  expect(linesOf(gateSource(contract))).toBeLessThanOrEqual(2200);
});
