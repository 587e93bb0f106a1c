import { SLASH } from "./globs.js";
import type { Unchecked } from "./lookup.js";
import type { MessageNode } from "./nodes.js";
import type { Standing } from "./standing.js";
import { append, isFull, KINDS_AT, rowOf } from "./steps.js";

// Encoders write an `Any` as its URL and then its payload, and no more. The
// dash goes straight into the payload of such an `Any`, if it recalls the type.
//
// The record of a listed `Any` has `BY_TYPE` for its marks, and then, for each
// length of URL, the place of the last type that was learned, or -1. A type has
// the place of the one before it, the marks that it leaves, its row, and then
// the count and the bytes of its URL's end, from the slash on.

export const BY_TYPE = -2;
/** In its place, for a map of them. */
export const BY_VALUE_TYPE = -3;
export const HELD_MARKS_AT = 1;
export const HELD_ROW_AT = 2;

/** Where the payload starts, or -1 if the `Any` is laid out in another way. */
export function payloadStart(
  bytes: Unchecked<number>,
  at: number,
  end: number,
): number {
  if (end - at < 2 || bytes[at] !== 10) return -1;
  const length = bytes[(at + 1) | 0] as number;
  if (length > 127) return -1;
  let pos = (at + 2 + length) | 0;
  if (pos === end) return pos;
  if (pos > end || bytes[pos] !== 18) return -1;
  let size = 0;
  for (let shift = 0; ++pos < end && shift < 28; shift += 7) {
    const byte = bytes[pos] as number;
    size |= (byte & 127) << shift;
    if (byte < 128) return size === end - pos - 1 ? (pos + 1) | 0 : -1;
  }
  return -1;
}

/** For an `Any` that has a `payloadStart`. Gives its type's place, or -1. */
export function recallType(
  table: Unchecked<number>,
  lengths: number,
  bytes: Unchecked<number>,
  at: number,
): number {
  const length = bytes[(at + 1) | 0] as number;
  let type = table[(lengths + 1 + length) | 0] as number;
  while (type > 0) {
    let left = table[(type + 3) | 0] as number;
    const before = (at + 1 + length - left) | 0;
    const own = (type + 3) | 0;
    while (left > 0 && table[(own + left) | 0] === bytes[(before + left) | 0]) {
      left = (left - 1) | 0;
    }
    if (left === 0) break;
    type = table[type] as number;
  }
  return type;
}

/** For an `Any` that has a `payloadStart`, and holds `payload`. */
export function learnType(
  standing: Standing,
  record: number,
  bytes: Unchecked<number>,
  at: number,
  payload: MessageNode,
  marks: number,
): void {
  const { table } = standing;
  const lengths = record + KINDS_AT;
  if (isFull(standing) || recallType(table, lengths, bytes, at) > 0) return;
  const length = bytes[at + 1] as number;
  const ending: number[] = [];
  for (let pos = at + 1 + length; pos > at + 1 && ending[0] !== SLASH; pos--) {
    ending.unshift(bytes[pos] as number);
  }
  const last = table[lengths + 1 + length] as number;
  const head = [last, 0, 0, ending.length];
  head[HELD_MARKS_AT] = marks;
  head[HELD_ROW_AT] = rowOf(standing, payload);
  table[lengths + 1 + length] = append(standing, [...head, ...ending]);
}
