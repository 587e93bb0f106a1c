// Whether two builds answer one message differently, and not by chance.
//
// A difference counts only while each build gives the same value in every run. The builds take turns,
// so one of them runs between two runs of the other: a clock, however coarse, then either reads the
// same for both or moves within one.

import { ensure } from "../base/collections.js";
import type { Project } from "../contract/project.js";
import type { Build } from "./builds.js";
import {
  comparable,
  type Difference,
  openJudge,
  type Sample,
  SIDES,
  type Side,
  type Trial,
} from "./differences.js";
import { type Probe, probeKey } from "./messages.js";
import type { OldRelease } from "./old-release.js";
import { type Parts, partsOf } from "./parts.js";
import type { NotCompared } from "./results.js";

/** How hard to look at a message. */
export interface Look {
  rounds: number;
  /** Whether each run has a process of its own, so that nothing is left from an earlier one. */
  isFresh: boolean;
}

/** Enough to pass over a clock or an id. */
export const SCREENING: Look = { rounds: 2, isFresh: false };
/** Enough to be worth making smaller. */
export const SECOND_LOOK: Look = { rounds: 4, isFresh: false };
/** A fair coin gets through this many rounds once in eight million messages. */
export const PROOF: Look = { rounds: 12, isFresh: true };
/** A hang costs a whole time-out each round. */
const ROUNDS_WITH_HANG = 2;

export interface Trials {
  /** Sends it to that build, unless it has been. */
  first(side: Side, probe: Probe, look: Look): Promise<Sample>;
  /** The runs so far. */
  of(probe: Probe, look: Look): Trial;
  /** What still differs after that many runs of each build. It stops as soon as nothing does. */
  settle(probe: Probe, look: Look): Promise<Difference[]>;
  /** Frees a trial that needs no second look. */
  forget(probe: Probe): void;
  notCompared(): NotCompared;
}

export function openTrials(
  project: Project,
  builds: Record<Side, Build>,
  release: OldRelease,
): Trials {
  const hellos = [builds.baseline, builds.build];
  const judge = openJudge(project, hellos, release);
  const [quick, fresh] = [new Map<string, Trial>(), new Map<string, Trial>()];
  const of: Trials["of"] = (probe, { isFresh }) =>
    ensure(isFresh ? fresh : quick, probeKey(probe), () => ({ baseline: [], build: [] }));

  const sample = async (side: Side, probe: Probe, look: Look): Promise<Sample> => {
    const run = await builds[side].send(probe, look.isFresh);
    const read = (): Parts => partsOf(project.contract, probe.reply, run, hellos);
    if (side === "baseline") judge.hear(run, read);
    let parts: Parts | undefined;
    const taken = { ...run, parts: () => (parts ??= read()) };
    of(probe, look)[side].push(taken);
    return taken;
  };
  const first: Trials["first"] = async (side, probe, look) =>
    of(probe, look)[side][0] ?? sample(side, probe, look);

  return {
    first,
    of,
    async settle(probe, look) {
      await Promise.all(SIDES.map((side) => first(side, probe, look)));
      const trial = of(probe, look);
      for (;;) {
        const found = judge.differences(trial);
        const hangs = trial.baseline.every(({ answer }) => answer.kind === "hang");
        const wanted = hangs ? ROUNDS_WITH_HANG : look.rounds;
        const counted = found[0]?.shape === "" ? trial : comparable(trial);
        if (found.length === 0 || SIDES.every((side) => counted[side].length >= wanted))
          return found;
        if (trial.build.length >= 3 * PROOF.rounds) return [];
        const side = trial.baseline.length > trial.build.length ? "build" : "baseline";
        await sample(side, probe, look);
      }
    },
    forget(probe) {
      for (const trials of [quick, fresh]) trials.delete(probeKey(probe));
    },
    notCompared: judge.notCompared,
  };
}
