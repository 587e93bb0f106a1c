// Globs, numbers, bits, counts, `Any`, masks, conditions and `announced`, edit by edit.
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/api/index.js";
import { announcedIn } from "../../src/contract/semantics/evaluate.js";
import { matrixOf } from "../../src/contract/semantics/matrix.js";
import { describeNeed } from "../../src/contract/semantics/needs.js";
import { spell } from "../../src/contract/spelling.js";
import { errorOf, filesOf, findingsBetween, only, project, released } from "../support/projects.js";

const proto = ({ flags = "", fields = "", inA = "" } = {}) => `
  import "google/protobuf/any.proto"; import "google/protobuf/field_mask.proto";
  enum Flag { NONE = 0; FAST = 1; PARTS = 2; ${flags} }
  enum Kind { BIND = 0; CACHE = 1; SECRET = 2; }
  message A { bool x = 1; ${inA} } message B {}
  message Hello { uint64 caps = 1; int32 protocol = 2; repeated Kind kinds = 3; }
  message Cmd { string s = 1; map<string, string> m = 2; int64 n = 3; uint32 flags = 4; Kind kind = 5;
    repeated string all = 6; google.protobuf.Any any = 7; google.protobuf.FieldMask mask = 8; bool ro = 9; ${fields} }`;
const spec = ({ protocol, words, harmless, ...parts } = {}) => ({
  proto: proto(parts),
  protocol: { sends: ["Cmd"], receives: ["Hello"], ...protocol },
  words,
  harmless,
});
const BITS = { bits: { "Cmd.flags": "Flag" } };
const holding = (...types) => ({ embedded: { "Cmd.any": types } });
const any = (name, value = {}) => ({ 7: { 1: `example.com/${name}`, 2: value } });
const when = (use, ...conditions) => ({ use, when: conditions });
const found = (before, after) =>
  findingsBetween(before && project(spec(before)), project(spec(after))).map(
    ({ rule, word, use }) => [rule, word, use].filter(Boolean).join(" "),
  );

describe("each form", () => {
  // biome-ignore format: a use, a message that has it, and one that does not
  test.each([
    ['Cmd.m["key"] = "pull*"', { 2: new Map([["key", "pulled"]]) }, { 2: new Map([["key", "x"], ["other", "pull"]]) }],
    ['Cmd.m["key"] != "x"', { 2: new Map([["key", ""]]) }, { 2: new Map([["key", "x"], ["other", "y"]]) }],
    ['Cmd.s != "x"', { 1: "y" }, { 1: "" }],
    ['Cmd.s ~ "git://*#*:*"', { 1: "git://a#b:c" }, { 1: "git://a:b#c" }],
    ['Cmd.s ~ "ab*ba"', { 1: "abba" }, { 1: "aba" }],
    ['Cmd.m[~"*.ssh"]', { 2: new Map([["a.ssh", ""]]) }, { 2: new Map([["a.sshd", ""]]) }],
    ["Cmd.n > 9007199254740992", { 3: 2n ** 53n + 1n }, { 3: 2n ** 53n }],
    ["Cmd.n != -1", { 3: -2n }, { 3: 0n }],
    ["Cmd.flags & PARTS", { 4: 3 }, { 4: 1 }],
    ["count(Cmd.all) > 1", { 6: ["", ""] }, { 6: [""] }],
    ["Cmd.any is t.A", any("t.A"), any("t.B")],
    ['Cmd.mask = "labels*"', { 8: { 1: ["name", "labels.a"] } }, { 8: { 1: ["name"] } }],
  ])("%s is matched, spelled back, and kept by the lock", (use, has, lacks) => {
    const loaded = project(spec({ protocol: use.includes("&") ? BITS : {}, words: { w: [use] } }));
    const contract = released(loaded);
    expect([has, lacks].map((message) => evaluate(contract, "t.Cmd", message).needs)).toEqual([["w"], []]);
    expect(spell(contract, contract.words.get("w").covers[0].use)).toBe(use.replace("Cmd", "t.Cmd"));
  });

  test.each([
    ["Cmd.s > 1", /Cmd.s is not an integer field. For a string, write Cmd.s = "text"/],
    ['Cmd.n ~ "a*b"', /not a string field. For a number, write Cmd.n > 100/],
    ["count(Cmd.s) > 1", /not a list or a map/],
    ["count(Cmd.all) = 0", /only where the field is empty/],
    ["Cmd.flags > 4294967295", /runs from 0 to 4294967295/],
    ["Cmd.flags & 0x6", /Cmd.flags & 0x2 and Cmd.flags & 0x4/],
    ["Cmd.flags & PARTS", /protocol.bits: \{ Cmd.flags: Enum \}/],
    ["Cmd.kind != CACHE", /write not Cmd.kind = CACHE/],
    ["Cmd.s is t.A", /not an Any/],
    ['Cmd.m["k"] = "*.zst"', /For a glob, write ~/],
    [when("Cmd.s", "Hello.protocol > 1"), /Hello is not at or around it/],
  ])("%j does not fit", (use, expected) => {
    const message = errorOf(filesOf(spec({ words: { w: [use] } })));
    expect(message).toMatch(/^capabilities.yaml:(1[6-9]|2\d):/);
    expect(message).toMatch(expected);
  });
});

