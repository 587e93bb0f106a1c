import fc from "fast-check";
import { expect, test } from "vitest";
import { gateView } from "../../src/emit/typescript/gate.js";
import { gateData } from "../../src/gate/data.js";
import { createGate } from "../../src/gate/runtime/peer.js";
import gateTemplate from "../../templates/gate.ts.hbs";
import { only, project } from "../support/projects.js";
import { PROSE } from "../support/prose.js";
import { dice, randomEdit, randomModel, resolves, specOf } from "../support/random-projects.js";

const gateOf = (loaded) => gateTemplate(gateView(loaded));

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

test("each kind of line, and nothing that is only received", () => {
  const { contract } = project({
    proto: `import "google/protobuf/empty.proto"; enum E { Z = 0; N = -1; } message Reply { bool r = 1; message Svc {} Svc s = 2; }
      message Cmd { map<string, E> m = 1; repeated string s = 2; optional google.protobuf.Empty e = 3; }
      service Svc { rpc Go(Cmd) returns (Reply); }`,
    protocol: { calls: ["t.Svc"], receives: ["Reply"] },
    words: {
      w: [
        "Cmd.m = N",
        'Cmd.m["a b*"]',
        'Cmd.s = ""',
        only("Cmd.e", "t.Svc.Go"),
        "t.Svc",
        "Reply.r",
      ],
      old: { retired: "All have it." },
    },
    harmless: [only("Cmd.s")],
  });
  expect(gateData(contract)).toBe(`word w
use key t.Cmd.m starts 'a%20b'
  needs w
use value t.Cmd.m N
  needs w
use field t.Cmd.s
  harmless
    with
use string t.Cmd.s is ''
  needs w
use field t.Cmd.e
  needs w
    with
      method t.Svc.Go
use service t.Svc
  needs w
calls t.Svc.Go t.Cmd
ambiguous Svc
leaf google.protobuf.Empty
message t.Cmd
  map 1 m string enum t.E
  repeated 2 s string
  optional 3 e message google.protobuf.Empty
enum t.E
  value -1 N
  value 0 Z`);
  const peer = createGate(gateData(contract))({ version: "1", words: [] });
  expect(peer.refusal("/t.Svc/Go", Uint8Array.of(0x1a, 0)).message).toBe(
    "Agent 1 lacks w, needed for t.Svc and e with t.Svc.Go.",
  );
});

test("any text is safe in a TypeScript or Rust literal, and comes back whole", () => {
  const texts = [...PROSE.map((text) => text.slice(0, 99)), `\`\${x}\``, "100%41", "'", '"#'];
  const covers = texts.map((text) => `Cmd.s = ${JSON.stringify(text)}`);
  const { contract } = project({
    proto: "message Cmd { string s = 1; }",
    words: { w: { since: "`1` $ é%", covers } },
  });
  const data = gateData(contract);
  expect(data).not.toMatch(/[^ -~\n]|["`$\\]| $/m);
  const peer = createGate(data)({ version: "1", words: [] });
  for (const text of texts) {
    const bytes = Buffer.concat([Buffer.of(10, Buffer.byteLength(text)), Buffer.from(text)]);
    expect(peer.refusal("t.Cmd", bytes).message).toBe(
      `Agent 1 lacks w (since \`1\` $ é%), needed for s = ${JSON.stringify(text)}.`,
    );
  }
});

test("a first word, a last word, a message and a namesake each only add lines", () => {
  const proto = "message Cmd { bool f = 5; oneof o { bool b = 6; } }";
  const more = `${proto.replace("oneof o {", "$& A a = 1;")} message A { B.Cmd c = 1; } message B { message Cmd {} }`;
  const words = { m: ["t.Cmd"], z: [only("t.Cmd.f", "b")] };
  const gates = [
    { proto },
    { proto, words: { m: words.m } },
    { proto, words },
    { proto: more, words },
  ].map((spec) => gateOf(project({ ...spec, protocol: { sends: ["t.Cmd"] } })));
  for (const [index, after] of gates.slice(1).entries()) {
    expect(after).not.toBe(gates[index]);
    expect(deleted(gates[index], after)).toEqual([]);
  }
  expect(deleted(gates[3], gates[2])).toContain("ambiguous Cmd");
  const runtimes = gates.map((gate) => gate.split("the same in every project.")[1]);
  expect(runtimes[0]).toContain("export const createPeer");
  expect(new Set(runtimes).size).toBe(1);
});

test("any addition to a random project only adds lines", () => {
  const numbers = fc.sample(fc.noBias(fc.nat()), { seed: 5, numRuns: 10_007 });
  let next = 0;
  const d = dice((_, below) => numbers[next++ % numbers.length] % below);
  let grown = 0;
  while (grown < 30) {
    const model = randomModel(d);
    const edit = randomEdit(d, model);
    const after = edit.names.every((name) => name.startsWith("add")) && resolves(edit.next);
    if (!after) continue;
    expect(deleted(gateOf(project(specOf(model))), gateOf(after)), edit.names.join()).toEqual([]);
    grown++;
  }
});
