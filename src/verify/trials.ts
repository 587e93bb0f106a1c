// Whether two builds answer one message differently, and not by chance.
//
// A difference counts only while each build gives the same value in every run. The builds take turns,
// so one of them runs between two runs of the other: a clock, however coarse, then either reads the
// same for both or moves within one.

import { ensure } from "../base/collections.js";
import type { Project } from "../contract/project.js";
import type { Build, Run } from "./builds.js";
import { clipped } from "./lines.js";
import { type Probe, probeKey } from "./messages.js";
import type { OldRelease } from "./old-release.js";
import { type Part, partsOf, type Step } from "./replies.js";
import type { NotCompared } from "./results.js";
import { flow } from "./show.js";

/** Enough to pass over a clock or an id. */
export const SCREENING = 2;
/** A fair coin gets through this many rounds once in eight million messages. */
export const PROOF = 12;
/** A hang costs a whole time-out each round. */
const ROUNDS_WITH_HANG = 2;

const MAX_UNREAD_BYTES = 4_000_000;

const SIDES = ["baseline", "build"] as const;
type Side = (typeof SIDES)[number];

/** A reply is taken apart when that is first needed, since most are the same byte for byte. */
export type Sample = Run & { parts?(): Map<string, Part> };
export type Trial = Record<Side, Sample[]>;

export interface Difference {
  /** Empty where only one build replies. */
  shape: string;
  text?: string;
}

export interface Trials {
  /** Sends it to each build once, unless it has been. */
  first(probe: Probe): Promise<Trial>;
  /** What still differs after this many runs of each build. It stops as soon as nothing does. */
  settle(probe: Probe, rounds: number): Promise<Difference[]>;
  /** Frees a trial that needs no second look. */
  forget(probe: Probe): void;
  notCompared(): NotCompared;
}