test("an unknown bit and an unlisted type are uncovered, and a listed payload is walked", () => {
  const { contract } = project(
    spec({ protocol: { ...BITS, ...holding("A") }, words: { x: ["A.x"] } }),
  );
  expect(evaluate(contract, "t.Cmd", { 4: 9, ...any("t.B") }).uncovered).toEqual([
    "t.Cmd.any is t.B",
    "t.Cmd.flags & 0x8",
  ]);
  expect(evaluate(contract, "t.Cmd", any("t.A", { 1: true })).needs).toEqual(["x"]);
});

test("conditions read an absent field as its zero, and close nothing", () => {
  const words = { w: [when("Cmd.s", "Cmd.kind = BIND", "n != -1", "not Cmd.ro")] };
  const { contract } = project(spec({ words }));
  const verdicts = [{}, { 5: 1 }, { 3: -1n }, { 9: true }].map((rest) =>
    evaluate(contract, "t.Cmd", { 1: "a", ...rest }),
  );
  expect(verdicts.map(({ needs, uncovered }) => [...needs, ...uncovered].join())).toEqual([
    "w",
    "",
    "",
    "",
  ]);
  expect(
    describeNeed(matrixOf(contract, { kind: "field", type: "t.Cmd", field: 1 }).rows[0].cells[0]),
  ).toBe("w when not Cmd.ro and Cmd.n != -1 and Cmd.kind = BIND; otherwise no word");
});

const word = (...covers) => ({ words: { w: covers } });
const NO_PATH = [only('Cmd.mask = "a"'), only('Cmd.mask != "a"')];

