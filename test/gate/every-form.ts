// A protocol on which every form of use meets every kind of field, with random words and messages.
import { ANY, childOf, FIELD_MASK, integerRange, isSingular } from "../../src/contract/types.js";
import { project } from "../support/projects.js";
import { oddEncoding } from "../support/wire.js";

const INTEGERS = "int32 int64 uint32 uint64 sint32 sint64 fixed32 fixed64 sfixed32 sfixed64".split(
  " ",
);

const PROTO = `edition = "2023"; package t; option features.field_presence = IMPLICIT;
  import "google/protobuf/any.proto"; import "google/protobuf/field_mask.proto";
  enum E { Z = 0; A = 1; MINUS = -5; }
  enum Flag { F0 = 0; F1 = 1; F6 = 6; TOP = -2147483648; }
  message Op { E e = 1; bool x = 2; Cmd back = 3; string s = 4; double real = 5; }
  message Other { int32 n = 1; }
  message Cmd {
    ${INTEGERS.map((type, i) => `${type} n${i} = ${i + 1}; repeated ${type} r${i} = ${i + 11};`).join(" ")}
    int64 maybe = 21 [features.field_presence = EXPLICIT]; sint32 flags = 22; repeated uint64 wide = 23;
    string s = 24; repeated string list = 25; map<string, string> m = 26; map<string, sint64> mn = 27;
    map<int32, E> me = 28; google.protobuf.Any any = 29; map<string, google.protobuf.Any> anys = 30;
    google.protobuf.Any open = 31; google.protobuf.FieldMask mask = 32;
    map<string, google.protobuf.FieldMask> masks = 33; repeated Op ops = 34; bytes def = 35;
    Op group = 36 [features.message_encoding = DELIMITED];
    google.protobuf.Any grouped = 37 [features.message_encoding = DELIMITED];
    oneof o { Op a = 3000; uint32 b = 3001; string c = 3002; }
  }
  service Svc { rpc Go(Cmd) returns (Cmd); rpc Stop(Cmd) returns (Op); }
  service Hello { rpc Greet(Other) returns (Cmd); }`;

const PROTOCOL = {
  sends: ["Cmd", "Op"],
  calls: ["Svc"],
  receives: ["Op", "Hello"],
  bits: { "Cmd.flags": "Flag", "Cmd.wide": "Flag", "Cmd.b": "Flag" },
  embedded: {
    "Cmd.def": "Op",
    "Cmd.any": ["Op", "Cmd"],
    "Cmd.anys": ["Op"],
    "Cmd.grouped": ["Op"],
  },
};

const TEXT = [
  ' = "a"',
  ' = "a*"',
  ' != "a"',
  ' != "é*"',
  ' ~ "*aab*b"',
  ' ~ "a*a"',
  ' ~ "*é*\\u002a"',
];
const COUNTS = [" > 1", " = 1", " != 2", " <= 2"];
export const STRINGS = ["", "a", "aa", "aaabb", "aab", "abaabab", "é", "xé-*", "k"];

/** Numbers at the ends of the type, and on both sides of where doubles and halves give out. */
export function edgesOf(field) {
  const [min, max] = integerRange(field);
  const near = [0n, 2n ** 31n, 2n ** 32n, 2n ** 53n, 2n ** 63n, min, max];
  return near.flatMap((n) => [n - 1n, n, n + 1n, -n]).filter((n) => min <= n && n <= max);
}

export function formsOf(d, type, field, held = "t.Op") {
  const name = `${type}.${field.name}`;
  const endings = [""];
  if (field.bits) endings.push(" & F1", " & 0x4", " & TOP");
  else if (integerRange(field)) {
    const [min, max] = integerRange(field);
    const bound = () =>
      d.pick(edgesOf(field).filter((n) => (n > 1n || n < 0n) && min < n && n < max));
    for (const operator of ["=", "!=", "<", "<=", ">", ">="])
      endings.push(` ${operator} ${bound()}`);
    endings.push(" & 0x1", ` & ${max > 2n ** 32n ? "0x8000000000000000" : "0x80000000"}`);
  }
  if (field.kind === "enum") endings.push(" = A", " = MINUS");
  if (field.type === "string" || field.type === FIELD_MASK) {
    endings.push(...TEXT);
    if (field.key === "string") endings.push(...TEXT.map((text) => `["a*"]${text}`));
  }
  if (field.key === "string") endings.push('["k"]', '[~"*b"]', '[""]');
  if (field.type === ANY) endings.push(` is ${held}`);
  const counts = isSingular(field) ? [] : COUNTS.map((count) => `count(${name})${count}`);
  return [...endings.map((ending) => name + ending), ...counts];
}

