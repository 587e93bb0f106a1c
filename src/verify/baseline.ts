// Holds a build against an older one: what the old one does with words that it lacks, and where the
// two answer differently under the same words.

import { compareText, derived, groupBy } from "../base/collections.js";
import { entriesByUse } from "../contract/contract.js";
import type { Project } from "../contract/project.js";
import { evaluateExample } from "../contract/semantics/examples.js";
import { useKey } from "../contract/uses.js";
import { brokenWords, withoutBroken } from "./broken.js";
import type { Build } from "./builds.js";
import { byCause, type Witness } from "./causes.js";
import { type Case, judgeRun } from "./examples.js";
import {
  namedUses,
  type Probe,
  probeKey,
  rootUse,
  type SetSlot,
  settingsOf,
  traitsOf,
  usesAt,
} from "./messages.js";
import type { OldRelease } from "./old-release.js";
import { type Grown, growProbes, type Screen } from "./probes.js";
import type { BaselineResult, BrokenWord, Divergence, Observation } from "./results.js";
import { openTrials, PROOF, type Sample, SCREENING, type Trial, type Trials } from "./trials.js";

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
  /** Examples that the new build fails. They have their finding already. */
  failed: Probe[];
  limit: number;
  /** Runs `work` on each item, a few at a time, with progress. */
  each<T, R>(label: string, items: T[], work: (item: T) => Promise<R>): Promise<R[]>;
}

/** After this many messages that each show something else, the rest are only counted. */
const MAX_WITNESSES = 30;
/** Messages that get their second look together, before what they show is used to skip others. */
const BATCH = 16;

export async function compareBuilds(
  comparison: TwoBuilds,
): Promise<{ result: BaselineResult; divergences: Divergence[] }> {
  const { project, baseline, build, release, cases, words, each } = comparison;
  const { contract } = project;
  const trials = openTrials(project, { baseline, build }, release);
  const broken = brokenWords(contract, baseline);
  const trusted = withoutBroken(baseline.words, broken);
  const shared = new Set([...trusted].filter((word) => words.has(word)));
  const screen = screenFor(comparison, shared);
  const examples = cases.map(({ probe }) => probe);
  const { probes, leftOut } = growProbes(contract, examples, screen, comparison.limit);

  let failedInBoth = 0;
  const suspects = await each("Probes", probes, async (probe) => {
    const trial = await trials.first(probe);
    if (!trial.baseline[0]?.parts && !trial.build[0]?.parts) failedInBoth++;
    if (!isIdentical(trial)) return [probe];
    trials.forget(probe);
    return [];
  });
  const observations = await observe(comparison, trials, trusted);
  // The gate lets through the example of a word that covers nothing, and that word is the cause.
  const accounted = comparison.failed.filter((probe) => !screen(probe));
  const announced = new Set([...words, ...comparison.broken.map(({ word }) => word)]);
  for (const { word, probe } of cases) {
    if (word === undefined || !announced.has(word) || shared.has(word) || screen(probe)) continue;
    if ((await trials.settle(probe, PROOF)).length > 0) accounted.push(probe);
  }
  const found = await examine(comparison, trials, screen, suspects.flat(), accounted);
  const { witnesses, unexamined } = found;
  return {
    divergences: byCause(contract, witnesses),
    result: {
      version: baseline.version,
      words: baseline.words,
      lock: release.label,
      ...(broken.length > 0 && { broken }),
      observations,
      probes: { ran: probes.length, failedInBoth, leftOut: { ...leftOut, unexamined } },
      notCompared: trials.notCompared(),
    },
  };
}

function isIdentical({ baseline: [old], build: [next] }: Trial): boolean {
  const [a, b] = [old?.answer, next?.answer];
  if (a?.kind === "reply" && b?.kind === "reply") return Buffer.compare(a.bytes, b.bytes) === 0;
  return a?.kind === b?.kind;
}

function isSubset(part: Set<string>, whole: Set<string>): boolean {
  return [...part].every((each) => whole.has(each));
}

