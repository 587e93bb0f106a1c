import { InputError } from "../base/problems.js";
import type { Project } from "../contract/project.js";
import { brokenWords, withoutBroken } from "./broken.js";
import type { Build } from "./builds.js";
import { byCause } from "./causes.js";
import { findCrashes } from "./crashes.js";
import { type Case, isTelling } from "./examples.js";
import { firstLook } from "./first-look.js";
import { type Probe, probeOf, stagesOf } from "./messages.js";
import { observe } from "./observations.js";
import type { OldRelease } from "./old-release.js";
import { growProbes } from "./probes.js";
import type { Attempt, BaselineResult, BrokenWord, Crash, Divergence } from "./results.js";
import { baselineScreen, gateScreen, type Screen } from "./screens.js";
import { type Each, findSmallest } from "./smallest.js";
import { openTrials, PROOF, type Trials } from "./trials.js";

export interface TwoBuilds {
  project: Project;
  build: Build;
  baseline: Build;
  release: OldRelease;
  cases: Case[];
  /** The words that the new build is held to. */
  words: Set<string>;
  /** Those that it announces, and is not held to. */
  broken: BrokenWord[];
  /** Failed examples that are an error already. One of a broken word may be only a note. */
  failed: Attempt[];
  limit: number;
  each: Each;
}

/** The most of `--probes` that goes to messages which only the new build may be sent. */
const SHARE_ALONE = 1 / 4;

export async function compareBuilds(
  comparison: TwoBuilds,
): Promise<{ result: BaselineResult; divergences: Divergence[]; crashes: Crash[] }> {
  const { project, baseline, build, release, cases, words, failed, limit, each } = comparison;
  const { contract } = project;
  const trials = openTrials(project, { baseline, build }, release);
  const broken = brokenWords(contract, baseline);
  const trusted = withoutBroken(baseline.words, broken);
  const shared = new Set([...trusted].filter((word) => words.has(word)));
  const screens = {
    build: gateScreen(contract, words),
    baseline: baselineScreen(contract, shared, release),
  };
  const examples = cases.map(({ probe }) => probe);
  const alone = growProbes(contract, examples, screens.build, limit)
    .probes.filter(screens.baseline)
    .slice(0, limit * SHARE_ALONE);
  const { probes, leftOut } = growProbes(
    contract,
    examples,
    screens.baseline,
    limit - alone.length,
  );

  const seen = await firstLook(comparison, trials, { probes, alone });
  const lacked = cases.filter(
    ({ word, needs }) =>
      word !== undefined && !trusted.has(word) && needs.every((need) => words.has(need)),
  );
  const observations = await observe(contract, lacked, trials, each);
  const crashed = await findCrashes(
    { contract, build, baseline, screens, each },
    seen.casualties,
    failed.filter(({ failure }) => failure === "crash").map(({ reached }) => reached),
  );
  const diverged = await findSmallest(
    {
      contract,
      each,
      subject: "differences",
      screen: screens.baseline,
      shows: async (probe, look) => (await trials.settle(probe, look)).length > 0,
      witness: async (probe) => ({
        probe,
        differences: await trials.settle(probe, PROOF),
        trial: trials.of(probe, PROOF),
      }),
      forget: trials.forget,
    },
    seen.suspects,
    await accountedFor(comparison, trials, shared, screens.baseline),
  );
  const hasFault =
    failed.length > 0 ||
    diverged.witnesses.length > 0 ||
    crashed.crashes.some(({ isOld }) => !isOld);
  const [commonest] = seen.failures;
  if (commonest && seen.failedInBoth === probes.length && !hasFault)
    throw new InputError(
      `Every probe failed in both builds, so no reply was compared. Sent ${commonest.sent}, the baseline ${commonest.baseline}. Add an example that both builds pass under "verify", with ids that your test double has.`,
    );
  return {
    divergences: byCause(contract, diverged.witnesses),
    crashes: crashed.crashes,
    result: {
      version: baseline.version,
      words: baseline.words,
      lock: release.label,
      ...(broken.length > 0 && { broken }),
      observations,
      probes: {
        ran: probes.length,
        alone: alone.length,
        failedInBoth: seen.failedInBoth,
        failures: seen.failures,
        unrepeated: crashed.unrepeated,
        leftOut: { ...leftOut, unexamined: diverged.unexamined + crashed.unexamined },
      },
      notCompared: trials.notCompared(),
    },
  };
}

/** The examples whose differences have a known cause. */
async function accountedFor(
  { project: { contract }, cases, words, broken, failed }: TwoBuilds,
  trials: Trials,
  shared: Set<string>,
  screen: Screen,
): Promise<Probe[]> {
  const accounted = failed.map(({ reached }) => reached).filter((probe) => !screen(probe));
  // The gate lets through the example of a word that covers nothing, and that word is the cause.
  const announced = new Set([...words, ...broken.map(({ word }) => word)]);
  for (const { word, example } of cases) {
    if (word === undefined || !announced.has(word) || shared.has(word)) continue;
    const promised = stagesOf(example).filter((stage) => stage === example || isTelling(stage));
    for (const probe of promised.map((stage) => probeOf(contract, stage)))
      if (!screen(probe) && (await trials.settle(probe, PROOF)).length > 0) accounted.push(probe);
  }
  return accounted;
}
