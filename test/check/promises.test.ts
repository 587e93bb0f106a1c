// Holds the check to its two promises, with `evaluate` on every small message as the judge.
import fc from "fast-check";
import { expect, test } from "vitest";
import { diff, evaluate } from "../../src/api/index.js";
import { rootName, rootsOf } from "../../src/contract/reach.js";
import { spell } from "../../src/contract/spelling.js";
import { findingsBetween, released } from "../support/projects.js";
import {
  dice,
  randomEdit,
  randomModel,
  randomRetype,
  resolves,
  smallMessages,
  specOf,
} from "../support/random-projects.js";

const RUNS = Number(process.env.CAPWORD_RUNS ?? 500);
const SEED = Number(process.env.CAPWORD_SEED ?? 1);

function* verdicts(before, after, budget) {
  for (const root of rootsOf(after)) {
    for (const [message] of smallMessages(after, root.type, budget)) {
      const [was, is] = [before, after].map((contract) =>
        evaluate(contract, rootName(root), message),
      );
      yield { root: rootName(root), message, was, is };
    }
  }
}

/** The promises' exceptions, worked out from the two contracts without the check's help. */
function exceptions(before, after, isMerge) {
  const words = [...after.words.values()];
  const added = words.filter((word) => !before.words.has(word.name));
  const spelled = (contract, entries) => entries.map((entry) => spell(contract, entry.use));
  const text = (entries) => JSON.stringify(entries.map((entry) => [entry.use, entry.with]));
  const edited = words.filter(({ name, covers, retired }) => {
    const was = before.words.get(name);
    return was?.provisional && !retired && text(was.covers) !== text(covers);
  });
  const isPattern = (entry) => "text" in entry.use;
  const free = [...edited, ...added.filter((word) => word.tightens || word.covers.some(isPattern))];
  const frozen = [...before.words.values()].filter(
    (word) => !edited.some(({ name }) => name === word.name),
  );
  const old = new Set(before.harmless.map((entry) => text([entry])));
  return {
    added: added.map((word) => word.name),
    retired: words.filter((word) => word.retired).map((word) => word.name),
    freeWords: free.map((word) => word.name),
    freeUses: free.flatMap((word) => spelled(after, word.covers)),
    hasEdits: edited.length > 0,
    keptClosed: frozen.flatMap((word) => spelled(before, word.covers)),
    harmlessChanged: after.harmless.some((entry) => isMerge || !old.has(text([entry]))),
  };
}

function goesDark({ was, is }, { retired, freeWords, freeUses, hasEdits }) {
  if (was.uncovered.length > 0 || was.needs.some((word) => retired.includes(word))) return false;
  const bound = (needs) => needs.filter((word) => !freeWords.includes(word)).join();
  return (
    bound(was.needs) !== bound(is.needs) ||
    (!hasEdits && is.uncovered.some((use) => !freeUses.includes(use)))
  );
}

function grows({ was, is }, { added, hasEdits, keptClosed, harmlessChanged }) {
  if (
    was.uncovered.length === 0 ||
    is.uncovered.length > 0 ||
    is.needs.some((word) => added.includes(word))
  )
    return false;
  const isAddition = (use) => /#|= \d/.test(use);
  if (hasEdits) return !harmlessChanged && was.uncovered.some(isAddition);
  return !harmlessChanged || was.uncovered.some((use) => keptClosed.includes(use));
}

test("when the check passes both promises hold, and when it says that one is broken, it is", () => {
  const seen = { passed: 0, passedWithNewVerdicts: 0, alarms: 0 };
  const hold = (from, to, isMerge, story) => {
    const [before, after] = [released(from), to.contract];
    const allowed = exceptions(before, after, isMerge);
    if (!findingsBetween(from, to).some((finding) => finding.severity === "error")) {
      const all = [...verdicts(before, after, 4)];
      expect(
        all.find((each) => goesDark(each, allowed)),
        `goes dark: ${story}`,
      ).toBeUndefined();
      expect(
        all.find((each) => grows(each, allowed)),
        `grows: ${story}`,
      ).toBeUndefined();
      seen.passed++;
      if (
        all.some(
          ({ was, is }) =>
            `${was.needs}${was.uncovered.length}` !== `${is.needs}${is.uncovered.length}`,
        )
      )
        seen.passedWithNewVerdicts++;
    }
    for (const change of diff(before, after)) {
      const shows = {
        "word-needed": ({ was, is }) =>
          was.uncovered.length === 0 && is.needs.includes(change.word),
        closed: ({ was, is }) =>
          was.uncovered.length === 0 && is.uncovered.includes(spell(after, change.entry.use)),
        opened: ({ was, is }) => was.uncovered.length > 0 && is.uncovered.length === 0,
      }[change.kind];
      if (!shows) continue;
      const isReal = [4, 7].some((budget) => {
        for (const each of verdicts(before, after, budget)) if (shows(each)) return true;
        return false;
      });
      expect(isReal, `false alarm, ${change.kind}: ${story}`).toBe(true);
      seen.alarms++;
    }
  };
  fc.assert(
    fc.property(fc.gen(), (gen) => {
      const d = dice(gen);
      const model = randomModel(d);
      const { next, names } = randomEdit(d, model);
      const [from, to] = [resolves(model), resolves(next)];
      fc.pre(from !== undefined && to !== undefined);
      const story = (a, b) =>
        `${names}\n${JSON.stringify(specOf(a))}\n${JSON.stringify(specOf(b))}`;
      hold(from, to, false, story(model, next));
      hold(to, from, names.includes("split"), story(next, model));
    }),
    { seed: SEED, numRuns: RUNS, endOnFailure: true },
  );
  expect(seen.passed).toBeGreaterThan(RUNS / 4);
  expect(seen.passedWithNewVerdicts).toBeGreaterThan(RUNS / 10);
  expect(seen.alarms).toBeGreaterThan(RUNS / 10);
});

test("after a change of type that passes, each message still needs the released words that it did", () => {
  const seen = { passed: 0, failed: 0 };
  const runs = Math.ceil(RUNS / 4);
  fc.assert(
    fc.property(fc.gen(), (gen) => {
      const d = dice(gen);
      const model = randomModel(d);
      const next = randomRetype(d, model);
      const [from, to] = [resolves(model), resolves(next)];
      fc.pre(from !== undefined && to !== undefined);
      const fails = findingsBetween(from, to).some(({ severity }) => severity === "error");
      seen[fails ? "failed" : "passed"]++;
      if (fails) return;
      const before = released(from);
      // The messages are the released protocol's, so the contracts change places.
      const loses = ({ was: now, is: then }) =>
        then.needs.some((word) => !before.words.get(word).provisional && !now.needs.includes(word));
      expect(
        [...verdicts(to.contract, before, 3)].find(loses),
        JSON.stringify([specOf(model), specOf(next)]),
      ).toBeUndefined();
    }),
    { seed: SEED, numRuns: runs, endOnFailure: true },
  );
  expect(Math.min(seen.passed, seen.failed)).toBeGreaterThan(runs / 10);
});
