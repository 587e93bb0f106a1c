// Values in wrappers, `true` and `false`, and the keys of a `Struct`, edit by edit.
import { expect, test } from "vitest";
import { valueFor } from "../../src/add/draft-values.js";
import { evaluateExample } from "../../src/contract/semantics/examples.js";
import { spell } from "../../src/contract/spelling.js";
import { errorOf, filesOf, findingsBetween, project, released } from "../support/projects.js";

const proto = `
  import "google/protobuf/struct.proto"; import "google/protobuf/wrappers.proto";
  message Cmd { google.protobuf.UInt32Value n = 1; google.protobuf.StringValue s = 2; optional bool opt = 3;
    google.protobuf.BoolValue b = 4; google.protobuf.Struct conf = 5; google.protobuf.Int64Value wide = 6; string x = 7; }`;
const spec = (covers) => ({
  proto,
  protocol: { sends: ["Cmd"] },
  words: { w: covers.map((use) => (typeof use === "string" ? { use, with: "any" } : use)) },
});
const when = (...conditions) => ({ use: "Cmd.x", when: conditions });

test.each([
  ["Cmd.n > 8", 9, 8],
  ["Cmd.n = 0", 0, 1],
  ["Cmd.wide > 4294967296", "4294967297", "1"],
  ['Cmd.s = "pull"', "pull", ""],
  ["Cmd.opt = false", false, true],
  ["Cmd.b = false", false, true],
  ['Cmd.conf["mode"]', { mode: "text" }, { other: { mode: 1 } }],
])("%s is kept by the lock, drafted, and found in an example", (spelling, has, lacks) => {
  const contract = released(project(spec([spelling])));
  const { use } = contract.words.get("w").covers[0];
  expect(spell(contract, use)).toBe(`t.${spelling}`);
  expect(valueFor(contract, { ...use, has: [use] })).toEqual(has);
  const needs = (value) =>
    evaluateExample(contract, { root: "t.Cmd", send: { [use.field]: value } }).needs;
  expect([has, lacks].map(needs)).toEqual([["w"], []]);
});

test.each([
  ["Cmd.opt = no", "Write Cmd.opt = true or Cmd.opt = false."],
  ["Cmd.b > 0", "For a bool, write Cmd.b = false."],
  ['Cmd.conf["k"] = "v"', 'not a map of strings. For a key, write Cmd.conf["key"].'],
])("%s does not fit", (use, expected) => {
  expect(errorOf(filesOf(spec([use])))).toContain(expected);
});

// biome-ignore format: before, after, and the rules that find something
test.each([
  [["Cmd.n > 8"], ["Cmd.n > 7"], ["widened"]],
  [["Cmd.n > 0"], ["Cmd.n"], ["widened"]],
  [["Cmd.n > 8"], ["Cmd.n = 9", "Cmd.n > 9"], []],
  [['Cmd.s = "ab"'], ['Cmd.s = "a*"'], ["widened"]],
  [["Cmd.opt = true"], ["Cmd.opt"], ["widened"]],
  [["Cmd.b = false"], ["Cmd.b = false", "Cmd.b = true"], ["widened"]],
  [["Cmd.b"], ["Cmd.b = false", "Cmd.b = true"], []],
  [["Cmd.b"], ["Cmd.b = true"], ["narrowed"]],
  [['Cmd.conf["a"]'], ['Cmd.conf["a*"]'], ["widened"]],
  [['Cmd.conf["a"]'], ["Cmd.conf"], ["widened"]],
  [[when("opt = false")], [when("not opt = true")], ["widened"]],
  [[when('conf["a"]', 'not conf["b"]')], [when('conf["a"]')], ["widened"]],
])("%j becomes %j", (before, after, expected) => {
  const findings = findingsBetween(project(spec(before)), project(spec(after)));
  expect([...new Set(findings.map(({ rule }) => rule))]).toEqual(expected);
});
