import { expect, test } from "vitest";
import { annotation } from "../../src/check/report/github.js";
import { codeQuality } from "../../src/check/report/gitlab.js";
import { formatFinding } from "../../src/check/report/text.js";
import { proseOnly } from "../../src/contract/fixes.js";
import { loadFiles } from "../support/projects.js";

const { sources, contract } = loadFiles({
  "capabilities.yaml": `format: 1
protocol: { sends: [Cmd], calls: [Api] }
words:
  w: # a comment
    means: It does. # a comment
    why: >
      It did not.

    covers:
      - use: Cmd.on
        with: any # a comment
      - "Cmd.kind = VM"
`,
  "t.proto": `syntax = "proto3";
message Cmd { /* é */ bool on = 1; // a comment
  Kind kind = 2
    [deprecated = true];
}
enum Kind { NONE = 0; VM = 1; }
service Api { rpc Run(Cmd) returns (Cmd) {} }
`,
});
const [flag, value] = contract.words.get("w").covers;

test.each([
  ["a key with a mapping under it", sources.registry("words", "w"), "4:3-4:4"],
  ["a key that is absent", sources.registry("words", "w", "since"), "4:3-4:4"],
  ["a key with text", sources.registry("words", "w", "means"), "5:5-5:20"],
  ["a key with block text", sources.registry("words", "w", "why"), "6:5-7:18"],
  ["a key with a list on its line", sources.registry("protocol", "sends"), "2:13-2:25"],
  ["an entry of two lines", sources.entry(flag), "10:9-11:18"],
  ["a quoted entry", sources.entry(value), "12:9-12:24"],
  ["a message", sources.declaration("Cmd"), "2:1-2:12"],
  ["a field", sources.declaration("Cmd.on"), "2:23-2:35"],
  ["a field of two lines", sources.declaration("Cmd.kind"), "3:3-4:25"],
  ["an enum value", sources.declaration("Kind.VM"), "6:23-6:30"],
  ["a method", sources.declaration("Api.Run"), "7:15-7:41"],
])("the span of %s", (_, { line, column, endLine, endColumn }, span) => {
  expect(`${line}:${column}-${endLine}:${endColumn}`).toBe(span);
});

test.each([
  {
    span: { column: 6, endLine: 12, endColumn: 9 },
    marks: ["     |     ^^^"],
    github: "line=12,endLine=12,col=6,endColumn=9",
    gitlab: { positions: { begin: { line: 12, column: 6 }, end: { line: 12, column: 9 } } },
  },
  {
    span: { column: 6, endLine: 13, endColumn: 3 },
    marks: ["     |     ^^^^^^^^^", "  13 | one two three", "     | ^"],
    github: "line=12,endLine=13",
    gitlab: { positions: { begin: { line: 12, column: 6 }, end: { line: 13, column: 3 } } },
  },
  { span: {}, marks: [], github: "line=12", gitlab: { lines: { begin: 12 } } },
])("each report shows $github", ({ span, marks, github, gitlab }) => {
  const finding = {
    rule: "r",
    severity: "error",
    file: "a",
    line: 12,
    ...span,
    what: "W.",
    ...proseOnly("F."),
  };
  const display = { colour: false, sourceLine: () => "\tone\ttwo three" };
  expect(formatFinding(finding, display).split("\n")).toEqual([
    "error[r] a:12",
    "  12 | one two three",
    ...marks,
    "  W.",
    "  F.",
  ]);
  expect(annotation(finding, "a")).toBe(`::error file=a,${github},title=capword r::W.%0AF.`);
  expect(JSON.parse(codeQuality([finding], String, String))[0].location).toEqual({
    path: "a",
    ...gitlab,
  });
});

/** The excerpt of a span that starts on line 9, which is the first of `lines`. */
function excerptOf(lines, span) {
  const finding = { rule: "r", severity: "error", file: "a", line: 9, what: "W.", ...span };
  const display = { colour: false, sourceLine: (_, line) => lines[line - 9] };
  return formatFinding({ ...finding, ...proseOnly("F.") }, display)
    .split("\n")
    .slice(1, -2);
}

test("a short span shows each line, and a long one its first", () => {
  const lines = ["    - use: A.b", "      with: [c] # d", "e", "f", "g"];
  expect(excerptOf(lines, { column: 7, endLine: 10, endColumn: 16 })).toEqual([
    "   9 | - use: A.b",
    "     |   ^^^^^^^^",
    "  10 |   with: [c] # d",
    "     |   ^^^^^^^^^",
  ]);
  expect(excerptOf(lines, { column: 7, endLine: 13, endColumn: 2 })).toEqual([
    "  9 | - use: A.b",
    "    |   ^^^^^^^^",
  ]);
});

test.each([
  ["日本語😀", 8],
  ["e\u0301", 1],
])("the marks take %s as %i columns wide", (text, width) => {
  const span = { column: text.length + 2, endLine: 9, endColumn: 2 * text.length + 2 };
  expect(excerptOf([`${text} ${text};`], span)[1]).toBe(
    `    | ${" ".repeat(width)} ${"^".repeat(width)}`,
  );
});
