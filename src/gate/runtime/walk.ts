import { decide, matchString, type Scan, unknown } from "./decide.js";
import { examine, examineValue } from "./examine.js";
import {
  frameBase,
  frameEnd,
  frameSerial,
  openFrame,
  stamp,
} from "./frames.js";
import { look } from "./lookup.js";
import type { FieldNode, MessageNode } from "./nodes.js";
import { valuePart } from "./read-types.js";
import {
  type CELL_MASK,
  type CHILD_AT,
  type DEFAULTS_AT,
  type EXAMINED,
  type ID_SHIFT,
  type INSPECT,
  isExamined,
  type NESTED,
  type NUMBER,
  SIZE_AT,
  TYPE_AT,
} from "./steps.js";
import {
  ANY_WIRE,
  DELIMITED,
  FIXED32,
  fail,
  GROUP,
  MAX_DEPTH,
  readLength,
  readTag,
  readVarint,
  skip,
  TOO_DEEP,
  TRUNCATED,
  VARINT,
} from "./wire.js";

/** Agents merge such repeats, each in its own way, so none is let through. */
const TWICE = "it sets a oneof, or a field that must be single, twice";

/**
 * Decides every use in a message at the depth `floor`. A group ends at the tag
 * `closer`, and any other message, whose `closer` is 0, at `limit`.
 *
 * This is the hot loop. It enters common nested messages without a call.
 */
export function walk(
  scan: Scan,
  type: MessageNode,
  at: number,
  limit: number,
  floor: number,
  closer: number,
): number {
  if (floor > MAX_DEPTH) return fail(scan, TOO_DEEP);
  // A bundler makes variables of a module's constants, which is slower.
  const toInspect: typeof INSPECT = 0;
  const number: typeof NUMBER = 1;
  const nested: typeof NESTED = 3;
  const examined: typeof EXAMINED = 4;
  const cellMask: typeof CELL_MASK = 1023;
  const idShift: typeof ID_SHIFT = 13;
  const defaultsAt: typeof DEFAULTS_AT = 1;
  const childAt: typeof CHILD_AT = 7;
  const { bytes, steps, stamps, width, frames } = scan;
  const idle = scan.standing.idleFields;
  let { base } = type;
  let pos = at;
  let end = limit;
  let depth = floor;
  let serial = openFrame(scan, base, pos, end, depth);
  while (pos >= 0) {
    if (pos >= end) {
      if (steps[base + defaultsAt] !== 0) applyDefaults(scan, base, depth);
      if (depth === floor) {
        if (closer !== 0) pos = fail(scan, TRUNCATED);
        break;
      }
      scan.depth = --depth;
      base = frameBase(frames, depth);
      end = frameEnd(frames, depth);
      serial = frameSerial(frames, depth);
      continue;
    }
    let tag = bytes[pos++] as number;
    let step = 0;
    if (tag < 128 && tag > 7) step = steps[base + tag] as number;
    else {
      pos = readTag(scan, pos - 1, end);
      if (pos < 0) break;
      tag = scan.low;
      const isNear = tag >= 0 && tag < (steps[base + SIZE_AT] as number);
      if (isNear) step = steps[base + tag] as number;
    }
    const action = step & 7;
    const id = step >> idShift;
    if (
      action === toInspect ||
      pos === end ||
      (action === examined && !idle[id])
    ) {
      if (tag === closer && depth === floor) break;
      pos = inspect(scan, typeAt(scan, base), tag, pos, end, depth);
      continue;
    }
    const cell = (step >> 3) & cellMask;
    if (cell !== 0) {
      if (stamps[depth * width + cell - 1] === serial) {
        pos = fail(scan, TWICE);
        break;
      }
      stamps[depth * width + cell - 1] = serial;
    }
    const first = pos;
    let size = bytes[pos++] as number;
    if (action === number) {
      if (size > 127) {
        let byte = size;
        while (byte > 127 && pos < end) byte = bytes[pos++] as number;
        if (byte > 127 || pos - first > 9) pos = readVarint(scan, first, end);
      }
      if (id !== 0 && idle[id] === 0 && pos >= 0) {
        decideVarint(scan, scan.fields[id] as FieldNode, size, first, pos);
      }
      continue;
    }
    if (size > 127) {
      pos = readLength(scan, first, end);
      if (pos < 0) break;
      size = scan.low;
    }
    if (size > end - pos) {
      pos = fail(scan, TRUNCATED);
      break;
    }
    if (id !== 0 && idle[id] === 0) {
      decideBytes(scan, scan.fields[id] as FieldNode, pos, pos + size);
    }
    if (action < nested) pos += size;
    else if (depth < MAX_DEPTH) {
      base = steps[base + (tag | childAt)] as number;
      end = pos + size;
      serial = openFrame(scan, base, pos, end, ++depth);
    } else pos = inspectDeepest(scan, typeAt(scan, base), tag, size, pos);
  }
  if (pos < 0) scan.faultIn ??= typeAt(scan, base);
  scan.depth = floor - 1;
  return pos;
}

function typeAt(scan: Scan, base: number): MessageNode {
  return scan.types[(scan.steps[base + TYPE_AT] as number) >> 3] as MessageNode;
}