export function openTrials(
  { contract, verify }: Project,
  builds: Record<Side, Build>,
  release: OldRelease,
): Trials {
  const stepKey = ({ type, field }: Step): string => `${type} ${field}`;
  const ignored = new Set(verify?.ignore.map(stepKey));
  const varying = new Set<string>();
  const neverSent = new Map<string, Step>();
  const trials = new Map<string, Promise<Trial>>();

  // The baseline's replies are read only once something differs, or they take up too much room.
  const sent = new Set<string>();
  const unread: (() => Map<string, Part>)[] = [];
  let unreadBytes = 0;
  const sentByBaseline = (): Set<string> => {
    for (const read of unread.splice(0))
      for (const { steps } of read().values()) for (const step of steps) sent.add(stepKey(step));
    unreadBytes = 0;
    return sent;
  };

  const sample = async (side: Side, probe: Probe): Promise<Sample> => {
    const run = await builds[side].send(probe);
    const { answer } = run;
    if (answer.kind !== "reply") return run;
    const read = (): Map<string, Part> => partsOf(contract, probe.reply, answer.bytes);
    if (side === "baseline") {
      unread.push(read);
      unreadBytes += answer.bytes.length;
      if (unreadBytes > MAX_UNREAD_BYTES) sentByBaseline();
    }
    let parts: Map<string, Part> | undefined;
    return { ...run, parts: () => (parts ??= read()) };
  };
  const first: Trials["first"] = (probe) =>
    ensure(trials, probeKey(probe), async () => {
      const [old, next] = await Promise.all([sample("baseline", probe), sample("build", probe)]);
      return { baseline: [old], build: [next] };
    });
  const isNew = (step: Step): boolean => !sentByBaseline().has(stepKey(step)) && !release.has(step);
  /** Whether a lock has the field's message, and not the field. */
  const isAdded = ({ type, field }: Step): boolean => {
    const lacks = (field: number): boolean => release.lacks({ kind: "field", type, field });
    return lacks(field) && ![...(contract.messages.get(type)?.fields.keys() ?? [])].every(lacks);
  };

  const differences = (trial: Trial): Difference[] => {
    if (outcomesDiffer(trial)) return [{ shape: "" }];
    const [old, next] = [repliesOf(trial.baseline), repliesOf(trial.build)];
    if (old.length === 0 || next.length === 0) return [];
    const all = new Map([...old, ...next].flatMap((parts) => [...parts]));
    const found = [...all.values()].flatMap(({ path, shape, steps }) => {
      const values = (runs: Map<string, Part>[]): (string | undefined)[] => [
        ...new Set(runs.map((parts) => parts.get(path)?.value)),
      ];
      const [was, is] = [values(old), values(next)];
      const isSteady = was.length === 1 && is.length === 1;
      if ((isSteady && was[0] === is[0]) || steps.some((step) => ignored.has(stepKey(step))))
        return [];
      const unknown = steps.findIndex(isNew);
      if (unknown >= 0) {
        const step = steps[unknown] as Step;
        if (!isAdded(step) && unknown === steps.length - 1) neverSent.set(shape, step);
        return [];
      }
      if (!isSteady && (isOnlyIn(was, is) || isOnlyIn(is, was)))
        return [{ path, shape, was: was[0], is: is[0] }];
      if (!isSteady) varying.add(shape);
      const isVersion =
        was[0] === flow(builds.baseline.version) && is[0] === flow(builds.build.version);
      return isSteady && !isVersion ? [{ path, shape, was: was[0], is: is[0] }] : [];
    });
    // A message that only one has stands for its fields, and single values for their pool.
    const lone = new Set(found.flatMap(({ path, was, is }) => (was && is ? [] : [path])));
    const single = found.filter(
      ({ path }) =>
        !path.startsWith("every ") &&
        ![...path.matchAll(/[.[]/g)].some(({ index }) => lone.has(path.slice(0, index))),
    );
    return (single.length > 0 ? single : found).map(({ path, shape, was, is }) => ({
      shape,
      text: `${path}: ${clipped(was ?? "unset")} (the new build: ${clipped(is ?? "unset")})`,
    }));
  };

  return {
    first,
    async settle(probe, rounds) {
      const trial = await first(probe);
      for (;;) {
        const found = differences(trial);
        const hangs = SIDES.some((side) =>
          trial[side].every(({ answer }) => answer.kind === "hang"),
        );
        const wanted = hangs ? Math.min(rounds, ROUNDS_WITH_HANG) : rounds;
        // Where a build fails now and then, only its replies say anything about their fields.
        const count = (side: Side): number =>
          found[0]?.shape === "" ? trial[side].length : repliesOf(trial[side]).length;
        if (found.length === 0 || SIDES.every((side) => count(side) >= wanted)) return found;
        if (trial.build.length >= 3 * PROOF) return [];
        const side = trial.baseline.length > trial.build.length ? "build" : "baseline";
        trial[side].push(await sample(side, probe));
      }
    },
    forget: (probe) => trials.delete(probeKey(probe)),
    notCompared: () => ({
      varying: [...varying].sort(),
      neverSent: [...neverSent].flatMap(([shape, step]) => (isNew(step) ? [shape] : [])).sort(),
    }),
  };
}

/**
 * Whether one build always sets a field, to an id or a time, and the other never does. A number does
 * not count, since its zero is unset: a slower build would seem to differ in the time that it took.
 */
function isOnlyIn(values: (string | undefined)[], others: (string | undefined)[]): boolean {
  return (
    others.every((value) => value === undefined) &&
    values.every((value) => value !== undefined) &&
    values.some((value) => !/^["\d., -]+$/.test(value))
  );
}

function repliesOf(samples: Sample[]): Map<string, Part>[] {
  return samples.flatMap(({ parts }) => (parts ? [parts()] : []));
}

/** The wording of errors does not count, nor does it when a crash has become an error. */
function outcomesDiffer({ baseline, build }: Trial): boolean {
  const outcome = ({ answer: { kind } }: Sample): string => (kind === "hang" ? "crash" : kind);
  const [was, is] = [new Set(baseline.map(outcome)), new Set(build.map(outcome))];
  if ([...was].some((each) => is.has(each))) return false;
  return was.has("reply") || is.has("reply") || !is.has("error");
}
