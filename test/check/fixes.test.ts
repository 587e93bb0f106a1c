// Applies the edits of each error, and then of any that is left, until the check is green.
import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { applyFix, diff, judge, load } from "../../src/api/index.js";
import { yamlLines } from "../../src/check/report/fix.js";
import { errorOf, filesOf, loadFiles, project, released } from "../support/projects.js";
import { laidOut, SCENARIOS } from "./scenarios.js";

const errorsOf = (lock, next) =>
  judge(diff(lock, next.contract), next).filter(({ severity }) => severity === "error");

/** The project once the fix is applied, with a person's words for each placeholder. */
function follow(next, fix) {
  for (const [path, text] of applyFix(fix, next))
    writeFileSync(path, text.replaceAll("…", "A real reason."));
  return load("capabilities.yaml", { cwd: next.paths.cwd });
}

/** Only a person knows the `since` of a word that has none. */
const dated = ({ word }) => ({
  edits: [["words", word, "since"], ["oldest"]].map((path) => ({ kind: "set", path, value: "1" })),
});

const FORMS = {
  proto: `message Cmd { int64 n = 1; string s = 2; bool ro = 3; } enum Kind { NONE = 0; VM = 1; }
    message Hello { int32 level = 1; Kind kind = 2; }`,
  protocol: { sends: ["Cmd"], receives: ["Hello"] },
};
const when = (...conditions) => ({ use: "Cmd.s", when: conditions });
const by = (announced) => ({ covers: [], announced });

// biome-ignore format: a name, the released words, and the next ones
const EDITS = [
  ["a bound is lowered", { w: ["Cmd.n > 100"] }, { w: ["Cmd.n > 50"] }],
  ["a bound is raised", { w: ["Cmd.n > 100"] }, { w: ["Cmd.n > 200"] }],
  ["a range is split with a gap", { w: ["Cmd.n > 100"] }, { w: ["Cmd.n = 101", "Cmd.n > 102"] }],
  ["a glob is changed", { w: ['Cmd.s ~ "*.gz"'] }, { w: ['Cmd.s ~ "*.zst"'] }],
  ["a condition is added", { w: ["Cmd.s"] }, { w: [when("ro")] }],
  ["a condition is dropped", { w: [when("ro")] }, { w: ["Cmd.s"] }],
  ["a condition is changed", { w: [when("ro")] }, { w: [when("n > 1")] }],
  ["a released value announces a word", {}, { w: by("Hello.kind = VM") }],
  ["a released version announces a word", { v: by("Hello.level > 1") }, { v: by("Hello.level > 1"), w: by("Hello.level > 1") }],
  ["an announcement is changed", { w: by("Hello.level > 1") }, { w: by("Hello.level > 2") }],
].map(([name, was, words]) => ({ name, before: { ...FORMS, words: was }, after: { words } }));

const cases = [...Object.values(SCENARIOS).flat(), ...EDITS].flatMap(({ name, before, after }) => {
  const [lock, files] = [released(project(before)), laidOut({ ...before, ...after })];
  return errorsOf(lock, loadFiles(files)).map((finding) => ({ name, files, lock, finding }));
});
const withEdits = ({ fixes }) => fixes.filter(({ edits }) => edits.length > 0);
const hasEdits = ({ finding }) => withEdits(finding).length > 0;
const ways = cases.flatMap((each) => withEdits(each.finding).map((fix) => ({ ...each, fix })));

test.each(ways)("$finding.rule: $name: $fix.title", ({ files, lock, finding, fix }) => {
  let next = loadFiles(files);
  const followed = [];
  for (let error = finding; error; [error] = errorsOf(lock, next)) {
    expect(followed, "an error outlived its fix").not.toContain(error.message);
    followed.push(error.message);
    next = follow(next, error === finding ? fix : (withEdits(error).at(-1) ?? dated(error)));
  }
  expect(followed.length).toBeLessThanOrEqual(4);
});

test("a fix has no edits only where a person has to undo a change to the protos", () => {
  const titles = cases
    .filter((each) => !hasEdits(each))
    .map(({ finding }) => finding.fixes[0].title);
  expect(
    titles.filter((title) => !/^Undo that|^Put it back|Keep the two types apart/.test(title)),
  ).toEqual([]);
});

test("a title names what its edits add to, and no other way out", () => {
  for (const { title, edits } of ways.map(({ fix }) => fix)) {
    expect(title).not.toMatch(/^(Undo|Restore)|\bor (add|cover|write|decline)|\. Or /);
    for (const key of ["harmless", "reworded", "tightens", "retired", "announces", "declines"])
      if (edits.some(({ path }) => path?.at(-1) === key))
        expect(title).toMatch(new RegExp(key.replace("retired", "retire"), "i"));
  }
});

