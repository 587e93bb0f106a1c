// Pastes each fix that offers YAML where its advice says, and looks for the finding again.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { diff } from "../../src/compare/diff.js";
import { judge } from "../../src/rules/judge.js";
import { errorOf, filesOf, findingsBetween, project, released } from "../support/projects.js";
import { SCENARIOS } from "./scenarios.js";

const keysOf = (word) => (Array.isArray(word) ? { covers: word } : word);

function paste(before, after, { rule, word, use, advice, yaml }) {
  const pasted = parse(yaml.join("\n").replaceAll("…", "A real reason."));
  const spec = structuredClone({ words: {}, harmless: [], ...after });
  const patch = (keys) => {
    spec.words[word] = { ...keysOf(spec.words[word]), ...keys };
  };
  if (advice.startsWith(`Take it out of ${word}`)) {
    const { covers, ...keys } = keysOf(before.words[word]);
    spec.words[word] = { ...keys, covers: covers.filter((entry) => !use.endsWith(entry)) };
  }
  if (advice.startsWith("Take it out of this harmless")) spec.harmless.pop();
  if (rule === "undecided") Object.assign(spec.agents.sim, pasted);
  else if (rule === "unqualified") patch({ covers: pasted });
  else if (rule === "narrowed") patch({ covers: [...keysOf(spec.words[word]).covers, ...pasted] });
  else if (Array.isArray(pasted)) spec.harmless.push(...pasted);
  else if (Object.values(pasted)[0].means) Object.assign(spec.words, pasted);
  else patch(pasted);
  return spec;
}

const cases = Object.values(SCENARIOS)
  .flat()
  .flatMap(({ name, before, after: changes }) => {
    const after = { ...before, ...changes };
    const next = project(after);
    return judge(diff(released(project(before)), next.contract), next)
      .filter(({ yaml }) => yaml)
      .map((finding) => ({ name, before, after, finding }));
  });

test.each(cases)("$finding.rule: $name", ({ before, after, finding }) => {
  const remaining = findingsBetween(project(before), project(paste(before, after, finding)));
  const isSame = ({ rule, use, word }) =>
    rule === finding.rule && use === finding.use && word === finding.word;
  expect(remaining.filter(isSame)).toEqual([]);
  expect(remaining.filter(({ rule }) => rule === "unqualified")).toEqual([]);
});

test("the rules that offer YAML are all here", () => {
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
