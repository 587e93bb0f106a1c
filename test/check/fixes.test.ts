// Follows the advice of each error, and then of any that is left, until the check is green.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { diff } from "../../src/check/compare/diff.js";
import { judge } from "../../src/check/rules/judge.js";
import { errorOf, filesOf, project, released } from "../support/projects.js";
import { SCENARIOS } from "./scenarios.js";

const keysOf = (word) => (Array.isArray(word) ? { covers: word } : word);

function follow(before, after, { rule, word, use, what, advice, yaml }) {
  const spec = structuredClone({ words: {}, harmless: [], ...after });
  const patch = (keys, name = word) => {
    spec.words[name] = { ...keysOf(spec.words[name]), ...keys };
  };
  if (!yaml) {
    const [, reserved, type] = /^Add `(reserved .*;)` to (?:t\.)?(\w+)/.exec(advice) ?? [];
    const [, name, number] =
      /\.(\w+) (?:moved|takes).* (?:Give it|free number,) (\d+)/.exec(`${what} ${advice}`) ?? [];
    const [, renamed] = /is now called (.*)\.$/.exec(what) ?? [];
    const [, owner, kept] = /(\w+)\.\w+ takes the reserved number (\d+)/.exec(what) ?? [];
    if (kept) spec.proto = spec.proto.replace(`${owner} {`, `$& reserved ${kept};`);
    if (reserved) spec.proto = spec.proto.replace(RegExp(`${type} {[^}]*`), `$& ${reserved}`);
    else if (number) spec.proto = spec.proto.replace(RegExp(`(\\b${name} = )\\d+`), `$1${number}`);
    else if (renamed) {
      spec.words[word] = spec.words[renamed];
      delete spec.words[renamed];
    } else if (advice.startsWith('Delete "provisional"'))
      patch({ provisional: undefined, tightens: "The fleet already announces it." });
    else if (/^Undo that|^Put it back|Keep the two types apart/.test(advice)) return before;
    else throw new Error(`No way to follow: ${advice}`);
    return spec;
  }
  const pasted = parse(yaml.join("\n").replaceAll("…", "A real reason."));
  if (advice.startsWith(`Take it out of ${word}`)) {
    const { covers } = keysOf(before.words[word]);
    const isLeft = (entry) => !use.endsWith(entry) || advice.includes("put back");
    patch({ covers: covers.filter(isLeft) });
  }
  if (advice.startsWith("Take it out of this harmless")) {
    const [, limit] = /write "(with: .*)"/.exec(advice) ?? [];
    spec.harmless.pop();
    if (limit) spec.harmless.push({ use, ...parse(limit) });
  }
  if (advice.includes("move its covers to harmless"))
    spec.harmless.push(...keysOf(before.words[word]).covers);
  const [, movedTo] = /^Leave it out of (\S+),/.exec(advice) ?? [];
  if (movedTo) patch({ covers: [] }, movedTo);
  if (rule === "undecided") Object.assign(spec.agents.sim, pasted);
  else if (rule === "unqualified") patch({ covers: pasted });
  else if (rule === "narrowed") patch({ covers: [...keysOf(spec.words[word]).covers, ...pasted] });
  else if (Array.isArray(pasted)) spec.harmless.push(...pasted);
  else if (Object.values(pasted)[0].means) Object.assign(spec.words, pasted);
  else patch(pasted, /say so in (\S+):$/.exec(advice)?.[1]);
  return spec;
}

function errorsBetween(lock, spec) {
  const next = project(spec);
  return judge(diff(lock, next.contract), next).filter(({ severity }) => severity === "error");
}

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

const cases = [...Object.values(SCENARIOS).flat(), ...EDITS].flatMap(
  ({ name, before, after: changes }) => {
    const [lock, after] = [released(project(before)), { ...before, ...changes }];
    const errors = errorsBetween(lock, after);
    return errors.map((finding) => ({ name, before, after, lock, errors, finding }));
  },
);

test.each(cases)("$finding.rule: $name", ({ before, after, lock, errors, finding }) => {
  let spec = follow(before, after, finding);
  let left = errorsBetween(lock, spec);
  // Each fix must leave fewer errors than there were.
  for (let count = errors.length; left.length > 0; left = errorsBetween(lock, spec)) {
    expect(left.length, left.map(({ what }) => what).join("\n")).toBeLessThan(count);
    count = left.length;
    spec = follow(before, spec, left[0]);
  }
  expect(left).toEqual([]);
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
    "unqualified",
    "widened",
    "wire-changed",
  ]);
});

test("both ways to write a star are green", () => {
  const covering = (use) => ({ ...FORMS, words: { w: [use] } });
  const [{ advice }] = errorsBetween(undefined, covering('Cmd.s = "*.zst"'));
  const [, ...uses] = /write (.*)\. For a real star, write (.*)\.$/.exec(advice);
  expect(uses.map((use) => errorsBetween(undefined, covering(use)))).toEqual([[], []]);
});

test("growth in place of a released entry says what to put back", () => {
  const { finding } = cases.find(({ name }) => name === "a bound is lowered");
  expect(finding.advice).toBe(
    "Take it out of w (put back Cmd.n > 100): it is sent today with no word. If it must be refused even so, add a word:",
  );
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
