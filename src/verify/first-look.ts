// Sends each probe once, and keeps only what needs a second look or a mention.
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../base/collections.js";
import type { Contract } from "../contract/contract.js";
import type { Project } from "../contract/project.js";
import { isCrash, type Turn } from "./adapter.js";
import { isFailure, showAnswer, showProbe } from "./answers.js";
import { type Build, type Run, withLogs } from "./builds.js";
import type { Casualty } from "./crashes.js";
import type { Grown } from "./probes.js";
import type { ProbeCounts, SharedFailure } from "./results.js";
import { bySize, type Each } from "./smallest.js";
import { SCREENING, type Trials } from "./trials.js";

interface FirstLook extends Pick<ProbeCounts, "failedInBoth" | "failures"> {
  /** The two builds answered them differently. */
  suspects: Grown[];
  casualties: Casualty[];
}

interface Failure {
  probe: Grown;
  baseline: string;
  build: string;
}

/** One build gets this many before the other does, since `--jobs 1` keeps only one process alive. */
const BATCH = 250;
const MAX_SHARED_FAILURES = 20;

/** Only the new build is sent those that are `alone`. */
export async function firstLook(
  { project: { contract }, build, each }: { project: Project; build: Build; each: Each },
  trials: Trials,
  { probes, alone }: Record<"probes" | "alone", Grown[]>,
): Promise<FirstLook> {
  const suspects: Grown[] = [];
  const casualties: Casualty[] = [];
  const failures: Failure[] = [];
  let failedInBoth = 0;
  let unanswered: { probe: Grown; run: Run } | undefined;
  let hasAnswered = false;
  for (let done = 0; done < probes.length; done += BATCH) {
    const batch = probes.slice(done, done + BATCH);
    const label = `Probes, batch ${done / BATCH + 1} of ${Math.ceil(probes.length / BATCH)}`;
    await each(`${label}, the baseline`, batch, (probe) =>
      trials.first("baseline", probe, SCREENING),
    );
    await each(`${label}, the new build`, batch, async (probe) => {
      const old = await trials.first("baseline", probe, SCREENING);
      const run = await trials.first("build", probe, SCREENING);
      const show = ({ answer }: Turn): string =>
        showAnswer(contract, probe, { answer, reports: [], effects: [] });
      if (!isCrash(old.answer)) hasAnswered = true;
      else if (probe === probes[0]) unanswered = { probe, run: old };
      if (isFailure(old.answer) && isFailure(run.answer)) {
        failedInBoth++;
        // A crash is told elsewhere, with its smallest message and its logs.
        if (!isCrash(run.answer)) failures.push({ probe, baseline: show(old), build: show(run) });
      }
      if (isCrash(run.answer))
        casualties.push({ probe, run, old: isCrash(old.answer) ? old : undefined });
      if (isCrash(run.answer) || isIdentical(old, run)) trials.forget(probe);
      else suspects.push(probe);
    });
  }
  if (unanswered && !hasAnswered) {
    const { probe, run } = unanswered;
    throw withLogs(
      `--baseline: the adapter answered no probe, so nothing was compared. Sent ${showProbe(contract, probe)}, it ${showAnswer(contract, probe, run)}.`,
      run.logs,
    );
  }
  await each("Probes of new words", alone, async (probe) => {
    const run = await build.send(probe);
    if (isCrash(run.answer)) casualties.push({ probe, run });
  });
  return {
    suspects,
    casualties,
    failedInBoth,
    failures: byAnswer(contract, failures),
  };
}

function isIdentical(...turns: [Turn, Turn]): boolean {
  const [a, b] = turns.map(({ answer, reports, effects }) => [
    answer.kind === "reply" ? answer.bytes : answer.kind,
    reports,
    effects,
  ]);
  return isDeepStrictEqual(a, b);
}

/** The commonest first, each with its smallest message. "No guest 7" and "No guest 9" are one. */
function byAnswer(contract: Contract, failures: Failure[]): SharedFailure[] {
  const order = bySize(contract);
  const groups = groupBy(
    failures.toSorted((a, b) => order(a.probe, b.probe)),
    ({ baseline, build }) => `${baseline} ${build}`.replace(/\d+/g, ""),
  );
  return [...groups.values()]
    .sort((a, b) => b.length - a.length)
    .slice(0, MAX_SHARED_FAILURES)
    .map((group) => {
      const { probe, ...answers } = group[0] as Failure;
      return { sent: showProbe(contract, probe), ...answers, count: group.length };
    });
}
