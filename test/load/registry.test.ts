import { describe, expect, test } from "vitest";
import { errorOf, filesOf, loadFiles, only } from "../support/projects.js";

const yaml = (text) => ({ "capabilities.yaml": text });
const word = (keys) =>
  yaml(
    `format: 1\nwords:\n  w:\n    means: It does.\n    why: It did not.\n    covers: []\n    ${keys}\n`,
  );

// biome-ignore format: one case a row
test.each([
  ["an empty file", yaml(""), ':1: A registry is a mapping that starts with "format: 1".'],
  ["no format", yaml("words: {}"), 'The registry needs "format: 1".'],
  ["a newer format", yaml("\nformat: 2\nnew: key"), /^capabilities.yaml:2:1: .*Upgrade capword.$/],
  ["broken YAML", yaml("format: 1\nwords:\n  a: b: c"), /:3:\d+: This is not valid YAML/],
  ["a pasted fence", yaml("```yaml\nformat: 1\n```"), ":1:1: This is a Markdown fence"],
  ["a tab", yaml("format: 1\nwords:\n\ta: {}"), ":3:1: This line is indented with a tab"],
  ["an unknown key", word("snice: 1"), ':7:5: Unknown key "snice". Did you mean since?'],
  ["a repeated key", word("why: Again."), ':7:5: "why" is already given on line 5'],
  ["a switch for a reason", word("retired: false"), ':7:5: "retired" must be text.'],
  ["an old-style switch", word("retired: no"), "is a sentence, not a switch"],
  ["a placeholder", word("tightens: …"), '"tightens" is a placeholder'],
  ["a keyword as a constant", word("constant: fn"), '"fn" cannot name a constant in Rust'],
  ["a list's constant", word("constant: WORDS"), "both the list of all words and w"],
  ["a bad name", yaml("format: 1\nwords:\n  9 lives: {}"), ':3:3: "9 lives" cannot be a word'],
  ["no covers", yaml("format: 1\nwords:\n  w: { means: It does., why: It did not. }"), ':3:3: w has no "covers"'],
  ["a use with no protocol", yaml("format: 1\nharmless:\n  - { use: A.b, why: It is. }"), ':3:5: A use needs "protocol"'],
  ["an alias that holds itself", yaml("format: 1\nwords: &a\n  w: *a"), ":3: No anchor &a ends before this alias"],
  ["__proto__", yaml("format: 1\nagents:\n  __proto__: {}"), ":3:3: __proto__ cannot be a name"],
  ["an unknown word", yaml(`${word("")["capabilities.yaml"]}agents:\n  a: { announces: [ww] }`), 'There is no word "ww". Did you mean w?'],
  ["two outputs on one path", yaml("format: 1\noutputs: { rust: a, typescript: ./a }"), "already the path of the rust output"],
  ["one output inside another", yaml("format: 1\noutputs: { rust: g/a, typescript: g }"), "cannot both be files"],
  ["two words with one constant", filesOf({ proto: "message Cmd {}", words: { "a.b": [], "a-b": [] } }), "A_B would be the constant of both a.b and a-b"],
])("%s", (_, files, expected) => {
  expect(errorOf(files)).toMatch(expected);
});

describe("a use", () => {
  const proto = `enum Kind { KIND_NONE = 0; KIND_CT = 1; }
    message A { message Opts { bool x = 1; } Opts opts = 1; } message B { message Opts { bool x = 1; } Opts opts = 1; }
    message Unused { bool x = 1; }
    message Cmd { Kind kind = 1; bool force = 2; string url = 3; map<int32, string> ids = 4;
      oneof action { A start = 10; B stop = 11; } oneof other { bool p = 12; } }`;

  // biome-ignore format: one case a row
  test.each([
    ["Cmd.forse", 'Cmd has no field "forse". Did you mean force?'],
    ["Cnd.force", 'There is no message or service "Cnd". Did you mean Cmd?'],
    ["Cmd.kind = CT", 'Kind has no value "CT". Did you mean KIND_CT?'],
    ["Opts.x", "Opts is ambiguous. Write t.A.Opts or t.B.Opts."],
    ["Unused.x", "No root reaches t.Unused"],
    ["Kind.KIND_CT", "Kind is an enum"],
    ["A", "A is not a root message"],
    ["Cmd.action", "is a oneof. Name an arm: start or stop."],
    ["Cmd.force = true", "is a plain bool, which is sent only when it is true. Name the field alone"],
    ["Cmd.kind = KIND_NONE", "no message ever sets it"],
    ['Cmd.url = "*"', 'A bare "*" is every string'],
    ['Cmd.url = "\\q"', "has a bad escape"],
    ["Cmd.url = “a”", "curly quotes"],
    ['Cmd.ids["1"]', "is not a map with string keys"],
    [only("Cmd.force", "strat"), 'Cmd has no field "strat". Did you mean start?'],
    [only("Cmd.force", "url"), "url is not a command"],
    [only("Cmd.force", "start", "p"), "start and p are not alternatives of one choice"],
    [only("Cmd.kind", "start"), "is a whole enum field"],
    [only("Cmd.stop", "start"), "This list can never hold"],
    [only("A.Opts.x", "Cmd.stop"), "This list can never hold"],
    [only("Cmd.kind = KIND_CT", "Cmd.kind = KIND_NONE"), "This list can never hold"],
    [only("A.Opts.x", "start"), "Did you mean Cmd.start?"],
    [{ use: "Cmd.force", with: "start" }, '"with" must be a list'],
  ])("%j is refused", (entry, expected) => {
    const message = errorOf(filesOf({ proto, words: { w: [entry] } }));
    expect(message).toMatch(/^capabilities.yaml:\d+:\d+: [^\n]+$/);
    expect(message).toContain(expected);
  });
});

test("one run reports every problem, of shape and of name, in order", () => {
  const registry = `format: 1
protocol: { sends: [Cmd] }
words:
  a:
    meens: It does.
    why: It did not.
    covers: [Cmd.nope, Cmd.x, Nope.x]
agents:
  b: { announces: [c] }`;
  const message = errorOf({
    ...filesOf({ proto: "message Cmd { bool x = 1; }" }),
    ...yaml(registry),
  });
  expect(message.split("\n").map((line) => /:(\d+:\d+):/.exec(line)[1])).toEqual([
    "4:3",
    "5:5",
    "7:14",
    "7:31",
    "9:20",
  ]);
});

test("what YAML would take for a number, a switch or nothing stays as typed", () => {
  const { contract } = loadFiles(
    yaml(`\ufeff---\r\nformat: 1\r\nwords:
  on: &w { means: It does., why: It did not., covers: [], since: 1.10 }
  null: *w
  true: { <<: *w, since: 010 }
  constructor: *w
agents:
  constructor: { announces: [on, null, true, constructor] }`),
  );
  expect([...contract.words.values()].map(({ name, since }) => `${name} ${since}`)).toEqual([
    "constructor 1.10",
    "null 1.10",
    "on 1.10",
    "true 010",
  ]);
  expect(contract.agents.get("constructor").announces).toEqual([
    "constructor",
    "null",
    "on",
    "true",
  ]);
});

test("aliases that multiply are refused", () => {
  const levels = Array.from(
    { length: 20 },
    (_, i) => `a${i + 1}: &a${i + 1} [${Array(9).fill(`*a${i}`)}]`,
  );
  expect(errorOf(yaml(["format: 1", "a0: &a0 x", ...levels].join("\n")))).toContain(
    "past a million values",
  );
});
