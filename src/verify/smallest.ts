// From many messages that seem to show a fault, finds the smallest for each thing that does show it.
import { compareText, derived } from "../base/collections.js";
import type { Contract } from "../contract/contract.js";
import { isClearable, type Probe, probeKey, settingsOf, traitsOf } from "./messages.js";
import type { Grown } from "./probes.js";
import type { Screen } from "./screens.js";
import { type Look, PROOF, SCREENING, SECOND_LOOK } from "./trials.js";

/** Runs `work` on each item, a few at a time, with progress. */
export type Each = <T, R>(label: string, items: T[], work: (item: T) => Promise<R>) => Promise<R[]>;

export interface Search<Witness> {
  contract: Contract;
  each: Each;
  /** For the progress line: "differences". */
  subject: string;
  screen: Screen;
  shows(probe: Probe, look: Look): Promise<boolean>;
  /** Writes down what a message showed, under `PROOF`. */
  witness(probe: Grown): Promise<Witness>;
  /** It is told of a message that has had its last look. */
  forget?(probe: Probe): void;
}

/** After this many messages that each show something else, the rest are only counted. */
const MAX_WITNESSES = 30;
/** Messages that get their second look together, before what they show is used to skip others. */
const BATCH = 16;

/** What a sequence asks for at each step. Its first steps ask for less than the whole. */
const sequenceTraits = derived((contract: Contract) =>
  derived((probe: Probe) => {
    const steps = [...(probe.earlier ?? []), probe];
    return new Set(
      steps.flatMap((step, index) => [...traitsOf(contract, step)].map((use) => `${index} ${use}`)),
    );
  }),
);

export function bySize(contract: Contract): (a: Probe, b: Probe) => number {
  const traits = sequenceTraits(contract);
  return (a, b) => traits(a).size - traits(b).size || compareText(probeKey(a), probeKey(b));
}

/**
 * `accounted` are examples with a known cause. It explains whatever asks for more than they do and, as
 * nobody has made them small, for less. `found` are the witnesses of an earlier search.
 */
export async function findSmallest<Witness extends { probe: Grown }>(
  search: Search<Witness>,
  suspects: Grown[],
  accounted: Probe[],
  found: Probe[] = [],
): Promise<{ witnesses: Witness[]; unexamined: number }> {
  const { contract, each, screen, shows } = search;
  const traits = sequenceTraits(contract);
  const explained = [...accounted, ...found].map(traits);
  const isOpen = (probe: Probe): boolean =>
    !explained.some((some) => isSubset(some, traits(probe)));
  const isPartOfAccounted = (probe: Probe): boolean =>
    accounted.some((other) => isSubset(traitsOf(contract, probe), traitsOf(contract, other)));
  const shrink = async (probe: Grown, look: Look): Promise<Grown> => {
    for (const smaller of smallerThan(contract, probe))
      if (!screen(smaller) && (await shows(smaller, look))) return shrink(smaller, look);
    return probe;
  };

  const order = bySize(contract);
  const witnesses: Witness[] = [];
  let queue = suspects.toSorted(order).filter(isOpen);
  while (queue.length > 0 && witnesses.length < MAX_WITNESSES) {
    const batch = queue.splice(0, BATCH);
    const label = `Running ${queue.length + batch.length} ${search.subject} again`;
    const stand = await each(label, batch, (probe) => shows(probe, SCREENING));
    for (const [index, suspect] of batch.entries()) {
      if (!stand[index] || !isOpen(suspect) || !(await shows(suspect, SECOND_LOOK))) continue;
      let probe = await shrink(suspect, SCREENING);
      if (!(await shows(probe, PROOF))) {
        if (!(await shows(suspect, PROOF))) continue;
        probe = await shrink(suspect, PROOF);
      }
      const isKnown = !isOpen(probe) || isPartOfAccounted(probe);
      explained.push(traits(probe));
      if (!isKnown) witnesses.push(await search.witness(probe));
    }
    for (const probe of batch) search.forget?.(probe);
    queue = queue.filter(isOpen);
  }
  return { witnesses: witnesses.sort((a, b) => order(a.probe, b.probe)), unexamined: queue.length };
}

/** With a step or a field less. */
function smallerThan(contract: Contract, probe: Grown): Grown[] {
  const { earlier = [] } = probe;
  return [
    ...earlier.map((_, index) => ({ ...probe, earlier: earlier.toSpliced(index, 1) })),
    ...settingsOf(contract, probe)
      .filter(isClearable)
      .map(({ put }) => ({ ...probe, send: put() })),
  ];
}

function isSubset(part: Set<string>, whole: Set<string>): boolean {
  return [...part].every((each) => whole.has(each));
}
