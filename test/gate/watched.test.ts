// Unusual and malformed bytes in the fields that the gate reads closely.
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { only, project } from "../support/projects.js";
import { gateOf } from "./typescript-gate.js";

const WATCHED = {
  proto: `import "google/protobuf/any.proto"; import "google/protobuf/field_mask.proto";
    message Cmd { google.protobuf.Any any = 1; google.protobuf.FieldMask mask = 2; map<string, string> m = 3;
      int32 n = 4; int32 level = 5; bool x = 6; }`,
  protocol: { sends: ["Cmd"], embedded: { "Cmd.any": ["Cmd"] } },
  words: {
    w: [
      'Cmd.mask = "a"',
      'Cmd.m["k"] = "v"',
      "Cmd.n > 2",
      { ...only("Cmd.x", "Cmd"), when: ["not Cmd.level"] },
    ],
  },
};
const watched = gateOf(project(WATCHED).contract).createPeer({ version: "1", words: [] });
const TYPE_URL = `0a05${Buffer.from("t.Cmd").toString("hex")}`;

// biome-ignore format: one case a row
test.each([
  ["a second type_url", `0a0e${TYPE_URL}${TYPE_URL}`, "in google.protobuf.Any, it sets"],
  ["a second value", `0a0b${TYPE_URL}12001200`, "in google.protobuf.Any, it sets"],
  ["a type_url that is a number", "0a020801", "in google.protobuf.Any, a field has the wrong"],
  ["a cut payload", `0a0a${TYPE_URL}120120`, "in t.Cmd, it ends"],
  ["a payload before its type", `0a0b12022003${TYPE_URL}`, "needed for n > 2."],
  ["an empty Any", "0a00", "the unknown t.Cmd.any is (no type)."],
  ["a type that is not text", "0a040a02ff0a", "is \ufffd\ufffd."],
  ["a path that is a number", "12020801", "in google.protobuf.FieldMask, a field has the wrong"],
  ["an entry with two values", "1a090a016b120176120177", "in t.Cmd.m, it sets"],
  ["a condition's field twice", "280128003001", "in t.Cmd, it sets"],
  ["a condition's field with only bits that agents cut off", "3001288080808010", "needed for x."],
  ["a number twice", "20032001", "needed for n > 2."],
])("%s", (_, hex, said) => {
  expect(watched.refusal("t.Cmd", Buffer.from(hex, "hex")).message).toContain(said);
});

test("each Any is two of the 100 levels", () => {
  const wrap = (tag, bytes) => protobuf.Writer.create().uint32(tag).bytes(bytes).finish();
  const nested = (count) =>
    count === 0
      ? Buffer.of(32, 3)
      : wrap(10, Buffer.concat([Buffer.from(TYPE_URL, "hex"), wrap(18, nested(count - 1))]));
  expect([50, 51].map((count) => watched.refusal("t.Cmd", nested(count)).reason)).toEqual([
    "missing",
    "malformed",
  ]);
});
