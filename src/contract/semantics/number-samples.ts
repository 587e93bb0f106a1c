// Integers for each way in which some bounds and bits can hold together.
import { uniqueBy } from "../../base/collections.js";

export interface NumberCuts {
  range: [bigint, bigint];
  width: number;
  /** The bits that a number may have at all. */
  known: bigint;
  bounds: bigint[];
  /** Bits that are tried in every combination. */
  exact: bigint[];
  /** Bits that are set only where a bound forces them. */
  avoided: bigint[];
}

/**
 * Cuts the range at each bound and at zero. For `n > 5`, the stretches are: below 0, 0, 1 to 4, 5,
 * and 6 up. From each, it takes the smallest numbers that show each combination of the named bits.
 */
export function numberSamples({
  range: [min, max],
  width,
  known,
  bounds,
  exact,
  avoided,
}: NumberCuts): bigint[] {
  const patterns = exact.reduce((all, bit) => all.flatMap((set) => [set, set | bit]), [0n]);
  const named = [...exact, ...avoided].reduce((mask, bit) => mask | bit, 0n);
  const starts = [...new Set([min, ...[0n, ...bounds].flatMap((bound) => [bound, bound + 1n])])]
    .filter((start) => min <= start && start <= max)
    .sort((a, b) => (a < b ? -1 : 1));
  return starts.flatMap((start, index) => {
    // No stretch crosses zero, so within one, the order of two's complement is that of the numbers.
    const low = BigInt.asUintN(width, start);
    const high = BigInt.asUintN(width, (starts[index + 1] ?? max + 1n) - 1n);
    const numbers = leastFrom(low, high)
      .flatMap((least) => patterns.map((pattern) => least | pattern))
      .filter((number) => number <= high && (number & ~known) === 0n)
      .sort((a, b) => (a < b ? -1 : 1));
    return uniqueBy(numbers, (number) => number & named).map((number) =>
      start < 0n ? BigInt.asIntN(width, number) : number,
    );
  });
}

/**
 * The numbers from `low` up with the fewest bits set: every number from `low` to `high` has all the
 * bits of one of them. From 5, in binary, they are 101, 110, 1000, 10000 and so on.
 */
function leastFrom(low: bigint, high: bigint): bigint[] {
  const least = [low];
  for (let last = low; last > 0n && last < high; least.push(last)) last += last & -last;
  return least;
}
