import { expect, test } from "vitest";
import { editText } from "../../src/base/text-edit.js";
import { registryTextEdit } from "../../src/load/registry/splice.js";

test.each([
  [0, "with: [\n  # above b\n  b, # on b\n  c ]\n"],
  [1, "with: [\n  a, # on a\n  # above b\n  c ]\n"],
  [2, "with: [\n  a, # on a\n  # above b\n  b, # on b\n  ]\n"],
])("taking item %i out of brackets keeps the comments of the others", (index, left) => {
  const text = "with: [\n  a, # on a\n  # above b\n  b, # on b\n  c ]\n";
  const edit = { kind: "remove", path: ["with", index] };
  expect(editText(text, (plain) => registryTextEdit(plain, edit))).toBe(left);
});
