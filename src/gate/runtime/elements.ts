import { SLASH } from "./globs.js";
import type { FieldNode } from "./nodes.js";
import {
  ANY_WIRE,
  type Cursor,
  DELIMITED,
  FIXED32,
  FIXED64,
  readLength,
  readTag,
  readVarint,
  skip,
  VARINT,
} from "./wire.js";

// Finding a field's elements. A condition reads ahead of the walk, so all this
// stops quietly at bad bytes, and leaves it to the walk to refuse them.

/**
 * Where one occurrence of a field has its value, and a map's entry its key.
 * A packed value is many numbers. An empty range reads as the type's zero.
 */
export interface Occurrence {
  keyAt: number;
  keyEnd: number;
  at: number;
  end: number;
}

/** Returns the end of the value after `tag`, and leaves its start in `from`. */
export function findValue(
  cursor: Cursor,
  tag: number,
  at: number,
  end: number,
): number {
  cursor.from = at;
  if ((tag & 7) !== DELIMITED) return skip(cursor, tag, at, end, 0);
  cursor.from = readLength(cursor, at, end);
  return cursor.from < 0 ? -1 : cursor.from + cursor.low;
}

/** The same for the next field with this number. Returns -1 if none is left. */
export function findField(
  cursor: Cursor,
  number: number,
  at: number,
  end: number,
): number {
  const { bytes } = cursor;
  let pos = at;
  while (pos >= 0 && pos < end) {
    let tag = bytes[pos] as number;
    const size = pos + 1 < end ? (bytes[pos + 1] as number) : 128;
    const wire = tag & 7;
    if ((tag | size) < 128 && wire === VARINT) {
      cursor.from = pos + 1;
      pos += 2;
    } else if ((tag | size) < 128 && wire === DELIMITED) {
      cursor.from = pos + 2;
      pos += 2 + size;
      if (pos > end) return -1;
    } else {
      pos = readTag(cursor, pos, end);
      tag = cursor.low;
      if (pos >= 0) pos = findValue(cursor, tag, pos, end);
    }
    if (tag >>> 3 === number) return pos;
  }
  return -1;
}

/** The same for a field that comes once, and is empty where it is absent. */
export function findPart(
  cursor: Cursor,
  number: number,
  at: number,
  end: number,
): number {
  const stop = findField(cursor, number, at, end);
  if (stop < 0) cursor.from = 0;
  return Math.max(stop, 0);
}

/** Fills in `into` from the value just found, and counts its elements. */
export function readOccurrence(
  cursor: Cursor,
  field: FieldNode,
  end: number,
  into: Occurrence,
): number {
  const { from } = cursor;
  if (field.isMap) {
    into.keyEnd = findPart(cursor, 1, from, end);
    into.keyAt = cursor.from;
    into.end = findPart(cursor, 2, from, end);
    into.at = cursor.from;
    return 1;
  }
  into.at = from;
  into.end = end;
  const { wire, implicit } = field;
  if (wire === ANY_WIRE || field.message || wire === DELIMITED) {
    return implicit && wire !== ANY_WIRE && from === end ? 0 : 1;
  }
  let count = 0;
  let pos = from;
  while (pos >= 0 && pos < end) {
    pos = readInteger(cursor, field, pos, end);
    if (!implicit || (cursor.low | cursor.upper) !== 0) count++;
  }
  return count;
}

/** Leaves a number in `upper` and `low`, widened to 64 bits as its type says. */
export function readInteger(
  cursor: Cursor,
  { integer }: FieldNode,
  at: number,
  end: number,
): number {
  const { bytes } = cursor;
  let low = 0;
  let upper = 0;
  let pos = at;
  if (at < end && integer.wire === VARINT) {
    pos = readVarint(cursor, at, end);
    low = cursor.low;
    if (pos > at + 4) upper = ((bytes[at + 4] as number) & 127) >> 4;
    for (let next = at + 5, shift = 3; next < pos; shift += 7) {
      upper |= ((bytes[next++] as number) & 127) << shift;
    }
  } else if (at < end) {
    pos += integer.wire === FIXED32 ? 4 : 8;
    if (pos > end) return -1;
    for (let index = 3; index >= 0; index--) {
      low = (low << 8) | (bytes[at + index] as number);
      if (integer.wire !== FIXED64) continue;
      upper = (upper << 8) | (bytes[at + index + 4] as number);
    }
  }
  if (!integer.isWide) upper = 0;
  if (integer.isZigzag) {
    const sign = -(low & 1) | 0;
    low = ((low >>> 1) | (upper << 31)) ^ sign;
    upper = (upper >>> 1) ^ sign;
  }
  cursor.low = low;
  cursor.upper = integer.isSigned && !integer.isWide ? low >> 31 : upper;
  return pos;
}

/** Like `findPart`, for the full name of the type that an `Any` holds. */
export function findTypeName(cursor: Cursor, { at, end }: Occurrence): number {
  const stop = findPart(cursor, 1, at, end);
  let start = stop;
  while (start > cursor.from && cursor.bytes[start - 1] !== SLASH) start--;
  cursor.from = start;
  return stop;
}
