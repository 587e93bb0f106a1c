import { expect, test } from "vitest";
import { encodeJson } from "../../src/load/message-json.js";
import { bytesToJson } from "../../src/load/proto-json/index.js";
import { project } from "../support/projects.js";

const imports = ["any", "duration", "struct", "wrappers"].map(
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
      required int32 must = 15; extensions 20 to 30;
    }
    extend Cmd { optional int32 more = 20; }`,
  protocol: { sends: ["Cmd"], embedded: { "Cmd.ops": "Op" }, external: ["x"] },
});
const hex = (text) => Buffer.from(encodeJson(contract, "t.Cmd", text, "m.json")).toString("hex");
const json = (bytes) => bytesToJson(contract, "t.Cmd", Buffer.from(bytes, "hex"));

// biome-ignore format: one case a row
test.each([
  ['{"u": 18446744073709551615}', "08ffffffffffffffffff01", { u: "18446744073709551615" }],
  ['{"s": "-9007199254740993"}', "108180808080808020", { s: "-9007199254740993" }],
  ['{"u": "1e3"}', "08e807", { u: "1000" }],
  ['{"w": 9007199254740993}', "4209088180808080808010", { w: "9007199254740993" }],
  ['{"d": -0.0}', "190000000000000080"],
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
  ['{"any": {"x": 1}}', 'At any: An Any needs "@type"'],
  [`{"v":\n${"[".repeat(1e6)}`, "m.json:2: This is nested more than 400 levels deep."],
])("fault %#", (text, expected) => {
  expect(() => hex(text)).toThrow(expected);
});

test("decoding skips an external enum, and refuses bytes that are cut short", () => {
  expect(json("70052001")).toEqual({ mode: "FAST", m: {}, ops: [] });
  expect(() => json("2a05")).toThrow("These bytes are not a valid t.Cmd");
});
