// What a `FieldMask` adds to the check. test/gate/conformance/masks.json has what its paths need.
import { expect, test } from "vitest";
import { errorsBetween } from "../../src/check/compare/errors.js";
import { findingsBetween, project } from "../support/projects.js";

const spec = ({ cpu = "cpu", id = "id", more = "", embedded, words, harmless } = {}) =>
  project({
    proto: `import "google/protobuf/field_mask.proto"; import "google/protobuf/timestamp.proto";
      message Limits { int32 ${cpu} = 1; } message Vm { Limits limits = 1; Vm parent = 2;
        map<string, string> labels = 3; } message Other {}
      message Cmd { Vm vm = 1; google.protobuf.FieldMask mask = 2; string ${id} = 3;
        google.protobuf.Timestamp at = 4; ${more} }`,
    protocol: { sends: ["Cmd"], embedded },
    words,
    harmless,
  });
const found = (before, after) =>
  findingsBetween(spec(before), spec(after)).map(({ rule, use }) => `${rule} ${use}`);
const TWO = { more: "Other other = 5;" };
const DECLARED = { ...TWO, embedded: { "Cmd.mask": "Vm" } };

/** As a lock from before masks were followed has it. */
function withoutMasks({ contract }) {
  const copy = structuredClone(contract);
  for (const { fields } of copy.messages.values())
    for (const field of fields.values()) delete field.masks;
  return copy;
}

test("a rename is an error only where a mask can name the field", () => {
  expect(found({}, { cpu: "cores" })).toEqual(["wire-changed t.Limits.cores"]);
  expect(found(DECLARED, { ...DECLARED, cpu: "cores" })).toEqual(["wire-changed t.Limits.cores"]);
  expect(found({}, { id: "key" })).toEqual(["exception t.Cmd.key"]);
  expect(found(TWO, { ...TWO, cpu: "cores" })).toEqual(["exception t.Limits.cores"]);
});

test("a second sibling does not silently stop a mask from being followed", () => {
  const words = { other: ["Cmd.other"] };
  expect(found({}, { ...TWO, words })).toEqual(["wire-changed t.Cmd.mask"]);
  expect(found({}, { ...DECLARED, words })).toEqual([]);
});

test("an old lock raises no false alarm, and still holds the names", () => {
  const old = withoutMasks(spec());
  const kinds = (to) => errorsBetween(old, to).map(({ kind }) => kind);
  expect(kinds(spec().contract)).toEqual([]);
  expect(kinds(withoutMasks(spec({ cpu: "cores" })))).toEqual([]);
  expect(kinds(spec({ cpu: "cores" }).contract)).toEqual(["shape-changed"]);
});

test("a word cannot be respelled so that a path gains or loses it", () => {
  const rules = (was, is, rest) =>
    findingsBetween(spec({ ...rest, words: { w: was } }), spec({ ...rest, words: { w: is } })).map(
      ({ rule }) => rule,
    );
  const key = ['Vm.labels["a"]'];
  const values = ['Vm.labels["a"] = "x"', 'Vm.labels["a"] != "x"'];
  expect(rules(key, key)).toEqual([]);
  expect(rules(values, key)).toEqual(["widened"]);
  expect(rules(key, values)).toEqual(["narrowed"]);
  expect(rules(["Limits.cpu != 0"], ["Limits.cpu"])).toEqual(["widened"]);
  expect(rules(['Vm.labels["a*"]'], ['Vm.labels["a*"]', ...key])).toEqual([]);
  // Here the mask is about no message.
  expect(rules(values, key, TWO)).toEqual([]);
});

test("embedded must name one message of the protocol", () => {
  expect(() => spec({ embedded: { "Cmd.mask": "Other" } })).toThrow(
    "The mask t.Cmd.mask is about t.Other, which no root leads to.",
  );
  expect(() => spec({ embedded: { "Cmd.mask": ["Vm"] } })).toThrow("Cmd.mask is a FieldMask.");
});
