import { describe, expect, test } from "vitest";
import { draftExamples } from "../../src/add/draft-examples.js";
import { exampleToJson } from "../../src/contract/examples.js";
import { parseLock } from "../../src/contract/lock/reader.js";
import { formatLock } from "../../src/contract/lock/writer.js";
import { bytesToExample, exampleToBytes } from "../../src/load/proto-json/index.js";
import { replaced } from "../support/folder.js";
import { errorOf, findingsBetween, loadFiles, only, project } from "../support/projects.js";

const PROTO = `syntax = "proto3"; package t;
import "google/protobuf/any.proto"; import "google/protobuf/struct.proto"; import "google/protobuf/duration.proto";
message Cmd {
  Kind kind = 1; uint64 id = 2; string tag = 3; repeated bool bits = 4; float ratio = 5;
  google.protobuf.Struct meta = 6; google.protobuf.Duration wait = 7; google.protobuf.Any any = 8;
  oneof action { Nil start = 10; Nil stop = 11; Nil list = 12; }
}
enum Kind { VM = 0; LXC = 1; }
message Nil {}
message Reply { string text = 1; int32 code = 2; }`;

const REGISTRY = `format: 1
protocol: { sends: [Cmd], receives: [Reply] }
words:
  lxc:
    means: It runs containers.
    why: Old agents do not.
    covers: [{ use: Cmd.kind = LXC, with: [start, stop] }]
    examples:
      - send: { kind: LXC, id: 7, start: {} }
        expect: { text: started, code: 0 }
      - send: { kind: LXC, stop: {} }
`;

/** Each edit is made in the registry and the proto, wherever it matches. */
function files(...edits) {
  const text = edits.reduce((all, [from, to]) => replaced(all, from, to), `${REGISTRY}\0${PROTO}`);
  const [registry, proto] = text.split("\0");
  return { "capabilities.yaml": registry, "t.proto": proto };
}

const STOP = "      - send: { kind: LXC, stop: {} }\n";
const base = loadFiles(files());

describe("loading", () => {
  test("values are held by number, exactly, and survive the wire", () => {
    const { contract } = loadFiles(
      files([
        "id: 7,",
        `id: 18446744073709551615, tag: "12", bits: [true, false], ratio: 0.1, wait: 1.50s,
          meta: { b: 1, a: "1", c: [null] }, any: { "@type": x/t.Reply, code: 3 },`,
      ]),
    );
    const [example] = contract.words.get("lxc").examples;
    const any = { "@type": "x/t.Reply", value: { 2: 3 } };
    const meta = { a: "1", b: 1, c: [null] };
    const send = {
      1: 1,
      2: "18446744073709551615",
      3: "12",
      4: [true, false],
      5: 0.1,
      6: meta,
      7: "1.500s",
      8: any,
      10: {},
    };
    expect(example).toEqual({
      root: "t.Cmd",
      send,
      reply: "t.Reply",
      expect: { 1: "started", 2: 0 },
    });
    expect(
      bytesToExample(contract, "t.Cmd", exampleToBytes(contract, "t.Cmd", send)),
    ).toMatchObject(send);
    expect(exampleToJson(contract, "t.Cmd", send)).toMatchObject({ kind: "LXC", any: { code: 3 } });
    expect(formatLock(parseLock(formatLock(contract), "a.lock"))).toBe(formatLock(contract));
  });

  // biome-ignore format: one case a row
  test.each([
    ["id: 7", "idd: 7", /:9:\d+: Cmd has no field "idd". Did you mean id/],
    ["id: 7", "id: -1", /:9:\d+: Expected a whole number that fits uint64/],
    ["code: 0", "cod: 0", /:10:\d+: Reply has no field "cod"/],
    ["LXC, stop", "LCX, stop", /:11:\d+: Kind has no value "LCX"/],
    ["LXC, stop", "LXC, list", /:11:9: The gate would send this example to no agent/],
    ["LXC, stop", "VM, stop", /:11:9: This example does not need lxc/],
    ["id: 7", 'any: { "@type": x/no.Such, a: 1 }', /:9:\d+: capword does not know the fields of no.Such/],
    ["- send: { kind: LXC, stop", "- sent: { kind: LXC, stop", /:11:9: Unknown key "sent". Did you mean send/],
    ["sends: [Cmd]", "sends: [Cmd, Nil]", /:9:9: Say what this example sends, with "root": t.Cmd or t.Nil/],
    ["[Reply]", "[Reply, Nil]", /:10:9: Say what comes back, with "reply": Nil or Reply/],
    [", receives: [Reply]", "", /:10:9: The reply has no type here/],
    [STOP, `${STOP}        reply: Nil\n`, /:12:9: Nil is not a reply to t.Cmd. Write Reply/],
    [STOP, `${STOP}verify:\n  examples:\n${STOP}`, /:14:9: This example needs lxc/],
    [STOP, `${STOP}verify: { ignore: [Cmd.id] }`, /:12:20: No reply holds Cmd.id/],
  ])("%s as %s is invalid", (from, to, expected) => {
    expect(errorOf(files([from, to]))).toMatch(expected);
  });

  test("a method's reply is its response", () => {
    const { contract } = project({
      proto:
        "message Q { bool x = 1; } message R { int32 n = 1; } service Api { rpc Get(Q) returns (R); rpc Put(Q) returns (Q); }",
      protocol: { calls: ["Api"], receives: ["Api"] },
      words: {
        x: {
          covers: ["Q.x"],
          examples: [{ root: "Api.Get", send: { x: true }, expect: { n: 1 } }],
        },
      },
    });
    expect(contract.words.get("x").examples).toEqual([
      { root: "/t.Api/Get", send: { 1: true }, reply: "t.R", expect: { 1: 1 } },
    ]);
  });

  test("`verify` is not in the lock", () => {
    const none = [/ {4}examples:[^\0]*/, ""];
    const settings = loadFiles(
      files([none[0], "verify: { ignore: [Reply.text], examples: [{ send: { list: {} } }] }"]),
    );
    expect(settings.verify.ignore).toEqual([{ type: "t.Reply", field: 1 }]);
    expect(formatLock(settings.contract)).toBe(formatLock(loadFiles(files(none)).contract));
  });
});

