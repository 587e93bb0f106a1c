// Random histories in real repositories, with an oracle that shares no code with the comparison.
// Where `check` is green, no release's agent is sent what it would misread, unless a reviewer was
// shown an exception that says so. A team that keeps to the manual is never red.
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import * as library from "../../src/api/index.js";
import { play, reduced } from "../support/histories/play.js";
import { OPENINGS, scripts } from "../support/histories/scripts.js";

/** Histories for each team and each way of releasing. */
const RUNS = Number(process.env.CAPWORD_RUNS ?? 2);
const SEED = Number(process.env.CAPWORD_SEED ?? 0);
const IS_PLAIN = !process.env.CAPWORD_RUNS && !process.env.CAPWORD_SEED;
/** A plain run plays shorter histories, to keep the suite quick. */
const STEPS = IS_PLAIN ? 10 : 20;
const timeout = 100_000 * RUNS;

/** Plays a script that must show no fault. */
async function played(script) {
  const outcome = await play({ library, ...script });
  if (outcome.fault) expect.fail(await reduced({ library, ...script }, outcome));
  return outcome;
}

describe.each([
  ["tags", 17, ["v*"]],
  ["a branch", 141, [undefined, "main", { branch: "main", history: true }]],
])("released by %s", (_, firstSeed, spellings) => {
  const logs = [];

  test.for([
    ["one line", "stays green, but for a forced widening"],
    ["many lines", "stays green"],
    ["reckless", "is green only where no agent misreads"],
  ])("%s: %s", { timeout }, async ([team]) => {
    const seed = SEED * 1000 + firstSeed;
    for (const [run, steps] of fc.sample(scripts(team, STEPS), { seed, numRuns: RUNS }).entries()) {
      const released = spellings[(run + team.length) % spellings.length];
      const { log, verdicts } = await played({ team, released, steps });
      expect(verdicts).toHaveLength(STEPS);
      logs.push(...log);
    }
  });

  // If a change to the weights or the edits fails this, choose another `firstSeed`.
  if (!IS_PLAIN) return;
  test("those histories had each kind of step", () => {
    const kinds = [
      "Options.m",
      "the lock is behind the registry",
      "the lock is damaged",
      "--single-branch",
      "--no-tags",
      "backport",
      "Hello.bits",
      "Hello.values",
      "Hello.level",
      ": merge",
      ": widen",
    ];
    expect(kinds.filter((kind) => !logs.some((line) => line.includes(kind)))).toEqual([]);
  });
});

test.for(Object.keys(OPENINGS))("%s, and the team goes on", { timeout }, async (name) => {
  const { team, steps, ends, logs = [] } = OPENINGS[name];
  const sampling = { seed: SEED * 100 + name.length, numRuns: Math.ceil(RUNS / 2) };
  for (const sequel of fc.sample(scripts(team, IS_PLAIN ? 1 : 10), sampling)) {
    const { log, verdicts } = await played({ team, released: "v*", steps: [...steps, ...sequel] });
    expect(log).toEqual(expect.arrayContaining(logs));
    expect(verdicts[steps.length - 1]).toBe(ends);
  }
});

describe("the oracle", () => {
  const script = { team: "one line", steps: [{ name: "mishap" }] };
  const against = (ref) => ({
    generate: library.generate,
    check: (options) => library.check({ ...options, against: ref }),
  });

  test("catches a check that compares with the last commit alone", async () => {
    const { fault } = await play({ library: against("HEAD"), ...script });
    expect(fault).toMatch(/^misread: .* ignores the field for this command; yet check is green/);
  });

  test("catches a check that refuses what the manual allows", async () => {
    const findings = [{ rule: "widened", severity: "error", message: "No." }];
    const refusing = { generate: library.generate, check: async () => ({ ok: false, findings }) };
    const { fault } = await play({ library: refusing, ...script });
    expect(fault).toMatch(/^false alarm: check/);
  });
});
