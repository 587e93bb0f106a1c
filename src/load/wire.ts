// Protobuf's wire format, read as strictly as a gate reads it. protobufjs alone would let a varint
// overflow, and would give a fault no place.
import type { Long, Reader } from "protobufjs";
import { type Field, type SCALARS, wireOf } from "../contract/types.js";
import { protobufjs } from "./protobufjs.js";

export const VARINT = 0;
export const LENGTH = 2;
export const GROUP = 3;
export const GROUP_END = 4;
const FIXED32 = 5;

const MAX_DEPTH = 100;
const CUT_SHORT = "it ends in the middle of a field";
const OVERFLOW = "a varint overflows";

/** The bytes are what a gate calls malformed. The message is the gate's: "in t.Cmd, …". */
export class Malformed extends Error {}

export type Shape = Pick<Field, "kind" | "type" | "group">;

/** A value as it is on the wire: a number, or bytes that have not been looked into. */
export type Raw = number | boolean | bigint | Buffer;

export function zeroOf(shape: Shape): Raw {
  if (wireOf(shape) === LENGTH) return Buffer.alloc(0);
  return shape.type === "bool" ? false : 0;
}

/** As in protobuf, -0.0 is not zero. */
export function isZero(raw: Raw): boolean {
  return Buffer.isBuffer(raw) ? raw.length === 0 : Object.is(Number(raw), 0);
}

/** A message that is being read. The root's depth is 0. */
export interface Cursor {
  reader: Reader;
  type: string;
  depth: number;
}

export function fail({ type }: Cursor, why: string): never {
  throw new Malformed(`in ${type}, ${why}`);
}

export function cursorOn(bytes: Buffer, type: string, depth = 0): Cursor {
  return { reader: protobufjs().Reader.create(bytes), type, depth };
}

function deeper(at: Cursor): number {
  if (at.depth >= MAX_DEPTH) fail(at, `it is nested more than ${MAX_DEPTH} levels deep`);
  return at.depth + 1;
}

/** Starts on a message that is one level inside another. */
export function inside(at: Cursor, bytes: Buffer, type: string): Cursor {
  return cursorOn(bytes, type, deeper(at));
}

export function hasMore({ reader }: Cursor): boolean {
  return reader.pos < reader.len;
}

export type NumberType = Exclude<(typeof SCALARS)[number], "string" | "bytes">;

function read(at: Cursor, type: NumberType): number | boolean | Long {
  const { reader } = at;
  const start = reader.pos;
  let value: number | boolean | Long;
  try {
    value = reader[type]();
  } catch (error) {
    fail(at, error instanceof RangeError ? CUT_SHORT : OVERFLOW);
  }
  // The tenth byte of a varint has room for one bit.
  if (reader.pos - start === 10 && (reader.buf[start + 9] ?? 0) > 1) fail(at, OVERFLOW);
  return value;
}

/** The elements that follow one tag: many in a packed list, and otherwise one. */
export function* readElements(at: Cursor, field: Field, wire: number): Generator<Raw> {
  const isNumber = wireOf(field) !== LENGTH && wireOf(field) !== GROUP;
  if (isNumber && field.label === "repeated" && wire === LENGTH) {
    const packed = cursorOn(readBytes(at), at.type);
    while (hasMore(packed)) yield readNumber(packed, field);
  } else yield readValue(at, field, field.number, wire);
}

export function readValue(at: Cursor, shape: Shape, number: number, wire: number): Raw {
  if (wire !== wireOf(shape)) fail(at, "a field has the wrong wire type");
  if (wire === GROUP) return readGroup({ ...at, type: shape.type }, number);
  return wire === LENGTH ? readBytes(at) : readNumber(at, shape);
}

/** Reads a number, a bool or an enum. */
function readNumber(at: Cursor, { kind, type }: Shape): number | boolean | bigint {
  const value = read(at, kind === "enum" ? "int32" : (type as NumberType));
  if (typeof value !== "object") return value;
  const high = value.unsigned ? value.high >>> 0 : value.high;
  return (BigInt(high) << 32n) + BigInt(value.low >>> 0);
}

export function readTag(at: Cursor): { number: number; wire: number } {
  const { low, high } = read(at, "uint64") as Long;
  if (high !== 0 || low >>> 3 === 0) fail(at, "a field number is out of range");
  return { number: low >>> 3, wire: low & 7 };
}

/** Passes over a length and that many bytes, and returns where they start. */
function skipBytes(at: Cursor): number {
  const { reader } = at;
  const { low, high } = read(at, "uint64") as Long;
  if (high !== 0 || low >>> 0 > reader.len - reader.pos) fail(at, CUT_SHORT);
  reader.pos += low;
  return reader.pos - low;
}

export function readBytes(at: Cursor): Buffer {
  return at.reader.buf.subarray(skipBytes(at), at.reader.pos) as Buffer;
}

/** A group has no length. This finds its end, and returns its fields' bytes. */
function readGroup(at: Cursor, number: number): Buffer {
  const { reader } = at;
  const [group, start] = [{ ...at, depth: deeper(at) }, reader.pos];
  for (;;) {
    const end = reader.pos;
    const tag = readTag(group);
    if (tag.wire === GROUP_END && tag.number === number)
      return reader.buf.subarray(start, end) as Buffer;
    skip(group, tag.number, tag.wire);
  }
}

/** Passes over a value of any wire type, which must still be well formed. */
export function skip(at: Cursor, number: number, wire: number): void {
  if (wire === GROUP_END) fail(at, "a group ends that is not open");
  if (wire > FIXED32) fail(at, "a tag has an invalid wire type");
  if (wire === GROUP) readGroup(at, number);
  else if (wire === LENGTH) skipBytes(at);
  else read(at, wire === VARINT ? "uint32" : wire === FIXED32 ? "float" : "double");
}
