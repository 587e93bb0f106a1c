import type { Scan } from "./decide.js";
import type { Unchecked } from "./lookup.js";
import { HAS_BIT } from "./match.js";
import type { TestNode } from "./nodes.js";
import { append, isFull } from "./steps.js";
import type { Check, Watch } from "./watch.js";

// Long varints are of one kind if they have the same top bit. Where a bound
// lies among them, the kind is cut on both sides of each such bound. In the
// table, cuts have a -1, which tells them from an errand. Then, for each range
// in order, they have the number just past it, and what its numbers leave.

/** A number that is cut has at most four bytes, and so is less than this. */
const PAST = 1 << 28;

/** Where cuts have what this varint leaves, or 0 if `place` has no cuts. */
export function findCut(
  table: Unchecked<number>,
  place: number,
  bytes: Unchecked<number>,
  at: number,
  end: number,
): number {
  if (table[place] !== -1) return 0;
  let value = 0;
  for (let pos = (end - 1) | 0; pos >= at; pos = (pos - 1) | 0) {
    value = (value << 7) | ((bytes[pos] as number) & 127);
  }
  let cut = (place + 1) | 0;
  while (value >= (table[cut] as number)) cut = (cut + 2) | 0;
  return (cut + 1) | 0;
}

/**
 * Where the table may keep what a long varint leaves, for all that count the
 * same: at `entry`, which is that of its kind, or among its cuts. Else 0.
 */
export function placeOfNumber(
  { standing, bytes }: Scan,
  watch: Watch,
  entry: number,
  at: number,
  end: number,
): number {
  const { values, bits, integer } = watch.field;
  const last = bytes[end - 1] as number;
  const length = end - at;
  if (values ?? bits) return 0;
  // These are positive and exact as doubles, and none is shortened or zero.
  if (last === 0 || length > (integer.isWide ? 7 : 4)) return 0;
  let least = 1 << (31 - Math.clz32(last));
  for (let count = 1; count < length; count++) least *= 128;
  let isAlike = true;
  for (let check = watch.checks; check !== undefined; check = check.next) {
    if (check.test.kind === HAS_BIT) return 0;
    const bound = boundOf(check.test);
    // Zigzag numbers of one kind have both signs, and are at most `least` big.
    const isAmong = integer.isZigzag
      ? Math.abs(bound) <= least
      : isOfKind(bound, least);
    if (isAmong) isAlike = false;
  }
  if (isAlike) return entry;
  if (integer.isZigzag || length > 4) return 0;
  const { table } = standing;
  if (table[entry] === -1) {
    if (isFull(standing)) return 0;
    table[entry] = -append(standing, cutsOf(watch.checks, least));
  }
  return findCut(table, -(table[entry] as number), bytes, at, end);
}

function boundOf({ upper, low }: TestNode): number {
  return upper * 4294967296 + (low >>> 0);
}

/** Whether it has the top bit of `least`, which is a power of two. */
function isOfKind(bound: number, least: number): boolean {
  return bound >= least && bound < 2 * least;
}

function cutsOf(checks: Check | undefined, least: number): number[] {
  const cuts = [PAST];
  for (let check = checks; check !== undefined; check = check.next) {
    const bound = boundOf(check.test);
    if (isOfKind(bound, least)) cuts.push(bound, bound + 1);
  }
  return [-1, ...cuts.sort((a, b) => a - b).flatMap((cut) => [cut, -1])];
}
