import type { Unchecked } from "./lookup.js";

// A sieve shows from a few bytes that a string matches none of some globs. It
// leaps along the string in search of a part of each, as in Horspool's method.
// In the table, it has the first place to look, the marks of a string that
// passes through or -1, the length of the shortest tail or 0, and then a leap
// for each byte's low seven bits. Parts that can only be the tail of a string
// have leaps of their own, after those.
//
// Where a part may end, its leap is 0, or minus a clue: another byte that must
// be there, plus 256 times how far back.

export const PASSED_AT = 1;

/** The bytes of each part of a glob. The first and last have a fixed place. */
export type Parts = ArrayLike<number>[];

interface Needle {
  bytes: ArrayLike<number>;
  /** The soonest that it can end. */
  end: number;
  isHead: boolean;
  isTail: boolean;
}

const FAR = 1 << 28;

function least(numbers: number[]): number {
  return numbers.reduce((a, b) => Math.min(a, b), FAR);
}

function shortest(needles: Needle[]): number {
  return least(needles.map(({ bytes }) => bytes.length));
}

export function sieveOf(globs: Parts[]): number[] {
  const needles = globs.map(needleOf);
  const tails = needles.filter(({ isTail }) => isTail);
  const others = needles.filter(({ isTail }) => !isTail);
  const first = Math.max(0, least(others.map(({ end }) => end)) - 1);
  if (tails.length === 0) return [first, -1, 0, ...leapsOf(others)];
  return [first, -1, shortest(tails), ...leapsOf(others), ...leapsOf(tails)];
}

function leapsOf(needles: Needle[]): number[] {
  const width = shortest(needles);
  const isFixed = needles.every(({ isHead }) => isHead);
  // Past a part that has a fixed place, there is nothing to look for.
  const leaps = new Array<number>(128).fill(isFixed && width > 0 ? FAR : width);
  for (const { bytes } of needles) {
    const last = (isFixed ? width : bytes.length) - 1;
    const back = isFixed ? Math.min(1, last) : width - 1;
    const clue = back > 0 ? -256 * back - (bytes[last - back] ?? 0) : 0;
    const end = (bytes[last] ?? 0) & 127;
    const known = leaps[end] ?? 0;
    leaps[end] = known > 0 || known === clue ? clue : 0;
    for (let leap = 1; leap < (isFixed ? 1 : width); leap++) {
      const at = (bytes[last - leap] ?? 0) & 127;
      leaps[at] = Math.min(leaps[at] ?? 0, leap);
    }
  }
  return leaps;
}

/** A later part tells more than the first. */
function needleOf(parts: Parts): Needle {
  let needle: Needle = { bytes: [], end: 0, isHead: true, isTail: false };
  let end = 0;
  parts.forEach((bytes, at) => {
    end += bytes.length;
    if (bytes.length <= (needle.isHead ? 0 : needle.bytes.length)) return;
    const isHead = at === 0;
    needle = { bytes, end, isHead, isTail: !isHead && at === parts.length - 1 };
  });
  return needle;
}

/** If so, the string between `at` and `end` matches none of the globs. */
export function passesThrough(
  table: Unchecked<number>,
  sieve: number,
  bytes: Unchecked<number>,
  at: number,
  end: number,
): boolean {
  const leaps = (sieve + 3) | 0;
  const tail = table[(sieve + 2) | 0] as number;
  if (tail > 0 && tail <= end - at) {
    const last = (bytes[end - 1] as number) & 127;
    const leap = table[leaps + 128 + last] as number;
    if (leap <= 0 && fitsClue(bytes, end - 1, leap)) return false;
  }
  let pos = (at + (table[sieve] as number)) | 0;
  while (pos < end) {
    // Two leaps a turn, since each turn of a loop costs checks.
    let leap = table[(leaps + ((bytes[pos] as number) & 127)) | 0] as number;
    if (leap > 0) {
      pos = (pos + leap) | 0;
      if (pos >= end) break;
      leap = table[(leaps + ((bytes[pos] as number) & 127)) | 0] as number;
    }
    if (leap <= 0) {
      if (fitsClue(bytes, pos, leap)) return false;
      leap = 1;
    }
    pos = (pos + leap) | 0;
  }
  return true;
}

function fitsClue(
  bytes: Unchecked<number>,
  pos: number,
  leap: number,
): boolean {
  const clue = (0 - leap) | 0;
  return clue === 0 || bytes[(pos - (clue >> 8)) | 0] === (clue & 255);
}