describe("a released example", () => {
  const REWORDED = ["    covers:", "    reworded: [The guest moved.]\n    covers:"];
  const NO_STOP = [
    ["Nil stop = 11; Nil list = 12; }", "Nil list = 12; } reserved 11;"],
    [", stop]", "]"],
  ];
  const NO_CODE = ["int32 code = 2;", "reserved 2;"];
  const NO_ID = ["uint64 id = 2;", "reserved 2;"];
  const FIRST = /^ {6}- send.*\n.*expect.*\n/m;

  // biome-ignore format: one case a row
  test.each([
    ["edited in send", [["id: 7", "id: 8"]], ["redefined 9"]],
    ["edited in expect", [["started", "begun"]], ["redefined 9"]],
    ["without an expected zero", [[", code: 0", ""]], ["redefined 9"]],
    ["deleted", [[STOP, ""]], ["redefined 8"]],
    ["edited and reworded", [["id: 7", "id: 8"], REWORDED], ["exception 10"]],
    ["joined by another", [[STOP, `${STOP}      - send: { kind: LXC, id: 9, stop: {} }\n`]], ["exception 12"]],
    ["reordered and repeated", [["examples:\n", `examples:\n${STOP}`], ["kind: LXC, id: 7", "id: 7, kind: LXC"]], []],
    ["respelled", [["LXC, id: 7", '1, id: "7", tag: "", bits: []']], []],
    ["under new names", [[/Cmd/g, "Order"], [/Reply/g, "Answer"], [/LXC/g, "CT"], [/\bid\b/g, "guest"], [/text/g, "note"]], []],
    ["of a retired word", [["    covers:", "    retired: All have it.\n    covers:"], [STOP, ""]], []],
    ["less a sent field that left", [NO_ID, ["id: 7, ", ""]], []],
    ["less a reply field that left", [NO_CODE, [", code: 0", ""]], []],
    ["deleted as a reply field leaves", [NO_CODE, [FIRST, ""]], ["redefined 8"]],
    ["deleted as a sent field leaves", [NO_ID, [FIRST, ""]], ["redefined 8"]],
    ["deleted as its command leaves", [...NO_STOP, [STOP, ""]], ["exception 8"]],
    ["whose field moved", [["id = 2", "id = 20"]], []],
    ["whose field changed type", [["uint64 id", "uint32 id"]], []],
  ])("%s", (_, edits, expected) => {
    const findings = findingsBetween(base, loadFiles(files(...edits)));
    const ofExamples = findings.filter((finding) => /example/.test(JSON.stringify(finding)));
    expect(ofExamples.map(({ rule, line }) => `${rule} ${line}`)).toEqual(expected);
  });

  test("is not freed by a rewording that was itself released", () => {
    const [before, after] = [files(REWORDED), files(REWORDED, ["id: 7", "id: 8"])].map(loadFiles);
    expect(findingsBetween(before, after).map(({ rule }) => rule)).toEqual(["redefined"]);
  });
});

test("a draft is the least message for each use and command", () => {
  const { contract } = project({
    proto: `import "google/protobuf/duration.proto";
      message Cmd { repeated Options options = 1; oneof action { Run run = 2; Run dry = 3; } }
      message Options { bool force = 1; map<string, int64> limits = 2; }
      message Run { google.protobuf.Duration wait = 1; }`,
    words: {
      w: [
        only("Options.force", "Cmd.run", "Cmd.dry"),
        only("Run.wait", "Cmd.dry"),
        'Options.limits["cpu"]',
      ],
    },
  });
  expect(draftExamples(contract, contract.words.get("w")).map(({ send }) => send)).toEqual([
    { options: [{ force: true }], run: {} },
    { options: [{ force: true }], dry: {} },
    { options: [{ limits: { cpu: "1" } }] },
    { dry: { wait: "0s" } },
  ]);
});

describe("an example that holds an Any", () => {
  const holding = (payload, fields, embedded) =>
    project({
      proto: `import "google/protobuf/any.proto";
        message Cmd { bool f = 1; google.protobuf.Any any = 2; } message A { ${fields} }`,
      protocol: { sends: ["Cmd"], embedded },
      words: {
        f: {
          covers: ["Cmd.f"],
          examples: [
            { send: { f: true, any: { "@type": "type.googleapis.com/t.A", ...payload } } },
          ],
        },
      },
    });
  const [listed, x] = [{ "Cmd.any": ["A"] }, "bool x = 1;"];
  const isRedefined = (before, after) =>
    findingsBetween(before, after).some(({ rule }) => rule === "redefined");

  test("is the same where its bytes are, or a field has left", () => {
    expect(isRedefined(holding({ x: true }, x, listed), holding({}, "reserved 1;", listed))).toBe(
      false,
    );
    expect(isRedefined(holding({}, x), holding({}, x, listed))).toBe(false);
    expect(isRedefined(holding({ x: false }, x, listed), holding({}, x, listed))).toBe(false);
  });

  test("is redefined where its payload changes", () => {
    expect(isRedefined(holding({ x: true }, x, listed), holding({}, x, listed))).toBe(true);
  });
});