function screenFor({ project, release }: TwoBuilds, shared: Set<string>): Screen {
  const { contract } = project;
  const isLacked = (slot: SetSlot): boolean => usesAt(slot).some(release.lacks);
  // The gate has passed it, so what is named is either harmless or under a word that the baseline has.
  const isExcused = (slot: SetSlot | undefined): boolean =>
    slot !== undefined &&
    ((isLacked(slot) && namedUses(contract, slot).length > 0) ||
      isExcused(slot.parent as SetSlot | undefined));
  const verdict = derived((probe: Probe): { cause: ReturnType<Screen> } => {
    const { needs, uncovered } = evaluateExample(contract, probe);
    if (uncovered.length > 0 || !needs.every((word) => shared.has(word)))
      return { cause: "refused" };
    const isUnknown = release.lacks(probe.root)
      ? needs.length === 0 && !entriesByUse(contract).has(useKey(rootUse(probe)))
      : settingsOf(contract, probe).some((slot) => isLacked(slot) && !isExcused(slot));
    return { cause: isUnknown ? "unknownToBaseline" : undefined };
  });
  return (probe) => verdict(probe).cause;
}

/** What the baseline does with the examples of the words that it is not `trusted` with. */
async function observe(
  { project, cases, words, each }: TwoBuilds,
  trials: Trials,
  trusted: Set<string>,
): Promise<Observation[]> {
  const lacked = cases.filter(
    ({ word, needs }) =>
      word !== undefined && !trusted.has(word) && needs.every((need) => words.has(need)),
  );
  // Two words may have the same example, and one trial takes one run at a time.
  const groups = [...groupBy(lacked, ({ probe }) => probeKey(probe)).values()];
  const observed = await each("The baseline", groups, async (same) => {
    const found: Observation[] = [];
    for (const one of same) {
      const trial = await trials.first(one.probe);
      const attempt = judgeRun(project.contract, one, trial.baseline[0] as Sample);
      // Where `expect` says little, the new build's reply shows what is right.
      const differences = attempt.passes
        ? (await trials.settle(one.probe, PROOF)).flatMap(({ text }) => text ?? [])
        : attempt.differences;
      const isRight = attempt.passes && differences.length === 0;
      const outcome = isRight ? "right" : attempt.isReply ? "wrong" : "loud";
      const { word = "", sent, answer } = attempt;
      found.push({ word, outcome, sent, answer, differences });
    }
    return found;
  });
  return observed.flat();
}

/** Looks again at the messages whose first answers differed, smallest first. `accounted` have a known cause. */
async function examine(
  { project: { contract }, each }: TwoBuilds,
  trials: Trials,
  screen: Screen,
  suspects: Grown[],
  accounted: Probe[],
): Promise<{ witnesses: Witness[]; unexamined: number }> {
  const traits = derived((probe: Probe) => traitsOf(contract, probe));
  const bySize = (a: Probe, b: Probe): number =>
    traits(a).size - traits(b).size || compareText(probeKey(a), probeKey(b));
  const explained = accounted.map(traits);
  const isOpen = (probe: Probe): boolean =>
    !explained.some((each) => isSubset(each, traits(probe)));
  const differs = async (probe: Probe, rounds: number): Promise<boolean> =>
    (await trials.settle(probe, rounds)).length > 0;

  /** Arms stay, so that the message is still the same command. */
  const shrink = async (probe: Grown, rounds: number): Promise<Grown> => {
    for (const { field, put } of settingsOf(contract, probe)) {
      if (field.oneof || field.label === "required") continue;
      const smaller = { ...probe, send: put() };
      if (!screen(smaller) && (await differs(smaller, rounds))) return shrink(smaller, rounds);
    }
    return probe;
  };

  const witnesses: Witness[] = [];
  let queue = suspects.toSorted(bySize).filter(isOpen);
  while (queue.length > 0 && witnesses.length < MAX_WITNESSES) {
    const batch = queue.splice(0, BATCH);
    const label = `Running ${queue.length + batch.length} differences again`;
    const stand = await each(label, batch, (probe) => differs(probe, SCREENING));
    for (const [index, suspect] of batch.entries()) {
      if (!stand[index] || !isOpen(suspect) || !(await differs(suspect, 2 * SCREENING))) continue;
      let probe = await shrink(suspect, SCREENING);
      if (!(await differs(probe, PROOF))) {
        if (!(await differs(suspect, PROOF))) continue;
        probe = await shrink(suspect, PROOF);
      }
      explained.push(traits(probe));
      if (accounted.some((example) => isSubset(traits(probe), traits(example)))) continue;
      const differences = await trials.settle(probe, PROOF);
      witnesses.push({ probe, differences, trial: await trials.first(probe) });
    }
    for (const probe of batch) trials.forget(probe);
    queue = queue.filter(isOpen);
  }
  return {
    witnesses: witnesses.sort((a, b) => bySize(a.probe, b.probe)),
    unexamined: queue.length,
  };
}
