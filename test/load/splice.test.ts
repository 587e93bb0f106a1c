import { expect, test } from "vitest";
import { editText } from "../../src/base/text-edit.js";
import { protoTextEdit } from "../../src/load/proto/splice.js";
import { registryTextEdit, splice } from "../../src/load/registry/splice.js";

const inRegistry = (exact, edit) => editText(exact, (text) => registryTextEdit(text, edit));
const inProto = (exact, edit) => editText(exact, (text) => protoTextEdit(text, "t.proto", edit));

const add = (value, ...path) => ({ kind: "add", path, value });
const set = (value, ...path) => ({ kind: "set", path, value });
const remove = (...path) => ({ kind: "remove", path });
const reserve = (from, to = from) => ({ kind: "reserve", type: "A", from, to });
const renumber = (name, to) => ({ kind: "renumber", type: "A", name, to });

// biome-ignore format: a name, the text, the edit, and the text after it
const REGISTRY = [
  ["adds an item", "a:\n  - x # one\n# two\nb: c\n", add(["y"], "a"), "a:\n  - x # one\n  - y\n# two\nb: c\n"],
  ["adds a list", "a: b # one\n", add(["y"], "c"), "a: b # one\nc:\n  - y\n"],
  ["adds after block text", "a:\n  b: |\n    x\nc: d\n", add({ e: "f" }, "a"), "a:\n  b: |\n    x\n  e: f\nc: d\n"],
  ["sets a key", "a:\n  b: x # one\n", set("y: z", "a", "b"), 'a:\n  b: "y: z" # one\n'],
  ["sets a key that has no value", "a:\n  b:\nc: d\n", set(["x"], "a", "b"), "a:\n  b:\n    - x\nc: d\n"],
  ["sets a key in an item", "a:\n- use: x\n  why: y\n", set(["p"], "a", 0, "with"), "a:\n- use: x\n  why: y\n  with: [p]\n"],
  ["sets an item", "a:\n  - x\n  - y\n", set({ use: "x", with: ["p"] }, "a", 0), "a:\n  - use: x\n    with: [p]\n  - y\n"],
  ["sets in brackets", "a: { b: x, c: y }\n", set("z", "a", "b"), 'a: { "b":"z", c: y }\n'],
  ["removes an item", "a:\n  - use: x\n    with: [p]\n  # one\n  - y\n", remove("a", 0), "a:\n  # one\n  - y\n"],
  ["removes the only item", "a:\n- x\nb: c\n", remove("a", 0), "a: []\nb: c\n"],
  ["keeps the key's comment", "a: # one\n- x # on x\nb: c\n", remove("a", 0), "a: [] # one\nb: c\n"],
  ["keeps a bracket's comment", "a: { b: [ # one\n  x], c: d }\n", remove("a", "b", 0), 'a: { "b":[] # one\n    , c: d }\n'],
  ["removes the key after a dash", "a:\n- b: x\n  c: y\n", remove("a", 0, "b"), "a:\n- c: y\n"],
  ["removes the first in brackets", "a: [x, y]\n", remove("a", 0), "a: [y]\n"],
  ["removes the last in brackets", "a: [x, y]\n", remove("a", 1), "a: [x]\n"],
  ["renames a key", "a: # one\n  b: c\n", { kind: "rename", path: ["a"], to: "z" }, "z: # one\n  b: c\n"],
];

// biome-ignore format: as above
const PROTO = [
  ["reserves on a new line", "message A { // one\n\toptional bool b = 1;\n}\n", reserve(2), "message A { // one\n\treserved 2;\n\toptional bool b = 1;\n}\n"],
  ["reserves in an empty block", "message A /* { */\n{\n}\n", reserve(2, 4), "message A /* { */\n{\n  reserved 2 to 4;\n}\n"],
  ["reserves within a line", "enum A { B = 0; }\n", reserve(2), "enum A { reserved 2; B = 0; }\n"],
  ["renumbers a field", "message A {\n  optional int32 b = 0x1 [default = 1];\n}\n", renumber("b", 7), "message A {\n  optional int32 b = 7 [default = 1];\n}\n"],
  ["renumbers a value", "enum A {\n  B = -1;\n}\n", renumber("B", 7), "enum A {\n  B = 7;\n}\n"],
];

const SAVED_AS = [
  (text) => text,
  (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  (text) => text.replaceAll("\n", "\r"),
];

test.each(REGISTRY)("in the registry, an edit %s", (_, before, edit, after) => {
  for (const saved of SAVED_AS) expect(inRegistry(saved(before), edit)).toBe(saved(after));
});

test.each([
  ["a", "k: [\n  a,\n  # above b\n  b, # on b\n  d # on d\n]\n"],
  ["c", "k: [\n  # above b\n  b, # on b\n  c,\n  d # on d\n]\n"],
  ["e", "k: [\n  # above b\n  b, # on b\n  d, # on d\n  e\n]\n"],
])("putting %s between brackets leaves each comment with its item", (item, after) => {
  const before = "k: [\n  # above b\n  b, # on b\n  d # on d\n]\n";
  for (const saved of SAVED_AS) expect(splice(saved(before), ["k"], [item])).toBe(saved(after));
});

test.each(PROTO)("in a proto, an edit %s", (_, before, edit, after) => {
  for (const saved of SAVED_AS) expect(inProto(saved(before), edit)).toBe(saved(after));
});

test("what an edit cannot reach is refused", () => {
  const aliased = "a: &a { b: [x, y] }\nc: *a\n";
  expect(() => inRegistry(aliased, remove("c", "b", 0))).toThrow("Cannot remove c.b.0");
  expect(() => inRegistry(aliased, set("z", "c", "b"))).toThrow("Cannot add to c");
  expect(() => inProto("message B {}", reserve(1))).toThrow(
    "t.proto: This file does not declare A.",
  );
});
