// Random histories in real repositories, with an oracle that shares no code with the comparison.
// Where `check` is green, no release's agent is sent what it would misread, unless a reviewer was
// shown an exception that says so. A team that keeps to the manual is never red.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as library from "../../src/index.js";
import { play, reduced, scripts } from "../support/histories/play.js";

/** Histories for each team and each way of releasing. A whole one takes a few seconds. */
const RUNS = Number(process.env.CAPWORD_RUNS ?? 1);
const SEED = Number(process.env.CAPWORD_SEED ?? 1);
/** A plain run plays only the start of each history, to keep the suite quick. */
const STEPS = process.env.CAPWORD_RUNS ? Number.POSITIVE_INFINITY : 7;

describe.each([
  ["tags", true],
  ["history", false],
])("released by %s", (_, byTags) => {
  test.for([
    ["one line", "stays green, but for a forced widening"],
    ["many lines", "stays green"],
    ["reckless", "is green only where no agent misreads"],
  ])("%s: %s", { timeout: 300_000 * RUNS }, async ([team]) => {
    const seed = SEED * 2 + Number(byTags);
    for (const steps of fc.sample(scripts(team), { seed, numRuns: RUNS })) {
      const script = { library, team, byTags, steps: steps.slice(0, STEPS) };
      const outcome = await play(script);
      if (outcome.fault) expect.fail(await reduced(script, outcome));
      expect(outcome.green).toBeGreaterThan(0);
    }
  });
});

describe("the oracle", () => {
  const steps = [{ name: "mishap", rolls: [] }];
  const against = (ref) => ({
    generate: library.generate,
    check: (options) => library.check({ ...options, against: ref }),
  });

  test("catches a check that compares with the last commit alone", async () => {
    const { fault } = await play({ library: against("HEAD"), team: "one line", steps });
    expect(fault).toMatch(/^misread: .* ignores the field for this command; yet check is green/);
  });

  test("catches a check that refuses what the manual allows", async () => {
    const findings = [{ rule: "widened", severity: "error", message: "No." }];
    const refusing = { generate: library.generate, check: async () => ({ ok: false, findings }) };
    const { fault } = await play({ library: refusing, team: "one line", steps });
    expect(fault).toMatch(/^false alarm: check/);
  });
});