test("a word that gets its name back takes every agent's mention along", () => {
  const spec = (word) => ({
    proto: "message Cmd { bool x = 1; }",
    words: { [word]: { means: "Forces.", covers: ["Cmd.x"] }, other: [] },
    agents: {
      a: { announces: ["other", word] },
      b: { announces: ["other"], conditional: { [word]: "On Linux." } },
      c: { announces: ["other"], declines: { [word]: "Never." } },
    },
  });
  const [before, next] = [project(spec("force")), project(spec("forced"))];
  const [error] = errorsOf(released(before), next);
  expect(error.fix).toBe('Call it force again. To rename only its constants, set "constant".');
  expect(follow(next, error.fixes[0]).registryText).toBe(before.registryText);
});

test("only reserving a number is safe", () => {
  const fixes = cases.flatMap(({ finding }) => finding.fixes);
  const reserves = ({ edits }) => edits.length === 1 && edits[0].kind === "reserve";
  expect(fixes.filter(({ safe }) => safe)).toEqual(fixes.filter(reserves));
  expect(fixes.some(({ safe }) => safe)).toBe(true);
});

test.each([
  "1e3",
  "null",
  "a: b",
  "a #b",
  "it's",
  'A.b = "it\'s"',
  "a,b",
  "[a]",
  "* a",
  "a\nb",
  "é",
  " a",
  "",
])("the YAML to paste reads back as %j", (text) => {
  const value = { [text]: [{ use: text, when: [text] }, text] };
  expect(parse(yamlLines(value).join("\n"))).toEqual(value);
});

test("the rules that judge a single edit are all here", () => {
  expect([...new Set(cases.map(({ finding }) => finding.rule))].sort()).toEqual([
    "narrowed",
    "redefined",
    "removed",
    "revived",
    "tightened",
    "undecided",
    "undeclared",
    "unguarded",
    "unqualified",
    "widened",
    "wire-changed",
  ]);
});

test("both ways to write a star are green", () => {
  const errors = (use) => errorsOf(undefined, project({ ...FORMS, words: { w: [use] } }));
  const [glob, star] = ['Cmd.s ~ "*.zst"', 'Cmd.s = "\\u002a.zst"'];
  expect(errors('Cmd.s = "*.zst"')[0].fix).toBe(
    `For a glob, write ${glob}. For a real star, write ${star}.`,
  );
  expect([errors(glob), errors(star)]).toEqual([[], []]);
});

test("growth in place of a released entry puts that entry back", () => {
  const { finding } = cases.find(({ name }) => name === "a bound is lowered");
  expect(finding.fixes).toEqual([
    {
      title: "Take it out of w (put back Cmd.n > 100).",
      edits: finding.fixes[1].edits.slice(0, 2),
      safe: false,
    },
    {
      title: "Take it out of w (put back Cmd.n > 100) and add a word that has tightens.",
      edits: [
        { kind: "add", path: ["words", "w", "covers"], value: ["Cmd.n > 100"] },
        { kind: "remove", path: ["words", "w", "covers", 0] },
        {
          kind: "set",
          path: ["words", "w.n-50"],
          value: { means: "…", why: "…", covers: ["Cmd.n > 50"], tightens: "…" },
        },
      ],
      safe: false,
    },
  ]);
});

test("a fix for what agents send edits the registry under reverse", () => {
  const spec = (fields) => ({
    proto: `message Cmd {} message Event { ${fields} }`,
    reverse: { sends: ["Event"] },
  });
  const lock = released(project(spec(""))).reverse;
  const next = project(spec("bool late = 1;"));
  const [error] = errorsOf(lock, next.reverse);
  expect(error.fix).toMatch(/^Add a word \(.*every platform may drop it\), under reverse:\n/);
  expect(error.fixes.at(-1).edits).toMatchObject([{ path: ["reverse", "words", "event.late"] }]);
  expect(errorsOf(lock, follow(next, error.fixes.at(-1)).reverse)).toEqual([]);
});

test.each(["…", "...", "TODO", "todo", "TODO: say why", "<TBD>"])(
  "a fix that still says %s cannot land",
  (text) => {
    const proto = "message Cmd { bool x = 1; }";
    expect(errorOf(filesOf({ proto, words: { w: { covers: [], means: text } } }))).toContain(
      "placeholder",
    );
    expect(errorOf(filesOf({ proto, harmless: [{ use: "Cmd.x", why: text }] }))).toContain(
      "placeholder",
    );
  },
);
