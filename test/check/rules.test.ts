import { describe, expect, test } from "vitest";
import { CONTRACT_RULES } from "../../src/check/rules/index.js";
import { findingsBetween, loadFiles, project } from "../support/projects.js";
import { laidOut, SCENARIOS } from "./scenarios.js";

const brief = ({ rule, word, use }) => [rule, word, use].filter(Boolean).join(" ");

describe.each(Object.entries(SCENARIOS))("%s", (_, scenarios) => {
  test.each(scenarios)("$name", ({ before, after, finds }) => {
    const files = laidOut({ ...before, ...after });
    const sides = [loadFiles(laidOut(before)), loadFiles(files)];
    const findings = findingsBetween(...sides);
    const place = ({ file, line }) =>
      `${file}:${line} | ${files[file].split("\n")[line - 1].trim()}`;
    expect(findings.map((finding) => [brief(finding), place(finding)])).toEqual(finds);
    for (const finding of findings) {
      expect(`${finding.message} ${finding.fix}`).not.toMatch(/undefined|\[object/);
    }
    for (const side of sides) {
      expect(findingsBetween(side, side).filter(({ rule }) => rule !== "undecided")).toEqual([]);
    }
  });
});

test("every rule that needs no files and no git has a scenario that it finds, and a near miss", () => {
  for (const { id } of CONTRACT_RULES.filter(
    (rule) => !["collision", "literal-star", "refused-flag", "unenforced"].includes(rule.id),
  )) {
    const hits = SCENARIOS[id].map(({ finds }) =>
      finds.some(([finding]) => finding.startsWith(id)),
    );
    expect(new Set(hits), id).toEqual(new Set([true, false]));
  }
});

test("silent faults come before loud ones, and errors before notes", () => {
  const before = project({ proto: "message Cmd { oneof o { int32 a = 1; } }" });
  const after = project({
    proto: "message Cmd { oneof o { int32 b = 1;\nint32 arm = 2; }\nint32 field = 3; }",
  });
  expect(
    findingsBetween(before, after).map(({ use, line, message }) => [
      use,
      line,
      message.split("\n")[1]?.split(":")[0],
    ]),
  ).toEqual([
    ["t.Cmd.field", 3, "Silent"],
    ["t.Cmd.arm", 2, "Loud"],
    ["t.Cmd.b", 1, undefined],
  ]);
});

test("a first adoption takes provisional words and harmless entries, but no unqualified flag", () => {
  const proto = "message Cmd { bool f = 1; oneof o { int32 a = 2; int32 b = 3; } }";
  const adopt = (spec) => findingsBetween(undefined, project({ proto, ...spec })).map(brief);
  expect(
    adopt({ words: { p: { covers: ["Cmd.a"], provisional: true } }, harmless: ["Cmd.b"] }),
  ).toEqual([]);
  expect(adopt({ words: { f: ["Cmd.f"] } })).toEqual(["unqualified f t.Cmd.f"]);
});

test("the note on a dropped root names the words that lose their hold", () => {
  const proto = "message Cmd {} message Other { int32 a = 1; }";
  const before = project({
    proto,
    protocol: { sends: ["Cmd", "Other"] },
    words: { w: ["Other.a"] },
  });
  expect(findingsBetween(before, project({ proto, words: { w: [] } }))).toMatchObject([
    {
      severity: "note",
      message:
        "t.Other has left the protocol, and is no longer watched, nor is what w covered there.",
    },
  ]);
});
