import type { Unchecked } from "./lookup.js";

// A sieve shows from a few bytes that a string matches none of some globs. It
// leaps along the string in search of a part of each, as in Horspool's method.
// In the table, it has:
// - the first place to look;
// - what a string that passes through leaves, as for a number in a record;
// - the length of the shortest tail or 0, and a stride or 0;
// - the next sieve of its chain or 0, and how often the chain may still grow;
// - the length of the head that a string must have, and 1 if that must be all of
//   it, or 0 if it must not. The head's bytes come just before the sieve;
// - a leap for each byte's low seven bits. Parts that can only be the tail of a
//   string have leaps of their own, after those.
//
// Where a part may end, its leap is 0, or minus a clue: another byte that must
// be there, plus 256 times how far back.
//
// Each leap waits for the one before. Strides are all alike, so the processor
// can take several at once. A sieve strides until it meets two bytes that stand
// together in a part. For that it ends with, for each byte's low seven bits, a
// bit for the low four of each byte that may follow.

export const PASSED_AT = 1;
export const NEXT_AT = 4;
export const TRIES_AT = 5;
const TRIES = 12;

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

export function sieveOf(
  globs: Parts[],
  headLength: number,
  isWhole: boolean,
): number[] {
  const needles = globs.map(needleOf);
  const tails = needles.filter(({ isTail }) => isTail);
  const others = needles.filter(({ isTail }) => !isTail);
  const first = Math.max(0, least(others.map(({ end }) => end)) - 1);
  const tail = tails.length > 0 ? shortest(tails) : 0;
  const isFixed = others.every(({ isHead }) => isHead);
  const stride = isFixed || shortest(others) < 4 ? 0 : shortest(others) - 1;
  const sieve = [
    first,
    -1,
    tail,
    stride,
    0,
    TRIES,
    headLength,
    isWhole ? 1 : 0,
  ];
  sieve.push(...leapsOf(others));
  if (tail + stride > 0) sieve.push(...leapsOf(tails));
  if (stride > 0) sieve.push(...pairsOf(others, stride));
  return sieve;
}

/** The last `count` pairs of each. */
function pairsOf(needles: Needle[], count: number): number[] {
  const pairs = new Array<number>(128).fill(0);
  for (const { bytes } of needles) {
    for (let at = bytes.length - count; at < bytes.length; at++) {
      const first = (bytes[at - 1] ?? 0) & 127;
      pairs[first] = (pairs[first] ?? 0) | (1 << ((bytes[at] ?? 0) & 15));
    }
  }
  return pairs;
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

/** If so, the string has the head, and matches none of the globs. */
export function passesThrough(
  table: Unchecked<number>,
  sieve: number,
  bytes: Unchecked<number>,
  at: number,
  end: number,
): boolean {
  let left = table[(sieve + 6) | 0] as number;
  const after = (end - at - left) | 0;
  if (table[(sieve + 7) | 0] === 0 ? after <= 0 : after !== 0) return false;
  const head = (sieve - left) | 0;
  while (left > 0) {
    left = (left - 1) | 0;
    if (table[(head + left) | 0] !== bytes[(at + left) | 0]) return false;
  }
  const leaps = (sieve + 8) | 0;
  const stride = table[(sieve + 3) | 0] as number;
  const tail = table[(sieve + 2) | 0] as number;
  if (tail > 0 && tail <= end - at) {
    const last = (bytes[end - 1] as number) & 127;
    const leap = table[leaps + 128 + last] as number;
    if (leap <= 0 && fitsClue(bytes, end - 1, leap)) return false;
  }
  let pos = (at + (table[sieve] as number)) | 0;
  while (pos < end) {
    while (stride > 0) {
      const first = (bytes[(pos - 1) | 0] as number) & 127;
      const pairs = table[(leaps + 256 + first) | 0] as number;
      if (((pairs >> ((bytes[pos] as number) & 15)) & 1) !== 0) break;
      pos = (pos + stride) | 0;
      if (pos >= end) return true;
    }
    let leap = table[(leaps + ((bytes[pos] as number) & 127)) | 0] as number;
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
