// What the uses of numbers and of counts share.

export const OPERATORS = ["=", "!=", "<", "<=", ">", ">="] as const;

export interface Bound {
  operator: (typeof OPERATORS)[number];
  /** In decimal, as JSON has no exact numbers of 64 bits. */
  bound: string;
}

export const INTEGER = /^-?(?:0x[\da-f]{1,16}|\d{1,20})$/i;

export function readInteger(written: string): bigint {
  return written.startsWith("-") ? -BigInt(written.slice(1)) : BigInt(written);
}

/** `> 100` and `>= 101` are one use. */
export function boundKey({ operator, bound }: Bound): string {
  if (operator === ">") return `>=${BigInt(bound) + 1n}`;
  return operator === "<" ? `<=${BigInt(bound) - 1n}` : operator + bound;
}

export function isWithin({ operator, bound }: Bound, number: bigint): boolean {
  const limit = BigInt(bound);
  if (number === limit) return operator === "=" || operator === "<=" || operator === ">=";
  return operator === "!=" || operator.startsWith(number < limit ? "<" : ">");
}

/** Whether some number from `min` to `max` is within the bound. */
export function canHold(use: Bound, [min, max]: [bigint, bigint], allowsZero: boolean): boolean {
  const limit = BigInt(use.bound);
  return [min, max, 1n, limit - 1n, limit, limit + 1n].some(
    (number) =>
      min <= number && number <= max && (allowsZero || number !== 0n) && isWithin(use, number),
  );
}
