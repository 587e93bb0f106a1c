import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { exampleToJson } from "../../src/contract/examples.js";
import { encodeJson } from "../../src/load/message-json.js";
import { bytesToExample, jsonToExample } from "../../src/load/proto-json/index.js";
import { mismatches } from "../../src/verify/expectation.js";
import { project } from "../support/projects.js";

const imports = ["any", "api", "duration", "field_mask", "struct", "type", "wrappers"].map(
  (name) => `import "google/protobuf/${name}.proto";`,
);
const { contract } = project({
  proto: `syntax = "proto2"; package t; ${imports.join(" ")} import "x.proto";
    enum Mode { FAST = 1; }
    message Op { optional bool x = 1; }
    message Cmd {
      optional uint64 u = 1; optional sint64 s = 2; optional double d = 3; optional Mode mode = 4;
      optional google.protobuf.Duration wait = 5; optional google.protobuf.Any any = 6;
      optional google.protobuf.Value v = 7; optional google.protobuf.Int64Value w = 8;
      map<string, Mode> m = 9; repeated bytes ops = 10; optional group G = 11 { optional int32 n = 1; }
      oneof o { google.protobuf.NullValue none = 12; string text = 13; } optional x.Thing thing = 14;
      required int32 must = 15; optional float f = 16; optional bytes b = 17;
      optional google.protobuf.FieldMask mask = 18; optional google.protobuf.Field field = 19;
      optional google.protobuf.FloatValue ratio = 34;
      optional google.protobuf.Type type = 32; optional google.protobuf.Api api = 33;
      extensions 20 to 30;
    }
    extend Cmd { optional int32 more = 20; }`,
  protocol: { sends: ["Cmd"], embedded: { "Cmd.ops": "Op" }, external: ["x"] },
});
const hex = (text) => Buffer.from(encodeJson(contract, "t.Cmd", text, "m.json")).toString("hex");
const json = (bytes) =>
  exampleToJson(contract, "t.Cmd", bytesToExample(contract, "t.Cmd", Buffer.from(bytes, "hex")));

// biome-ignore format: one case a row
test.each([
  ['{"u": 18446744073709551615}', "08ffffffffffffffffff01", { u: "18446744073709551615" }],
  ['{"s": "-9007199254740993"}', "108180808080808020", { s: "-9007199254740993" }],
  ['{"u": "1e3"}', "08e807", { u: "1000" }],
  ['{"w": 9007199254740993}', "4209088180808080808010", { w: "9007199254740993" }],
  ['{"d": -0.0}', "190000000000000080", { d: "-0" }],
  ['{"f": 3.4028235e38}', "8501ffff7f7f"],
  ['{"ratio": 0.1}', "9202050dcdcccc3d"],
  ['{"type": {"syntax": "SYNTAX_EDITIONS", "edition": "2023"}}', "82020830023a0432303233"],
  ['{"api": {"methods": [{"edition": "2023"}], "edition": "2023"}}', "8a020e1206420432303233420432303233"],
  ['{"any": {"@type": "/google.protobuf.Enum", "edition": "2023"}}', "321f0a152f676f6f676c652e70726f746f6275662e456e756d1206320432303233"],
  ['{"b": "AQ\\nI="}', "8a01020102", { b: "AQI=" }],
  ['{"mask": "diskSize"}', "92010b0a096469736b5f73697a65"],
  ['{"field": {"type_url": "u"}}', "9a0103320175", { field: { typeUrl: "u" } }],
  ['{"m": {"__proto__": "FAST"}}', "4a0d0a095f5f70726f746f5f5f1001"],
  ['{"mode": 7}', "2007"],
  ['{"wait": "1s"}', "2a020801"],
  ['{"any": {"@type": "/t.Op", "x": true}}', "320b0a052f742e4f7012020801"],
  ['{"any": {"@type": "/a.B", "x": true}}', "32060a042f612e42", { any: { "@type": "/a.B" } }],
  ['{"v": null}', "3a020800"],
  ['{"m": {"a": "FAST"}}', "4a050a01611001"],
  ['{"ops": ["CAE=", {"x": true}]}', "5202080152020801", { ops: [{ x: true }, { x: true }] }],
  ['{"g": {"n": 0}}', "5b08005c"],
  ['{"none": null}', "6000"],
  ['{"text": "\\"1234567890123456"}', `6a1122${Buffer.from("1234567890123456").toString("hex")}`],
  ['{"thing": {"any": "thing"}}', "7200", {}],
  ['{"[t.more]": 3}', "a00103"],
].map(([text, bytes, back = JSON.parse(text)]) => [text, bytes, back]))("%s is %s", (text, bytes, back) => {
  expect(hex(text)).toBe(bytes);
  expect(json(bytes)).toEqual({ m: {}, ops: [], ...back });
});

