import type { Unchecked } from "./lookup.js";

// Reading protobuf's wire format. Each function returns the next position, or
// -1 with the reason in `fault`.

export const VARINT = 0;
export const FIXED64 = 1;
export const DELIMITED = 2;
export const GROUP = 3;
export const GROUP_END = 4;
export const FIXED32 = 5;
/** For a field of an external type, which may be a message or an enum. */
export const ANY_WIRE = -1;

/** As in protobuf's own parsers, the root is level 0 and a map entry counts. */
export const MAX_DEPTH = 100;

export const TRUNCATED = "it ends in the middle of a field";
export const TOO_DEEP = "it is nested more than 100 levels deep";

export interface Cursor {
  bytes: Unchecked<number>;
  /** The last varint's low 32 bits, and whether it had any above them. */
  low: number;
  high: boolean;
  fault: string;
  /** The last integer's upper 32 bits. */
  upper: number;
  /** Where the last value that was found starts. */
  from: number;
}

export function fail(cursor: Cursor, fault: string): number {
  cursor.fault = fault;
  return -1;
}

export function readVarint(cursor: Cursor, at: number, end: number): number {
  const { bytes } = cursor;
  let low = 0;
  let high = 0;
  for (let pos = at, shift = 0; pos < end; shift += 7) {
    const byte = bytes[pos++] as number;
    if (shift < 32) low |= (byte & 127) << shift;
    if (shift >= 28) {
      high |= byte & (shift === 28 ? 112 : 127);
      if (shift === 63 && byte > 1) return fail(cursor, "a varint overflows");
    }
    if (byte < 128) {
      cursor.low = low;
      cursor.high = high !== 0;
      return pos;
    }
  }
  return fail(cursor, TRUNCATED);
}

/** Leaves in `low` a length that fits before `end`. */
export function readLength(cursor: Cursor, at: number, end: number): number {
  const pos = readVarint(cursor, at, end);
  if (pos < 0) return -1;
  const fits = !cursor.high && cursor.low >= 0 && cursor.low <= end - pos;
  return fits ? pos : fail(cursor, TRUNCATED);
}

/** Leaves the tag in `low`. */
export function readTag(cursor: Cursor, at: number, end: number): number {
  const pos = readVarint(cursor, at, end);
  if (pos < 0 || (!cursor.high && cursor.low >>> 3 !== 0)) return pos;
  return fail(cursor, "a field number is out of range");
}

/** Whether packed numbers of this size, or varints if 0, are well formed. */
export function isWholeRun(
  bytes: Unchecked<number>,
  at: number,
  end: number,
  size: number,
): boolean {
  if (size > 0) return ((end - at) & (size - 1)) === 0;
  let length = 0;
  for (let pos = at; pos < end; pos++) {
    const byte = bytes[pos] as number;
    if (length === 9 && byte > 1) return false;
    length = (length + 1) & -(byte >> 7);
  }
  return length === 0;
}

/** Passes over the value that follows `tag`. */
export function skip(
  cursor: Cursor,
  tag: number,
  at: number,
  end: number,
  depth: number,
): number {
  const wire = tag & 7;
  if (wire === VARINT) return readVarint(cursor, at, end);
  if (wire === DELIMITED) {
    const pos = readLength(cursor, at, end);
    return pos < 0 ? -1 : pos + cursor.low;
  }
  if (wire === FIXED32 || wire === FIXED64) {
    const pos = at + (wire === FIXED32 ? 4 : 8);
    return pos <= end ? pos : fail(cursor, TRUNCATED);
  }
  if (wire === GROUP_END) return fail(cursor, "a group ends that is not open");
  if (wire !== GROUP) return fail(cursor, "a tag has an invalid wire type");
  if (depth >= MAX_DEPTH) return fail(cursor, TOO_DEEP);
  let pos = readTag(cursor, at, end);
  while (pos >= 0) {
    if (cursor.low === tag + 1) return pos;
    pos = skip(cursor, cursor.low, pos, end, depth + 1);
    if (pos >= 0) pos = readTag(cursor, pos, end);
  }
  return -1;
}