/** A contract in which many uses have words, lists and conditions, and each is announced. */
export function everyForm(d) {
  const spec = { proto: PROTO, protocol: PROTOCOL };
  const { messages } = project(spec).contract;
  const uses = ["Cmd", "Op"].flatMap((type) =>
    [...messages.get(`t.${type}`).fields.values()].flatMap((field) => formsOf(d, type, field)),
  );
  const onlyConditions = [
    "Op.e = Z",
    "Cmd.n0 = 0",
    'Op.s = ""',
    "count(Cmd.m) = 0",
    "Cmd.maybe = 0",
  ];
  const condition = () =>
    (d.chance(50) ? "not " : "") +
    d.pick(d.chance(75) ? uses : [...onlyConditions, "Cmd", "Svc", "Svc.Go"]);
  const lists = [["Cmd.a", "Cmd.c"], ["Svc.Go", "Cmd"], ["Svc", "Op"], ["Op.e = Z"]];
  const entry = (use) => ({
    use,
    with: d.chance(8) ? d.pick(lists) : "any",
    ...(d.chance(50) && { when: Array.from({ length: 1 + d.int(2) }, condition) }),
  });
  const words = [...new Set(uses)].map((use, index) => [
    `w${index}`,
    { announced: use, covers: [entry(use), entry(d.pick(["Op.x", "Cmd.s", use]))].slice(d.int(2)) },
  ]);
  const ofRoot = { covers: [{ use: "Svc.Stop", when: ["not Cmd.n1 > 0"] }] };
  return project({ ...spec, words: { ...Object.fromEntries(words), root: ofRoot } }).contract;
}

/** A sparse message, as `evaluate` takes it. */
export function messageOf(d, contract, type, depth = 3) {
  const one = (field) => {
    if (field.type === FIELD_MASK)
      return { 1: Array.from({ length: d.int(3) }, () => d.pick(STRINGS)) };
    if (field.type === ANY) {
      const held = d.chance(90) ? d.pick(field.holds ?? ["t.Op"]) : d.pick(["t.Other", ""]);
      const url = d.pick(["", "/", "type.googleapis.com/", "a/t.Op/"]) + held;
      return {
        1: url,
        2: contract.messages.has(held) ? messageOf(d, contract, held, depth - 1) : {},
      };
    }
    if (childOf(field)) return messageOf(d, contract, childOf(field), depth - 1);
    if (field.bits && d.chance(80)) return d.pick([0n, 1n, 4n, 7n]);
    if (integerRange(field)) return d.pick(edgesOf(field));
    if (field.kind === "enum") return d.pick([0, 0, 1, 1, 1, -5, -5, 9]);
    return d.pick({ string: STRINGS, bool: [true, false], double: [0, 2] }[field.type]);
  };
  const message = {};
  const arm = 3000 + d.int(4);
  for (const field of depth > 0 ? contract.messages.get(type).fields.values() : []) {
    if (field.oneof ? field.number !== arm : !d.chance(type === "t.Cmd" ? 12 : 50)) continue;
    const values = Array.from({ length: isSingular(field) ? 1 : d.int(4) }, () => one(field));
    const key = () => (field.key === "string" ? d.pick(STRINGS) : String(d.int(3)));
    if (field.key) message[field.number] = new Map(values.map((value) => [key(), value]));
    else message[field.number] = isSingular(field) ? values[0] : values;
  }
  return message;
}

const scalars = (...fields) => ({
  fields: new Map(
    fields.map(([label, type], at) => [at + 1, { number: at + 1, kind: "scalar", label, type }]),
  ),
});

/** `oddEncoding`, for messages that may have an `Any`, a `FieldMask` or a bigint. */
export function encoderOf(d, contract) {
  const messages = new Map(contract.messages)
    .set(ANY, scalars(["explicit", "string"], ["explicit", "bytes"]))
    .set(FIELD_MASK, scalars(["repeated", "string"]));
  const plain = (type, message) => {
    if (type === FIELD_MASK) return message;
    if (type === ANY) {
      const held = message[1].replace(/.*\//, "");
      const isEmpty = Object.keys(message[2]).length === 0 || !messages.has(held);
      return {
        ...(message[1] && { 1: message[1] }),
        ...(!isEmpty && { 2: encode(held, message[2]) }),
      };
    }
    const pairs = Object.entries(message).map(([number, content]) => {
      const field = messages.get(type).fields.get(Number(number));
      const one = (value) => {
        if (childOf(field)) return plain(childOf(field), value);
        if (typeof value !== "bigint") return value;
        return field.type.endsWith("32") || value === 0n ? Number(value) : String(value);
      };
      if (content instanceof Map)
        return [number, new Map([...content].map(([key, value]) => [key, one(value)]))];
      return [number, Array.isArray(content) ? content.map(one) : one(content)];
    });
    return Object.fromEntries(pairs);
  };
  const encode = (type, message) => oddEncoding(d, { messages }, type, plain(type, message));
  return encode;
}
