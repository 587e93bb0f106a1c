// Bytes that no encoder writes, and the edges of what is malformed.
import protobuf from "protobufjs";
import { expect, test } from "vitest";
import { any, project } from "../support/projects.js";
import { gateOf } from "./typescript-gate.js";

const varint = (value) => protobuf.Writer.create().uint64(String(value)).finish();
function delimited(field, ...parts) {
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
  return Buffer.concat([varint(8 * field + 2), varint(bytes.length), bytes]);
}

/** Gives the verdict of a peer with no words. */
function judgeOf(contract) {
  const peer = gateOf(contract).createPeer({ version: "1", words: [] });
  return (bytes) => {
    const reason = peer.refusal("t.Cmd", bytes)?.reason ?? "allowed";
    return reason === "missing" || reason === "uncovered" ? "refused" : reason;
  };
}

const ODD = project({
  proto: `edition = "2023"; package t; import "google/protobuf/timestamp.proto";
    enum E { Z = 0; A = 1; }
    message Cmd {
      string s = 1; google.protobuf.Timestamp at = 2; repeated fixed32 fours = 3; repeated double eights = 4;
      repeated uint64 numbers = 5; map<string, E> kinds = 6; map<string, string> keys = 7;
      Cmd group = 8 [features.message_encoding = DELIMITED]; Inner inner = 9; bool calm = 10; Cmd back = 11;
      bytes def = 12 [features.field_presence = IMPLICIT]; bool late = 300;
      repeated int64 plain = 13; repeated float floats = 14; }
    message Inner { bool force = 1; }`,
  protocol: { sends: ["Cmd"], embedded: { "Cmd.def": "Inner" } },
  words: {
    zero: ["Cmd.kinds = Z"],
    keyless: ['Cmd.keys[""]'],
    big: ["Cmd.fours > 5", "Cmd.numbers > 200"],
    force: [{ ...any("Inner.force"), when: ["not Cmd.calm"] }],
  },
}).contract;
const judgeOdd = judgeOf(ODD);
const hex = (text) => Buffer.from(text.replaceAll(" ", ""), "hex");
const levels = (count, bytes) => (count === 0 ? bytes : delimited(11, levels(count - 1, bytes)));

// biome-ignore format: one case a row
test.each([
  ["a length of three bytes", delimited(1, Buffer.alloc(20_000)), "allowed"],
  ["a length padded to ten bytes", hex(`0a81${"80".repeat(8)}00 61`), "allowed"],
  ["a length padded to eleven", hex(`0a81${"80".repeat(9)}00 61`), "malformed"],
  ["a length of 2^32 + 1", hex("0a8180808010 61"), "malformed"],
  ["a length that runs into the next field", hex("4a01 08 5001"), "malformed"],
  ["a varint of 64 bits", hex(`50${"ff".repeat(9)}01`), "allowed"],
  ["a varint of 65 bits", hex(`50${"ff".repeat(9)}02`), "malformed"],
  ["a varint of eleven bytes", hex(`50${"80".repeat(10)}00`), "malformed"],
  ["a tag of two bytes", hex("e01201"), "allowed"],
  ["a tag of two bytes and no value", hex("5a02 e012 5001"), "malformed"],
  ["a tag of two bytes beyond the last field", hex("f87f01"), "refused"],
  ["a padded tag", hex("d00001"), "allowed"],
  ["a tag padded to three bytes", hex("d0800001"), "allowed"],
  ["a padded tag of field 0", hex("810001"), "malformed"],
  ["a leaf with every wire type", delimited(2, hex("0801 1201ff 1d00000000 210000000000000000 2b2c f87f01")), "allowed"],
  ["a leaf that is cut", delimited(2, hex("1d000000")), "malformed"],
  ["packed numbers", hex("1a0405000000 22080000000000000000 2a0301c801"), "allowed"],
  ["a packed fixed number over its bound", hex("1a08 05000000 06000000"), "refused"],
  ["a packed varint over its bound", hex("2a0301c901"), "refused"],
  ["packed varints with no word", hex(`6a0b01${"ff".repeat(9)}01`), "allowed"],
  ["those, of 65 bits", hex(`6a0a${"80".repeat(9)}02`), "malformed"],
  ["those, cut", hex("6a0180 5001"), "malformed"],
  ["packed floats", hex("720400000000"), "allowed"],
  ["packed doubles that are cut", hex("220400000000"), "malformed"],
  ["packed varints that are cut", hex("2a0180 5001"), "malformed"],
  ["a packed varint of 65 bits", hex(`2a0a${"80".repeat(9)}02`), "malformed"],
  ["an entry with its value", hex("32021001"), "allowed"],
  ["an entry without its value", hex("3200"), "refused"],
  ["an entry with its key", hex("3a030a0161"), "allowed"],
  ["an entry without its key", hex("3a03120161"), "refused"],
  ["a condition after its use", hex("4a020801 5001"), "allowed"],
  ["a condition in a group", hex("43 4a020801 5001 44"), "allowed"],
  ["a condition outside the use's group", hex("5001 43 4a020801 44"), "refused"],
  ["a condition outside the use's nearest message", hex("5001 5a04 4a020801"), "refused"],
  ["an empty message at level 100", levels(99, hex("4a00")), "allowed"],
  ["an empty message at level 101", levels(100, hex("4a00")), "malformed"],
  ["an embedded message that is not set, at level 101", levels(100, hex("6200")), "allowed"],
])("%s", (_, bytes, verdict) => {
  expect(judgeOdd(bytes)).toBe(verdict);
});