// biome-ignore format: one case a row
test.each([
  ['{"u": 18446744073709551616}', "At u: Expected a whole number that fits uint64, but found 18446744073709551616."],
  ['{"u": ""}', "At u: Expected a whole number"],
  ['{"text": 9007199254740993}', "At text: Expected a string"],
  ['{\n"wait": 5}', "m.json:2: At wait: This is not a valid google.protobuf.Duration"],
  ['{"ops": [{},\n{"y": 1}]}', 'm.json:2: At ops.1.y: Op has no field "y". Did you mean x?'],
  ['{"ops": ["!"]}', "At ops.0: Expected base64"],
  ['{"b": "AQ==AQ=="}', "At b: Expected base64"],
  ['{"f": 3.5e38}', "At f: Expected a number that fits float"],
  ['{"mode": "FAT"}', 'At mode: Mode has no value "FAT". Did you mean FAST?'],
  ['{"field": {"nam": "x"}}', 'This is not a valid google.protobuf.Field: unknown field: "nam".'],
  ['{"any": {"x": 1}}', 'At any: An Any needs "@type"'],
  [`{"v":\n${"[".repeat(1e6)}`, "m.json:2: This is nested more than 400 levels deep."],
])("fault %#", (text, expected) => {
  expect(() => hex(text)).toThrow(expected);
});

test.each([
  [0.1, []],
  [0.10000000149011612, []],
  [0.2, ["ratio: 0.1 (expected 0.2)"]],
])("a reply with the FloatValue 0.1, where %d is expected", (ratio, lines) => {
  const reply = bytesToExample(contract, "t.Cmd", Buffer.from(hex('{"ratio": 0.1}'), "hex"));
  const wanted = jsonToExample(contract, "t.Cmd", { ratio });
  expect(mismatches(contract, "t.Cmd", wanted, reply)).toEqual(lines);
});

test("decoding skips an external enum, and refuses bytes that are cut short", () => {
  expect(json("70052001")).toEqual({ mode: "FAST", m: {}, ops: [] });
  expect(() => json("2a05")).toThrow("These bytes are not a valid t.Cmd");
});

// biome-ignore format: one case a row
test.each([
  ["a scalar's last copy wins", "08010802", { u: "2" }],
  ["a message's copies merge", "2a0208012a031080012a00", { wait: "1.000000128s" }],
  ["a oneof's last arm wins", "6a01616000", { none: null }],
  ["a map's last entry wins, and may lack its value", "4a050a016110014a030a0161", { m: { a: 0 } }],
  ["an unknown field is left out", "f80101", {}],
])("in decoding, %s", (_, bytes, expected) => {
  expect(json(bytes)).toEqual({ m: {}, ops: [], ...expected });
});

test.each([
  [
    "9201080a066469736b5f30",
    "These bytes hold a google.protobuf.FieldMask that JSON cannot express.",
  ],
  ["3a0911000000000000f87f", "These bytes hold a google.protobuf.Value that JSON cannot express."],
  ["6a01ff", "These bytes hold a string that JSON cannot express."],
  ["0a00", "These bytes are not a valid t.Cmd: in t.Cmd, a field has the wrong wire type."],
])("%s is no example", (bytes, expected) => {
  expect(() => bytesToExample(contract, "t.Cmd", Buffer.from(bytes, "hex"), [])).toThrow(expected);
});

test("a Value may be nested beyond protobufjs's limit, which is left as it was", () => {
  const text = `{"v": ${'{"a":'.repeat(300)}1${"}".repeat(300)}}`;
  expect(json(hex(text)).v).toEqual(JSON.parse(text).v);
  expect([protobuf.util.recursionLimit, protobuf.Reader.recursionLimit]).toEqual([100, 100]);
});

// biome-ignore format: one case a row
test.each([
  ["a JSON name wins over another field's name", 'message Cmd { int32 a = 1 [json_name = "x"]; int32 b = 2 [json_name = "a"]; }', '{"a":5,"x":0}', "1005"],
  ["a type's name is resolved as protoc does", "message Y { int32 a = 1; } message Cmd { message N { message Y { int32 a = 2; } } Y y = 1; }", '{"y":{"a":1}}', "0a020801"],
  ["a field may be named __proto__", 'message Cmd { int32 __proto__ = 1 [json_name = "__proto__"]; }', '{"__proto__":1}', "0801"],
  ["an empty message is present", "message Cmd { Cmd next = 1; }", '{"next":{}}', "0a00"],
  ["numbers are packed", "message Cmd { repeated sint32 n = 1; }", '{"n":[-1,0]}', "0a020100"],
])("in proto3, %s", (_, proto, text, bytes) => {
  const { contract } = project({ proto: `syntax = "proto3"; package t; ${proto}`, protocol: { sends: ["Cmd"] } });
  const encoded = encodeJson(contract, "t.Cmd", text, "m.json");
  expect(Buffer.from(encoded).toString("hex")).toBe(bytes);
  const decoded = bytesToExample(contract, "t.Cmd", encoded);
  expect(exampleToJson(contract, "t.Cmd", decoded)).toEqual(JSON.parse(text));
});