// biome-ignore format: before, after, and the findings
test.each([
  ["a new bit is an addition", { protocol: BITS }, { protocol: BITS, flags: "SLOW = 4;" }, ["undeclared t.Cmd.flags & SLOW"]],
  ["a word names it", { protocol: BITS }, { protocol: BITS, flags: "SLOW = 4;", ...word("Cmd.flags & SLOW") }, []],
  ["a newly listed type is an addition", { protocol: holding("A") }, { protocol: holding("A", "B") }, ["undeclared t.Cmd.any is t.B"]],
  ["so is a field of a payload", { protocol: holding("A"), ...word("Cmd.any is A") },
    { protocol: holding("A"), inA: "bool y = 2;", ...word("Cmd.any is A") }, ["widened w t.A.y"]],
  ["declaring what is there is a note", {}, { protocol: { ...BITS, ...holding("A") } }, ["exception t.Cmd.flags", "exception t.Cmd.any"]],
  ["a new word inside it needs tightens", {}, { protocol: holding("A"), ...word("A.x") }, ["tightened w t.A.x", "exception t.Cmd.any"]],
  ["undeclaring is a change of shape", { protocol: BITS }, {}, ["wire-changed t.Cmd.flags"]],
  ["harmless cannot hide a payload's word", { protocol: holding("A"), ...word("A.x") }, { ...word(), harmless: ["Cmd.any"] },
    ["wire-changed w t.Cmd.any", "exception t.Cmd.any"]],
  ["a bound is frozen", word("Cmd.n > 100"), word("Cmd.n > 200"), ["narrowed w t.Cmd.n > 100"]],
  ["in both directions", word("Cmd.n > 100"), word("Cmd.n > 50"), ["widened w t.Cmd.n > 50"]],
  ["splitting a range is no change", word("Cmd.n > 100"), word("Cmd.n = 101", "Cmd.n > 101"), []],
  ["nor is joining one", word("Cmd.n = 101", "Cmd.n > 101"), word("Cmd.n > 100"), []],
  ["with its list", word(only("Cmd.n > 100", "Cmd.kind = CACHE")),
    word(only("Cmd.n = 101", "Cmd.kind = CACHE"), only("Cmd.n > 101", "Cmd.kind = CACHE")), []],
  ["unless a part gains a command", word(only("Cmd.n > 100", "Cmd.kind = CACHE")),
    word(only("Cmd.n = 101", "Cmd.kind = CACHE", "Cmd.kind = BIND"), only("Cmd.n > 101", "Cmd.kind = CACHE")), ["widened w t.Cmd.n = 101", "widened w t.Cmd.n > 100"]],
  ["or there is a gap", word("Cmd.n > 100"), word("Cmd.n = 101", "Cmd.n > 102"), ["narrowed w t.Cmd.n > 100"]],
  ["rewording a condition is no change", word(when("Cmd.s", "n > 5")), word(when("Cmd.s", "not n <= 5")), []],
  ["nor is splitting on one", word("Cmd.s"), word(when("Cmd.s", "ro"), when("Cmd.s", "not ro")), []],
  ["unless it takes in more", word(when("Cmd.s", "Cmd.flags >= 4")), word(when("Cmd.s", "Cmd.flags >= 3")), ["widened w t.Cmd.s"]],
  ["respelling one is no change", word("Cmd.n > 100", 'Cmd.s = "a*"'), word("Cmd.n >= 0x65", 'Cmd.s ~ "a*"'), []],
  ["a new word on a glob is an exception", {}, word('Cmd.s ~ "*.zst"'), ['exception w t.Cmd.s ~ "*.zst"']],
  ["unless a released word shares a string with it", { words: { old: ['Cmd.s = "a*"'] } },
    { words: { old: ['Cmd.s = "a*"'], w: ['Cmd.s ~ "*.zst"'] } }, ['tightened w t.Cmd.s ~ "*.zst"']],
  ["on numbers it needs tightens", {}, word("Cmd.n > 100"), ["tightened w t.Cmd.n > 100"]],
  ["and on counts", {}, word("count(Cmd.all) > 1"), ["tightened w count(t.Cmd.all) > 1"]],
  ["below a bound too", {}, word("count(Cmd.all) < 3"), ["tightened w count(t.Cmd.all) < 3"]],
  ["a mask with no paths is sent, though every path is closed", { harmless: NO_PATH },
    { harmless: NO_PATH, ...word("Cmd.mask") }, ["tightened w t.Cmd.mask"]],
  ["a condition cannot be added", word("Cmd.s"), { fields: "bool z = 20;", ...word(when("Cmd.s", "not Cmd.z")), harmless: ["Cmd.z"] },
    ["narrowed w t.Cmd.s", "exception t.Cmd.z"]],
  ["or dropped", word(when("Cmd.s", "Cmd.ro")), word("Cmd.s"), ["widened w t.Cmd.s"]],
  ["their order is no change", word(when("Cmd.s", "Cmd.ro", "Cmd.n > 1")), word(when("Cmd.s", "n > 1", "ro")), []],
  ["an entry with conditions names no addition", {}, { fields: "bool z = 20;", ...word(when("Cmd.z", "Cmd.ro")) }, ["undeclared t.Cmd.z"]],
  ["a condition on what is new takes nothing", {}, { fields: "bool z = 20;", ...word("Cmd.z", when("Cmd.s", "Cmd.z")) }, []],
  ["nor does it take over from a retired word", word("Cmd.s"), { words: { w: { retired: "It is split." }, v: [when("Cmd.s", "Cmd.ro")] } },
    ["undeclared w t.Cmd.s", "exception w"]],
  ["a star that is only a star", undefined, word('Cmd.s = "*.zst"'), ['literal-star w t.Cmd.s = "*.zst"']],
  ["an escaped one", undefined, word('Cmd.s = "\\u002a.zst"'), []],
  ["a released one", word('Cmd.s = "*.zst"'), word('Cmd.s = "*.zst"'), []],
])("%s", (_, before, after, expected) => {
  expect(found(before, after).sort()).toEqual(expected.sort());
});

test("a list says which values it closes, at first adoption and under tightens", () => {
  const covers = [only("Cmd.ro", "Cmd.kind = CACHE")];
  const messages = (before, w) =>
    findingsBetween(before, project(spec({ words: { w } }))).map(({ message }) => message);
  const closed = "Cmd.ro with Cmd.kind = BIND or Cmd.kind = SECRET";
  expect(messages(undefined, covers)).toEqual([expect.stringContaining(`closes ${closed}`)]);
  expect(messages(project(spec()), { covers, tightens: "It must." })).toEqual([
    expect.stringContaining(closed),
  ]);
});

