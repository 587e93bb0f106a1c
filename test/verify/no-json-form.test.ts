import { expect, test } from "vitest";
import { bytesToExample, jsonToExample } from "../../src/load/proto-json/index.js";
import { mismatches } from "../../src/verify/expectation.js";
import { valuesIn } from "../../src/verify/replies.js";
import { project } from "../support/projects.js";

const contractOf = (proto) => project({ proto, protocol: { sends: ["Cmd"] } }).contract;
const imports = ["any", "duration", "field_mask", "struct", "timestamp"].map(
  (name) => `import "google/protobuf/${name}.proto";`,
);
const contract = contractOf(`syntax = "proto2"; package t; ${imports.join(" ")}
  message Cmd {
    optional bool ok = 1; optional string text = 2; map<string, bool> flags = 3;
    optional google.protobuf.FieldMask mask = 4; optional google.protobuf.Value v = 5;
    optional google.protobuf.Timestamp at = 6; optional google.protobuf.Duration wait = 7;
    optional google.protobuf.Any any = 8; optional google.protobuf.Struct all = 9;
  }`);

/** A short field that has a length, in hex. */
const field = (number, hex) => Buffer.from([number * 8 + 2, hex.length / 2]).toString("hex") + hex;
const text = (number, value) => field(number, Buffer.from(value).toString("hex"));
const [NAN, INFINITY] = ["11000000000000f87f", "11000000000000f07f"];
const bytes = (hex) => Buffer.from(`0801${hex}`, "hex");
const parts = (hex) => valuesIn(contract, "t.Cmd", bytes(hex));
const lines = (wanted, hex) =>
  mismatches(
    contract,
    "t.Cmd",
    jsonToExample(contract, "t.Cmd", wanted),
    bytesToExample(contract, "t.Cmd", bytes(hex)),
  );

// biome-ignore format: one case a row
test.each([
  ["the path disk_0", field(4, text(1, "disk_0")), field(4, text(1, "disk_1")), { mask: "disk0" }, 'mask: { "(no JSON form)": { paths: [disk_0] } } (expected disk0)'],
  ["a path with a comma", field(4, text(1, "a,b")), field(4, text(1, "a") + text(1, "b")), { mask: "a,b" }, 'mask: { "(no JSON form)": { paths: ["a,b"] } } (expected "a,b")'],
  ["NaN", field(5, NAN), field(5, text(3, "NaN")), { v: "NaN" }, 'v: { "(no JSON form)": { numberValue: NaN } } (expected NaN)'],
  ["Infinity", field(5, INFINITY), field(5, NAN), { v: {} }, 'v: { "(no JSON form)": { numberValue: Infinity } } (expected {})'],
  ["a Value with no kind", field(5, ""), field(5, "0800"), { v: null }, 'v: { "(no JSON form)": {} } (expected null)'],
  ["a string that is not UTF-8", field(2, "61ff"), field(2, "61fe"), { text: "a\ufffd" }, 'text: "a\\udcff" (expected "a\ufffd")'],
  ["a key that is not UTF-8", field(3, "0a01ff1001"), field(3, "0a01fe1001"), { flags: {} }, 'flags: { "\\udcff": true } (expected {})'],
  ["a time out of range", field(6, "108094ebdc03"), field(6, "0801"), { at: "1970-01-01T00:00:01Z" }, 'at: { "(no JSON form)": { nanos: 1000000000 } } (expected "1970-01-01T00:00:01Z")'],
  ["mixed signs", field(7, "08ffffffffffffffffff011001"), field(7, "08ffffffffffffffffff011002"), { wait: "-1s" }, 'wait: { "(no JSON form)": { nanos: 1, seconds: "-1" } } (expected "-1s")'],
  ["an Any that does not parse", field(8, `${text(1, "/t.Cmd")}1201ff`), field(8, `${text(1, "/t.Cmd")}1201fe`), { any: { "@type": "/t.Cmd" } }, 'any: { "(no JSON form)": "0xff", "@type": "/t.Cmd" } (expected { "@type": "/t.Cmd" })'],
  ["an Any with an odd URL", field(8, `${text(1, "x/")}120101`), field(8, `${text(1, "x/")}120102`), { any: { "@type": "x/" } }, 'any: { "(no JSON form)": "0x01", "@type": "x/" } (expected { "@type": "x/" })'],
])("a reply with %s is valid, and like no other", (_, reply, other, wanted, line) => {
  expect(lines({ ok: true }, reply)).toEqual([]);
  expect(lines(wanted, reply)).toEqual([line]);
  expect(parts(reply)).toEqual(parts(`${reply}0801`));
  expect(parts(reply)).not.toEqual(parts(other));
});

test.each([
  ["a path with a comma", field(4, text(1, "a,b")), { mask: "a,b" }],
  ["an empty path", field(4, text(1, "")), { mask: "" }],
  ["an empty path after another", field(4, text(1, "a") + text(1, "")), { mask: "a," }],
  ["an Any with an odd URL", field(8, `${text(1, "x/")}120101`), { any: { "@type": "x/" } }],
])("an example's bytes with %s are read as the nearest JSON", (_, hex, json) => {
  expect(bytesToExample(contract, "t.Cmd", bytes(hex), [])).toEqual(
    jsonToExample(contract, "t.Cmd", { ok: true, flags: {}, ...json }),
  );
});

test("a NaN in a Struct does not hide the value beside it", () => {
  const entry = (key, value) => field(1, text(1, key) + field(2, value));
  const reply = field(9, entry("a", field(6, field(1, NAN))) + entry("b", "2001"));
  expect(lines({ all: { b: true } }, reply)).toEqual([]);
  expect(lines({ all: { a: ["NaN"] } }, reply)).toHaveLength(1);
});

test.each([{ text: "\udcff" }, { flags: { "\udcff": true } }])("no example may hold %j", (json) => {
  expect(() => jsonToExample(contract, "t.Cmd", json)).toThrow("Expected a string");
});

test.each([
  ['syntax = "proto3";', false],
  ['edition = "2023";', false],
  ['edition = "2023"; option features.utf8_validation = NONE;', true],
])("whether a string may be other than UTF-8 after %s", (head, isValid) => {
  const types = contractOf(`${head} package t; message Cmd { string text = 2; }`);
  const read = () => bytesToExample(types, "t.Cmd", Buffer.from("1201ff", "hex"));
  if (isValid) expect(read()).toEqual({ 2: "\udcff" });
  else expect(read).toThrow("These bytes are not a valid t.Cmd: a string is not UTF-8.");
});
