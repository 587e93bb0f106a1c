// The two promises, for globs, numbers, bits, counts, `Any`, masks and conditions.
import fc from "fast-check";
import { expect, test } from "vitest";
import { diff, evaluate } from "../../src/api/index.js";
import { spell } from "../../src/contract/spelling.js";
import { findingsBetween, released } from "../support/projects.js";
import {
  editForms,
  loadForms,
  messagesOfForms,
  randomForms,
  specOfForms,
} from "../support/random-forms.js";
import { dice } from "../support/random-projects.js";

const RUNS = Number(process.env.CAPWORD_RUNS ?? 120);

test("when the check passes both promises hold, and when it says that one is broken, it is", () => {
  const seen = { passed: 0, withNewVerdicts: 0, alarms: 0 };
  fc.assert(
    fc.property(fc.gen(), (gen) => {
      const d = dice(gen);
      const model = randomForms(d);
      const next = editForms(d, model);
      const [from, to] = [loadForms(model), loadForms(next)];
      fc.pre(from !== undefined && to !== undefined);
      const [before, after] = [released(from), to.contract];
      const story = [model, next].map((each) => JSON.stringify(specOfForms(each))).join("\n");
      const verdicts = messagesOfForms(model).map((message) => ({
        message,
        was: evaluate(before, "t.Cmd", message),
        is: evaluate(after, "t.Cmd", message),
      }));
      const changes = diff(before, after);

      if (!findingsBetween(from, to).some(({ severity }) => severity === "error")) {
        // Each of these is an exception that the reviewer is shown.
        const isNewPattern = changes.some(
          ({ kind, newPattern }) =>
            (kind === "word-needed" && newPattern) || kind === "list-closes",
        );
        const isDeclared = !model.holds && next.holds && model.fields.includes("any");
        const isHarmless = changes.some(({ kind }) => kind === "harmless-changed");
        const keptClosed = [...before.words.values()].flatMap(({ covers }) =>
          covers.filter(({ when }) => !when).map(({ use }) => spell(before, use)),
        );
        for (const { message, was, is } of verdicts) {
          const old = (needs) => needs.filter((word) => word !== "fresh" || !isNewPattern);
          const goesDark =
            was.uncovered.length === 0 &&
            (`${was.needs}` !== `${old(is.needs)}` ||
              (is.uncovered.length > 0 && !isNewPattern && !isDeclared));
          const grows =
            was.uncovered.length > 0 &&
            is.uncovered.length === 0 &&
            !is.needs.includes("fresh") &&
            (!isHarmless || was.uncovered.some((use) => keptClosed.includes(use)));
          if (goesDark || grows) expect({ message, was, is }, story).toBeUndefined();
        }
        seen.passed++;
        if (verdicts.some(({ was, is }) => JSON.stringify(was) !== JSON.stringify(is)))
          seen.withNewVerdicts++;
      }
      // Two elements cannot show what three conditions on one list can, and the wire allows a key twice.
      if (model.fields.some((name) => ["m", "r", "mask"].includes(name))) return;
      for (const change of changes) {
        const shows = {
          "word-needed": ({ was, is }) =>
            was.uncovered.length === 0 && is.needs.includes(change.word),
          closed: ({ was, is }) => was.uncovered.length === 0 && is.uncovered.length > 0,
          opened: ({ was, is }) => was.uncovered.length > 0 && is.uncovered.length === 0,
        }[change.kind];
        if (!shows) continue;
        expect(verdicts.some(shows), `false alarm, ${change.kind}: ${story}`).toBe(true);
        seen.alarms++;
      }
    }),
    { seed: Number(process.env.CAPWORD_SEED ?? 1), numRuns: RUNS, endOnFailure: true },
  );
  expect(seen.passed).toBeGreaterThan(RUNS / 4);
  expect(seen.withNewVerdicts).toBeGreaterThan(RUNS / 30);
  expect(seen.alarms).toBeGreaterThan(RUNS / 30);
});
