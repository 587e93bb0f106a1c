// What counts as a difference between the runs of two builds.
import type { Contract } from "../contract/contract.js";
import type { Project } from "../contract/project.js";
import { childOf, fieldOf } from "../contract/types.js";
import { type Answer, isCrash } from "./adapter.js";
import type { Run } from "./builds.js";
import { clipped } from "./lines.js";
import type { OldRelease } from "./old-release.js";
import { isNumbers, isSummarised, isSummary, type Parts } from "./parts.js";
import type { Step } from "./replies.js";
import type { Hello, NotCompared } from "./results.js";

export const SIDES = ["baseline", "build"] as const;
export type Side = (typeof SIDES)[number];

/** A run is taken apart when that is first needed, since most are the same byte for byte. */
export type Sample = Run & { parts(): Parts };
export type Trial = Record<Side, Sample[]>;

export interface Difference {
  /** Empty where the two answer in different ways, as with a reply and an error. */
  shape: string;
  text?: string;
}

export interface Judge {
  differences(trial: Trial): Difference[];
  /** Takes note of a run of the baseline, since it has every field that it ever sends. */
  hear(run: Run, read: () => Parts): void;
  notCompared(): NotCompared;
}

const MAX_UNREAD_BYTES = 4_000_000;

export function openJudge(
  { contract, verify }: Project,
  hellos: Hello[],
  release: OldRelease,
): Judge {
  const stepKey = ({ type, field }: Step): string => `${type} ${field}`;
  const ignored = new Set(
    [...(verify?.ignore ?? []), ...announcing(contract, hellos)].map(stepKey),
  );
  const varying = new Set<string>();
  const neverSent = new Map<string, Step>();

  // The baseline's runs are read only once something differs, or they take up too much room.
  const sent = new Set<string>();
  const unread: (() => Parts)[] = [];
  let unreadBytes = 0;
  const sentByBaseline = (): Set<string> => {
    for (const read of unread.splice(0))
      for (const { steps } of read().values()) for (const step of steps) sent.add(stepKey(step));
    unreadBytes = 0;
    return sent;
  };
  const isNew = (step: Step): boolean => !sentByBaseline().has(stepKey(step)) && !release.has(step);
  /** Whether a lock has the field's message, and not the field. */
  const isAdded = ({ type, field }: Step): boolean => {
    const lacks = (field: number): boolean => release.lacks({ kind: "field", type, field });
    return lacks(field) && ![...(contract.messages.get(type)?.fields.keys() ?? [])].every(lacks);
  };

  const differences = (trial: Trial): Difference[] => {
    if (outcomesDiffer(trial)) return [{ shape: "" }];
    const alike = comparable(trial);
    const [old, next] = [alike.baseline.map(partsIn), alike.build.map(partsIn)];
    const all = new Map([...old, ...next].flatMap((parts) => [...parts]));
    const found = [...all.values()].flatMap(({ path, shape, steps }) => {
      const values = (runs: Parts[]): (string | undefined)[] => [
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
      if (isSteady || isOnlyIn(was, is) || isOnlyIn(is, was))
        return [{ path, shape, was: was[0], is: is[0] }];
      if (!isSummarised({ path, shape }, [...was, ...is])) varying.add(shape);
      return [];
    });
    // A message that only one has stands for its fields, and single values for their summaries.
    const lone = new Set(found.flatMap(({ path, was, is }) => (was && is ? [] : [path])));
    const single = found.filter(
      ({ path }) =>
        !isSummary({ path }) &&
        ![...path.matchAll(/[.[]/g)].some(({ index }) => lone.has(path.slice(0, index))),
    );
    const pooled = found.filter(({ path }) => path.startsWith("every "));
    const plainest = [single, pooled].find((some) => some.length > 0) ?? found;
    return plainest.map(({ path, shape, was, is }) => ({
      shape,
      text: `${clipped(path)}: ${clipped(was ?? "unset")} (the new build: ${clipped(is ?? "unset")})`,
    }));
  };

  return {
    differences,
    hear({ answer, reports, effects }, read) {
      unread.push(read);
      for (const each of [...reports, ...effects]) unreadBytes += each.length;
      if (answer.kind === "reply") unreadBytes += answer.bytes.length;
      if (unreadBytes > MAX_UNREAD_BYTES) sentByBaseline();
    },
    notCompared: () => ({
      varying: [...varying].sort(),
      neverSent: [...neverSent].flatMap(([shape, step]) => (isNew(step) ? [shape] : [])).sort(),
    }),
  };
}

/**
 * The fields that announce words. A message or a map says more than that, so it is still compared
 * where the builds agree on its word.
 */
function announcing(contract: Contract, hellos: Hello[]): Step[] {
  return [...contract.words.values()].flatMap(({ name, announced }) => {
    if (!announced) return [];
    const field = fieldOf(contract, announced);
    const saysMore = field.label === "map" || childOf(field) !== undefined;
    const isAgreed = new Set(hellos.map(({ words }) => words.includes(name))).size === 1;
    return saysMore && isAgreed ? [] : announced;
  });
}

function partsIn(sample: Sample): Parts {
  return sample.parts();
}

/**
 * Whether one build always sets a field, to an id or a time, and the other never does. A number does
 * not count, since its zero is unset: a slower build would seem to differ in the time that it took.
 */
function isOnlyIn(values: (string | undefined)[], others: (string | undefined)[]): boolean {
  return (
    others.every((value) => value === undefined) &&
    values.every((value) => value !== undefined) &&
    values.some((value) => !isNumbers(value))
  );
}

const BEST_FIRST: Answer["kind"][] = ["reply", "done", "error"];

/** The runs that ended alike. Where a build fails now and then, only its replies say what it does. */
export function comparable(trial: Trial): Trial {
  const endings = BEST_FIRST.map((kind) => {
    const isSo = ({ answer }: Sample): boolean => answer.kind === kind;
    return { baseline: trial.baseline.filter(isSo), build: trial.build.filter(isSo) };
  });
  const shared = endings.find((runs) => SIDES.every((side) => runs[side].length > 0));
  return shared ?? { baseline: [], build: [] };
}

/** It does not count when a crash has become an error, and a new crash has a finding of its own. */
function outcomesDiffer(trial: Trial): boolean {
  const kinds = trial.build.flatMap(({ answer }) => (isCrash(answer) ? [] : answer.kind));
  if (kinds.length === 0 || comparable(trial).build.length > 0) return false;
  const wasCrash = trial.baseline.every(({ answer }) => isCrash(answer));
  return !wasCrash || (kinds.length === trial.build.length && !kinds.includes("error"));
}
