// One integer for each way in which some bounds and bits can hold together.

/** Each bit that has to be tried with the others doubles the samples. */
const MAX_JOINT_BITS = 10;

export interface NumberCuts {
  range: [bigint, bigint];
  width: number;
  /** The bits that a number may have at all. */
  known: bigint;
  bounds: bigint[];
  /** Bits that matter together, as in conditions. */
  joint: bigint[];
  /** Bits of which one at a time is enough, since each only asks for more. */
  single: bigint[];
}

/** Zero is a sample of its own. Gives nothing where there would be too many. */
export function numberSamples({
  range: [min, max],
  width,
  known,
  bounds,
  ...cuts
}: NumberCuts): bigint[] | undefined {
  // A bound can force a bit on, so with bounds every bit matters with every other.
  const joint = [...new Set(bounds.length > 0 ? [...cuts.joint, ...cuts.single] : cuts.joint)];
  const single = cuts.single.filter((bit) => !joint.includes(bit));
  if (joint.length > MAX_JOINT_BITS) return undefined;
  const subsets = joint.reduce((all, bit) => all.flatMap((set) => [set, set | bit]), [0n]);
  const patterns = subsets.flatMap((set) => [set, ...single.map((bit) => set | bit)]);
  const free = [...joint, ...single].reduce((mask, bit) => mask & ~bit, known);

  const starts = [...new Set([min, ...[0n, ...bounds].flatMap((bound) => [bound, bound + 1n])])]
    .filter((start) => min <= start && start <= max)
    .sort((a, b) => (a < b ? -1 : 1));
  return starts.flatMap((start, index) => {
    // No stretch crosses zero, so within one, the order of two's complement is that of the numbers.
    const [low, high] = [start, (starts[index + 1] ?? max + 1n) - 1n].map((each) =>
      BigInt.asUintN(width, each),
    );
    return patterns.flatMap((pattern) => {
      const found =
        (pattern & ~known) === 0n ? lowestFrom(low ?? 0n, pattern, free, width) : undefined;
      if (found === undefined || found > (high ?? 0n)) return [];
      return start < 0n ? BigInt.asIntN(width, found) : found;
    });
  });
}

/** The lowest number from `low` on that has the bits of `pattern`, and beside them only `free` ones. */
function lowestFrom(low: bigint, pattern: bigint, free: bigint, width: number): bigint | undefined {
  let number = pattern | free;
  if (number < low) return undefined;
  for (let bit = 1n << BigInt(width - 1); bit > 0n; bit >>= 1n)
    if ((free & bit) !== 0n && number - bit >= low) number -= bit;
  return number;
}