test("a list can name a root that is sent on its own, and unqualified offers it", () => {
  const base = {
    proto:
      "message Op { bool f = 1; } service S { rpc A(Op) returns (Op); rpc B(Op) returns (Op); }",
    protocol: { sends: ["Op"], calls: ["S"] },
  };
  const [{ fix }] = findingsBetween(undefined, project({ ...base, words: { w: ["Op.f"] } }));
  expect(fix).toContain("with: [S.A, S.B, Op]");
  const [narrow, wide] = [["S.A"], ["S.A", "Op"]].map((list) =>
    project({ ...base, words: { w: [only("Op.f", ...list)] } }),
  );
  expect(["t.Op", "/t.S/B"].map((root) => evaluate(wide.contract, root, { 1: true }))).toEqual([
    { needs: ["w"], uncovered: [] },
    { needs: [], uncovered: ["t.Op.f"] },
  ]);
  expect(findingsBetween(narrow, wide).map(({ rule }) => rule)).toEqual(["widened"]);
  expect(findingsBetween(wide, narrow).map(({ rule }) => rule)).toEqual(["narrowed"]);
  expect(findingsBetween(wide, wide)).toEqual([]);
});

describe("announced", () => {
  const by = (announced, rest) => ({ covers: [], announced, ...rest });
  const words = {
    bit: by("Hello.caps & 0x2"),
    cache: by("Hello.kinds = CACHE"),
    late: by("Hello.protocol >= 12"),
  };

  test("gives the words of a received message", () => {
    const contract = released(project(spec({ words })));
    expect(announcedIn(contract, "t.Hello", { 1: 6n, 2: 11, 3: [2, 1] })).toEqual(["bit", "cache"]);
  });

  test("is frozen, even for a retired word", () => {
    expect(found({ words }, { words: { ...words, bit: by("Hello.caps & 0x4") } })).toEqual([
      "redefined bit",
    ]);
    expect(found({ words }, { words: { ...words, bit: { retired: "All have it." } } })).toEqual([
      "redefined bit",
      "exception bit",
    ]);
    expect(found({ words: { bit: [] } }, { words: { bit: words.bit } })).toEqual(["exception bit"]);
  });

  test.each([
    ["Hello.protocol >= 12", ["widened late"]],
    ["Hello.protocol >= 3", ["widened late"]],
    ["Hello.caps", ["widened bit"]],
    ["Hello.protocol = 12", ["exception other"]],
    ["Hello.protocol >= 13", ["exception other"]],
    ["Hello.caps & 0x4", ["exception other"]],
    ["Hello.kinds = SECRET", ["widened other"]],
  ])("a new word is announced by %s", (announced, expected) => {
    expect(found({ words }, { words: { ...words, other: by(announced) } })).toEqual(expected);
  });

  const errorsBetween = (...sides) => {
    const [before, after] = sides.map(([hello, w]) =>
      project({
        proto: `message Cmd {} message Hello { Inner inner = 2; ${hello} } message Inner { bool up = 1; }`,
        protocol: { sends: ["Cmd"], receives: ["Hello"] },
        words: { w },
      }),
    );
    return findingsBetween(before, after)
      .filter(({ severity }) => severity === "error")
      .map(({ rule, word }) => `${rule} ${word}`);
  };
  const OK = ["bool ok = 1;", by("Hello.ok")];

  test("cannot move to the same number in another type", () => {
    expect(errorsBetween(OK, ["bool ok = 1;", by("Inner.up")])).toEqual(["redefined w"]);
  });

  test("leaves with its field only once the word is retired", () => {
    expect(errorsBetween(OK, ["reserved 1;", []])).toEqual(["redefined w"]);
    expect(errorsBetween(OK, ["reserved 1;", { retired: "All have it." }])).toEqual([]);
  });

  test("tightens lets a new word share a released version", () => {
    const other = by("Hello.protocol >= 12", { tightens: "They have it." });
    expect(found({ words }, { words: { ...words, other } })).toContain("exception other");
  });

  test.each([
    [{ ...words, other: by("Hello.caps & 2") }, /bit is already announced by Hello.caps & 0x2/],
    [{ w: by("Cmd.ro") }, /not a field of a message that agents send/],
  ])("%j is refused", (words, expected) => {
    expect(errorOf(filesOf(spec({ words })))).toMatch(expected);
  });
});
