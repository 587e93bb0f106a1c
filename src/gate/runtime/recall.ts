import type { Unchecked } from "./lookup.js";
import {
  NEXT_AT,
  type Parts,
  passesThrough,
  sieveOf,
  TRIES_AT,
} from "./sieves.js";
import type { Standing } from "./standing.js";
import { append, isFull } from "./steps.js";

// The strings of one kind have a chain of sieves. The last is for those that
// match no glob. Each other one is for those that start with the head of one
// glob, such as `oci://*`, and match none that this head leaves open.

/** Gives the first sieve of the chain that lets the string through, or 0. */
export function findSieve(
  table: Unchecked<number>,
  first: number,
  bytes: Unchecked<number>,
  at: number,
  end: number,
): number {
  const nextAt: typeof NEXT_AT = 4;
  let sieve = first | 0;
  while (sieve > 0 && !passesThrough(table, sieve, bytes, at, end)) {
    sieve = table[(sieve + nextAt) | 0] as number;
  }
  return sieve;
}

/** The globs that a string with this start may match. */
export function globsAfter(globs: Parts[], start: number[]): Parts[] {
  return globs.filter(([head = []]) =>
    start.every((byte, at) => at >= head.length || head[at] === byte),
  );
}

/** Whether the start of a string and its length settle the glob. */
function isLiteral(parts: Parts): boolean {
  return parts.every((part, at) => at === 0 || part.length === 0);
}

/** Adds a sieve for a string that the chain at `entry` stopped, or gives 0. */
export function extendChain(
  standing: Standing,
  entry: number,
  globs: Parts[],
  bytes: Unchecked<number>,
  at: number,
  end: number,
): number {
  const { table } = standing;
  const first = -(table[entry] as number);
  const tries = table[first + TRIES_AT] as number;
  if (tries === 0 || isFull(standing)) return 0;
  table[first + TRIES_AT] = tries - 1;
  const head = longestHead(globs, bytes, at, end);
  if (head.length === 0) return 0;
  const isWhole = head.length === end - at;
  const open = globsAfter(isWhole ? [] : globs, head).filter(
    (parts) => !isLiteral(parts) || (parts[0]?.length ?? 0) > head.length,
  );
  const place = append(standing, head);
  const sieve = append(standing, sieveOf(open, head.length, isWhole));
  if (!passesThrough(table, sieve, bytes, at, end)) {
    (table as number[]).length = place;
    return 0;
  }
  table[sieve + NEXT_AT] = first;
  table[sieve + TRIES_AT] = tries - 1;
  table[entry] = -sieve;
  return sieve;
}

/** The longest literal glob that the string starts with. */
function longestHead(
  globs: Parts[],
  bytes: Unchecked<number>,
  at: number,
  end: number,
): number[] {
  return globs
    .filter(isLiteral)
    .map(([head = []]) => Array.from(head))
    .filter((head) => head.length <= end - at)
    .filter((head) => head.every((byte, index) => bytes[at + index] === byte))
    .reduce((a, b) => (b.length > a.length ? b : a), []);
}