const judgeHeld = judgeOf(
  project({
    proto: `import "google/protobuf/any.proto"; message Nil {}
      message Cmd { google.protobuf.Any any = 1; map<string, google.protobuf.Any> m = 2; Cmd back = 11; }`,
    protocol: { sends: ["Cmd"], embedded: { "Cmd.any": ["Nil"], "Cmd.m": ["Nil"] } },
  }).contract,
);

test.each([
  ["x/t.Nil", "allowed"],
  ["t.Nil", "allowed"],
  ["/t.Nil", "allowed"],
  ["x/at.Nil", "refused"],
  ["x/t.Nil/", "refused"],
  ["x/t.Nul", "refused"],
  [".Nil", "refused"],
  ["", "refused"],
])("an Any whose URL is '%s' is %s where t.Nil is listed", (url, verdict) => {
  expect(judgeHeld(delimited(1, delimited(1, url)))).toBe(verdict);
});

test.each([
  ["two levels down", delimited(1, delimited(1, "t.Nil")), 98],
  ["three levels down in a map", delimited(2, delimited(2, delimited(1, "t.Nil"))), 97],
])("an Any's payload is %s, even if it is absent", (_, bytes, most) => {
  const verdicts = [most, most + 1].map((count) => judgeHeld(levels(count, bytes)));
  expect(verdicts).toEqual(["allowed", "malformed"]);
});

// biome-ignore format: one case a row
test.each([
  ["a value of two bytes", "E e = 1; enum E { Z = 0; A = 200; }", [], "08c801", "08c901"],
  ["a zigzag bound", "sint32 n = 1;", ["Cmd.n <= -128"], "08fd01", "08ff01"],
  ["a number that is zero once it is cut", "int32 n = 1;", ["Cmd.n"], "088080808010", "088080808008"],
  ["a condition with a tag of three bytes", "bool f = 1; bool c = 3000;", [{ ...any("Cmd.f"), when: ["not Cmd.c"] }], "0801 c0bb0101", "0801"],
  ["a count beside a field named count", "bool count = 1; repeated bool r = 2;", [{ ...any("Cmd.count"), when: ["count(Cmd.r) > 1"] }], "0801 1001", "0801 12020101"],
])("%s", (_, fields, covers, allowed, refused) => {
  const judge = judgeOf(project({ proto: `message Cmd { ${fields} }`, words: { w: covers } }).contract);
  expect([allowed, refused].map(hex).map(judge)).toEqual(["allowed", "refused"]);
});
