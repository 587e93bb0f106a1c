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

/** Zero is a sample of its own. */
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

/** Every number from `low` to `high` has all the bits of one of these. From 5: 101, 110, 1000, 10000… */
function leastFrom(low: bigint, high: bigint): bigint[] {
  const least = [low];
  for (let last = low; last > 0n && last < high; least.push(last)) last += last & -last;
  return least;
}
