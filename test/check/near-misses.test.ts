// Edits that leave two contracts alike in all but one detail, which a short cut could overlook.
import { expect, test } from "vitest";
import { findingsBetween, only, project } from "../support/projects.js";
import { calls, provisional, retired, rpc } from "./scenarios/protocols.js";

const when = (use, ...conditions) => ({ use, when: conditions });
const w = (...covers) => ({ words: { w: covers } });

const TWO_ONEOFS = `message Cmd { Inner inner = 1; oneof o { bool a = 2; bool b = 3; } }
  message Inner { bool f = 1; oneof o { bool a = 2; bool b = 3; } }`;
const FLAGS = "message Cmd { bool f = 1; bool g = 2; }";
const NESTED = "message Cmd { bool a = 1; Inner inner = 2; } message Inner { bool f = 1; }";
const ROOTS = `message Old1 { string s = 1; } message Old2 { string s = 1; }
  message Cmd { oneof o { bool a = 2; bool b = 3; } }`;
const HELLO = { sends: ["Cmd"], receives: ["Hello"] };
const hello = (second) => `message Cmd {} message Hello { Info a = 1; ${second} b = 2; }
  message Info { bool up = 1; } message Other { bool up = 1; }`;
const kind = (label) =>
  `enum Kind { NONE = 0; VM = 1; } message Cmd { bool f = 1; ${label} Kind kind = 2; }`;
/** `Opts` behind a field of this number. The numbers below it are reserved. */
const moved = (number, entry) => ({
  proto: `message Cmd { ${number > 1 ? "reserved 1;" : ""} Opts opts${number} = ${number}; }
    message Opts { bool f = 1; oneof o { bool a = 2; bool b = 3; } }`,
  harmless: [`Cmd.opts${number}`],
  ...w(entry),
});

// biome-ignore format: one case a row
test.each([
  ["a word's entry gains a condition", { proto: FLAGS, ...w("Cmd.f") }, w(when("Cmd.f", "Cmd.g")), ["narrowed w t.Cmd.f"]],
  ["a list moves to the same numbers in another type", { proto: TWO_ONEOFS, ...w(only("Inner.f", "Inner.a")) }, w(only("Inner.f", "Cmd.a")), ["narrowed w t.Inner.f", "widened w t.Inner.f"]],
  ["a condition on a field is negated", { proto: FLAGS, ...w(when("Cmd.f", "Cmd.g")) }, w(when("Cmd.f", "not Cmd.g")), ["narrowed w t.Cmd.f", "widened w t.Cmd.f"]],
  ["a condition on a method is negated", { proto: rpc(), protocol: calls, ...w(when("Req.dry", "Api.Get")) }, w(when("Req.dry", "not Api.Get")), ["narrowed w t.Req.dry", "widened w t.Req.dry"]],
  ["a new method is named only on a condition", { proto: rpc(), protocol: calls }, { proto: rpc("rpc Del(Req) returns (Res);"), ...w(when("Api.Del", "Req.dry")) }, ["undeclared t.Api.Del"]],
  ["a provisional word takes in a new root", { proto: "message Cmd {} message Other {}", words: { w: provisional([]) } }, { protocol: { sends: ["Cmd", "Other"] }, words: { w: provisional(["Other"]) } }, ["widened w t.Other"]],
  ["a listed zero comes to take in an absent field", { proto: kind("optional"), ...w(only("Cmd.f", "Cmd.kind = NONE")) }, { proto: kind(""), harmless: ["Cmd.kind"] }, ["widened w t.Cmd.f"]],
  ["a condition's field loses its presence", { proto: kind("optional"), ...w(when("Cmd.f", "not Cmd.kind")) }, { proto: kind(""), harmless: ["Cmd.kind"] }, ["narrowed w t.Cmd.f", "widened w t.Cmd.f"]],
  ["a list grows in a type that only a new field leads to", moved(1, only("Opts.f", "Opts.a")), moved(2, only("Opts.f", "Opts.a", "Opts.b")), ["widened w t.Opts.f"]],
  ["a condition is dropped in such a type", moved(1, when("Opts.f", "Opts.a")), moved(2, "Opts.f"), ["widened w t.Opts.f"]],
  ["an announcement stays with one half of a split type", { proto: hello("Info"), protocol: HELLO, words: { w: { covers: [], announced: "Info.up" } } }, { proto: hello("Other") }, ["redefined w"]],
  ["a root's replacement has a word for one command, and none for another", { proto: ROOTS, protocol: { sends: ["Old1", "Old2"] } }, { protocol: { sends: ["Cmd"] }, ...w(only("Cmd", "Cmd.a")), harmless: [only("Cmd", "Cmd.b")] }, ["wire-changed"]],
  ["a retired word's heir takes what lay behind another", { proto: NESTED, words: { w: ["Cmd.a"], x: ["Cmd.inner"] } }, { oldest: "1.4.0", words: { w: retired, x: retired, n: ["Cmd.a", "Inner.f"] }, harmless: ["Cmd.inner"] }, ["tightened n t.Inner.f"]],
])("%s", (_, before, after, expected) => {
  const errors = findingsBetween(project(before), project({ ...before, ...after }))
    .filter(({ severity }) => severity === "error")
    .map(({ rule, word, use }) => [rule, word, use].filter(Boolean).join(" "));
  expect(errors).toEqual(expected);
});
