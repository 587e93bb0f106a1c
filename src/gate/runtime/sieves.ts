import type { Unchecked } from "./lookup.js";

// A sieve shows from a few bytes that a string matches none of some globs. It
// leaps along the string in search of a part of each, as in Horspool's method.
// In the table, it has the first place to look, then the marks of a string that
// passes through, or -1, and then a leap for each byte's low seven bits.

export const PASSED_AT = 1;

/** The bytes of each part of a glob. Only the first has a fixed place. */
export type Parts = ArrayLike<number>[];

export function sieveOf(globs: Parts[]): number[] {
  const needles = globs.map(needleOf);
  const least = (numbers: number[]): number =>
    numbers.reduce((a, b) => Math.min(a, b));
  const width = least(needles.map(({ bytes }) => bytes.length));
  const isFixed = needles.every(({ isHead }) => isHead);
  // Past a part that has a fixed place, there is nothing to look for.
  const longest = isFixed && width > 0 ? 1 << 28 : width;
  const leaps = new Array<number>(128).fill(longest);
  for (const { bytes } of needles) {
    const last = (isFixed ? width : bytes.length) - 1;
    for (let leap = 0; leap < (isFixed ? 1 : width); leap++) {
      const at = (bytes[last - leap] ?? 0) & 127;
      leaps[at] = Math.min(leaps[at] ?? 0, leap);
    }
  }
  const first = Math.max(0, least(needles.map(({ end }) => end)) - 1);
  return [first, -1, ...leaps];
}

/** A later part tells more than the first. `end` is the soonest it can end. */
function needleOf(parts: Parts): {
  bytes: ArrayLike<number>;
  end: number;
  isHead: boolean;
} {
  let needle = { bytes: parts[0] ?? [], end: 0, isHead: true };
  let end = 0;
  parts.forEach((bytes, at) => {
    end += bytes.length;
    const toBeat = needle.isHead ? 0 : needle.bytes.length;
    if (bytes.length > toBeat) needle = { bytes, end, isHead: at === 0 };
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
  let pos = (at + (table[sieve] as number)) | 0;
  const leaps = (sieve + 2) | 0;
  while (pos < end) {
    // Two leaps a turn, since each turn of a loop costs checks.
    const one = table[(leaps + ((bytes[pos] as number) & 127)) | 0] as number;
    pos = (pos + one) | 0;
    if (pos >= end) break;
    const two = table[(leaps + ((bytes[pos] as number) & 127)) | 0] as number;
    if (two === 0) return false;
    pos = (pos + two) | 0;
  }
  return true;
}