/** At the deepest level, only an embedded message that is not set may pass. */
function inspectDeepest(
  scan: Scan,
  type: MessageNode,
  tag: number,
  size: number,
  at: number,
): number {
  const { implicit } = type.near[tag >> 3] as FieldNode;
  return size === 0 && implicit ? at : fail(scan, TOO_DEEP);
}

/** `byte` is the first of a well-formed varint. */
function decideVarint(
  scan: Scan,
  field: FieldNode,
  byte: number,
  at: number,
  end: number,
): void {
  if (byte > 127) readNumber(scan, field, at, end);
  else if (byte > 0 || !field.implicit) decideNumber(scan, field, byte);
  else return;
  if (!isExamined(field)) return;
  if (byte > 127) examine(scan, field, VARINT, at, end);
  else examineValue(scan, field, at, end);
}

function decideBytes(
  scan: Scan,
  field: FieldNode,
  at: number,
  end: number,
): void {
  if (at === end && field.implicit) return;
  const { use, trie, tried } = field;
  if (use !== undefined) decide(scan, use);
  if (trie !== undefined) matchString(scan, trie, at, end);
  if (tried !== undefined) examineValue(scan, field, at, end);
}

function applyDefaults(scan: Scan, base: number, depth: number): void {
  const fields = typeAt(scan, base).defaults;
  const { length } = fields;
  for (let index = 0; index < length; index++) {
    const field = fields[index] as FieldNode;
    if (stamp(scan, depth, field.cell)) continue;
    if (field.trie) matchString(scan, field.trie, 0, 0);
    else decideNumber(scan, field, 0);
  }
}

/** Reads a field that `steps` has no short cut for. */
function inspect(
  scan: Scan,
  type: MessageNode,
  tag: number,
  at: number,
  end: number,
  depth: number,
): number {
  const number = tag >>> 3;
  const { near, far } = type;
  const field = number < near.length ? near[number] : far?.get(number);
  if (typeof field !== "object") {
    if (!type.isLeaf) {
      scan.refused = true;
      if (scan.report) unknown(scan.report, `${type.name}.#${String(number)}`);
    }
    return skip(scan, tag, at, end, depth);
  }
  if (field.cell >= 0 && stamp(scan, depth, field.cell))
    return fail(scan, TWICE);
  const pos = readField(scan, field, tag, at, end, depth);
  if (pos < 0 || !isExamined(field)) return pos;
  const payload = examine(scan, field, tag, at, pos);
  if (!payload) return pos;
  const { here } = scan;
  const ofAny = depth + (field.isMap ? 2 : 1);
  const stop = walk(scan, payload, here.at, here.end, ofAny + 1, 0);
  scan.depth = depth;
  if (stop >= 0) return pos;
  scan.faultIn ??= valuePart(field).message;
  return -1;
}

function readField(
  scan: Scan,
  field: FieldNode,
  tag: number,
  at: number,
  end: number,
  depth: number,
): number {
  const wire = tag & 7;
  if (field.wire === ANY_WIRE) {
    if (field.use) decide(scan, field.use);
    return skip(scan, tag, at, end, depth);
  }
  if (wire !== field.wire) {
    const isPacked = wire === DELIMITED && field.repeated && !field.message;
    if (isPacked) return readPacked(scan, field, at, end);
    return fail(scan, "a field has the wrong wire type");
  }
  if (wire !== GROUP && wire !== DELIMITED) {
    return readNumber(scan, field, at, end);
  }
  const { use, message, trie } = field;
  if (wire === GROUP) {
    if (!message) return fail(scan, "a group has no type");
    if (use) decide(scan, use);
    return walk(scan, message, at, end, depth + 1, tag + 1);
  }
  const pos = readLength(scan, at, end);
  if (pos < 0) return -1;
  const stop = pos + scan.low;
  if (stop === pos && field.implicit) return stop;
  if (use) decide(scan, use);
  if (trie) matchString(scan, trie, pos, stop);
  return message ? walk(scan, message, pos, stop, depth + 1, 0) : stop;
}

function readPacked(
  scan: Scan,
  field: FieldNode,
  at: number,
  end: number,
): number {
  let pos = readLength(scan, at, end);
  const stop = pos + scan.low;
  while (pos >= 0 && pos < stop) pos = readNumber(scan, field, pos, stop);
  return pos;
}

function readNumber(
  scan: Scan,
  field: FieldNode,
  at: number,
  end: number,
): number {
  let pos = at;
  let value = 0;
  let isZero: boolean;
  if (field.wire === VARINT) {
    pos = readVarint(scan, at, end);
    if (pos < 0) return -1;
    value = scan.low;
    isZero = value === 0 && !scan.high;
  } else {
    const stop = at + (field.wire === FIXED32 ? 4 : 8);
    if (stop > end) return fail(scan, TRUNCATED);
    while (pos < stop) value |= scan.bytes[pos++] as number;
    isZero = value === 0;
  }
  if (!isZero || !field.implicit) decideNumber(scan, field, value);
  return pos;
}

function decideNumber(scan: Scan, field: FieldNode, value: number): void {
  if (field.use !== undefined) decide(scan, field.use);
  if (field.values === undefined) return;
  const position = look(field.values.positions, value);
  if (position === undefined) {
    scan.refused = true;
    if (!scan.report) return;
    unknown(scan.report, `${field.owner}.${field.name} = ${String(value)}`);
    return;
  }
  const use = field.valueUses?.[position];
  if (use !== undefined) decide(scan, use);
}
