// The numbering rules, which are the same for a message's fields and an enum's values.
// In: the names and reservations of one type on each side. Out: what moved, went, or is new.
import { inRanges, joinRanges, nextFreeNumber, type Range } from "../../contract/types.js";
import type { Use } from "../../contract/uses.js";
import type { WireChange } from "./changes.js";

export interface Numbering {
  name: string;
  /** Each number's names. */
  values: Map<number, string[]>;
  reserved: Range[];
}

export interface NumberDiff {
  changes: WireChange[];
  /** The numbers that a name left or took. Nothing else is reported about them. */
  moved: Set<number>;
  /** The new numbers that were free to take. */
  added: number[];
}

export function diffNumbers(
  before: Numbering,
  after: Numbering,
  useOf: (number: number) => Use | undefined,
): NumberDiff {
  const type = after.name;
  const changes: WireChange[] = [];
  const moved = new Set<number>();
  const numbers = new Map(
    [...after.values].flatMap(([number, names]) => names.map((name) => [name, number] as const)),
  );
  for (const [from, names] of before.values) {
    const name = names.find((each) => (numbers.get(each) ?? from) !== from);
    if (name === undefined) continue;
    const to = numbers.get(name) ?? from;
    changes.push({ kind: "name-moved", type, name, from, to, use: useOf(to) });
    moved.add(from).add(to);
  }
  for (const [number, [was = ""]] of before.values) {
    if (moved.has(number)) continue;
    const names = after.values.get(number);
    if (!names && !inRanges(after.reserved, number))
      changes.push({ kind: "number-dropped", type, name: was, number });
    if (names && !names.includes(was))
      changes.push({ kind: "renamed", type, name: names[0] ?? "", was, use: useOf(number) });
  }
  const added: number[] = [];
  const reused: Range[] = [];
  for (const [number, [name = ""]] of after.values) {
    if (before.values.has(number)) continue;
    if (inRanges(before.reserved, number)) reused.push([number, number]);
    if (moved.has(number)) continue;
    if (!inRanges(before.reserved, number)) added.push(number);
    else {
      const free = nextFreeNumber(after.values.keys(), [...before.reserved, ...after.reserved]);
      changes.push({ kind: "number-reused", type, name, number, free, use: useOf(number) });
    }
  }
  for (const [from, to] of without(before.reserved, joinRanges([...after.reserved, ...reused]))) {
    changes.push({ kind: "reservation-dropped", type, from, to });
  }
  return { changes, moved, added };
}

/** `kept` is sorted. */
function without(ranges: Range[], kept: Range[]): Range[] {
  return ranges.flatMap(([start, end]) => {
    const gaps: Range[] = [];
    let from = start;
    for (const [low, high] of kept) {
      if (high < from || low > end) continue;
      if (low > from) gaps.push([from, low - 1]);
      from = high + 1;
    }
    return from <= end ? [...gaps, [from, end] satisfies Range] : gaps;
  });
}
