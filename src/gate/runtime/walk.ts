import { decide, matchString, type Scan, unknown } from "./decide.js";
import { examine } from "./examine.js";
import { look, type Unchecked } from "./lookup.js";
import type { FieldNode, MessageNode } from "./nodes.js";
import { valuePart } from "./read-types.js";
import { INSPECT, READ_VARINT, SKIP_DELIMITED, SKIP_VARINT } from "./steps.js";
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

const TWICE = "it sets a oneof, or a field that must be single, twice";

/**
 * Decides every use in one message. A group ends at the tag `closer`, and any
 * other message, whose `closer` is 0, at `end`.
 */
export function walk(
  scan: Scan,
  type: MessageNode,
  at: number,
  end: number,
  depth: number,
  closer: number,
): number {
  if (!type.chooses) return walkFields(scan, type, at, end, depth, closer);
  const { start: outerStart, end: outerEnd, depth: outerDepth, serial } = type;
  openDecisions(scan, type, at, end, depth);
  const pos = walkFields(scan, type, at, end, depth, closer);
  type.start = outerStart;
  type.end = outerEnd;
  type.depth = outerDepth;
  type.serial = serial;
  return pos;
}

/** Walks a message that is one level below `depth`. */
function enter(
  scan: Scan,
  type: MessageNode,
  at: number,
  end: number,
  depth: number,
  closer: number,
): number {
  if (depth >= MAX_DEPTH) return fail(scan, TOO_DEEP);
  const pos = walk(scan, type, at, end, depth + 1, closer);
  if (pos < 0) scan.faultIn ??= type;
  return pos;
}

/** Makes this the nearest message of its type. */
export function openDecisions(
  scan: Scan,
  type: MessageNode,
  at: number,
  end: number,
  depth: number,
): void {
  type.start = at;
  type.end = end;
  type.depth = depth;
  type.serial = ++scan.serial;
}

/** The hot loop: common fields of one byte's length cost it no call. */
function walkFields(
  scan: Scan,
  type: MessageNode,
  at: number,
  end: number,
  depth: number,
  closer: number,
): number {
  const { bytes } = scan;
  const { steps } = type;
  const serial = ++scan.serial;
  let pos = at;
  while (pos < end) {
    let tag = bytes[pos++] as number;
    let step = steps[tag] as number;
    if (tag > 127 || tag < 8) {
      pos = readTag(scan, pos - 1, end);
      if (pos < 0) return -1;
      tag = scan.low;
      step = tag >= 0 && tag < steps.length ? (steps[tag] as number) : INSPECT;
    }
    if (step === INSPECT) {
      if (tag === closer) return pos;
      pos = inspect(scan, type, tag, pos, end, depth, serial);
      if (pos < 0) return -1;
      continue;
    }
    if (pos === end) return fail(scan, TRUNCATED);
    let size = bytes[pos++] as number;
    if (step === SKIP_VARINT) {
      if (size < 128) continue;
      const first = pos - 1;
      while (size > 127 && pos < end) size = bytes[pos++] as number;
      if (size > 127 || pos - first > 9) pos = readVarint(scan, first, end);
      if (pos < 0) return -1;
      continue;
    }
    if (step === READ_VARINT) {
      const field = type.near[tag >> 3] as FieldNode;
      if (isRepeat(scan, field, depth, serial)) return fail(scan, TWICE);
      if (size > 127) pos = readNumber(scan, field, pos - 1, end);
      else if (size > 0 || !field.implicit) decideNumber(scan, field, size);
      if (pos < 0) return -1;
      continue;
    }
    if (size > 127) {
      pos = readLength(scan, pos - 1, end);
      if (pos < 0) return -1;
      size = scan.low;
    }
    if (size > end - pos) return fail(scan, TRUNCATED);
    const start = pos;
    pos += size;
    if (step === SKIP_DELIMITED) continue;
    const field = type.near[tag >> 3] as FieldNode;
    if (isRepeat(scan, field, depth, serial)) return fail(scan, TWICE);
    if (size === 0 && field.implicit) continue;
    const { use, trie, message } = field;
    if (use !== undefined) decide(scan, use);
    if (trie !== undefined) matchString(scan, trie, start, pos);
    if (message === undefined) continue;
    if (depth === MAX_DEPTH) return fail(scan, TOO_DEEP);
    const stop = message.chooses
      ? walk(scan, message, start, pos, depth + 1, 0)
      : walkFields(scan, message, start, pos, depth + 1, 0);
    if (stop < 0) {
      scan.faultIn ??= message;
      return -1;
    }
  }
  if (type.defaults) applyDefaults(scan, type.defaults, depth, serial);
  return closer === 0 ? pos : fail(scan, TRUNCATED);
}

/** Agents merge such repeats, each in its own way, so none is let through. */
function isRepeat(
  scan: Scan,
  field: FieldNode,
  depth: number,
  serial: number,
): boolean {
  if (field.cell < 0) return false;
  const cell = depth * scan.width + field.cell;
  if (scan.stamps[cell] === serial) return true;
  scan.stamps[cell] = serial;
  return false;
}

function applyDefaults(
  scan: Scan,
  fields: Unchecked<FieldNode>,
  depth: number,
  serial: number,
): void {
  const { length } = fields;
  for (let index = 0; index < length; index++) {
    const field = fields[index] as FieldNode;
    if (isRepeat(scan, field, depth, serial)) continue;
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
  serial: number,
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
  if (isRepeat(scan, field, depth, serial)) return fail(scan, TWICE);
  const pos = readField(scan, field, tag, at, end, depth);
  if (pos < 0 || !(field.tried ?? field.bits ?? field.holds)) return pos;
  const payload = examine(scan, field, tag, at, pos);
  if (!payload) return pos;
  const { here } = scan;
  const ofAny = depth + (field.isMap ? 2 : 1);
  if (enter(scan, payload, here.at, here.end, ofAny, 0) >= 0) return pos;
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
    return enter(scan, message, at, end, depth, tag + 1);
  }
  const pos = readLength(scan, at, end);
  if (pos < 0) return -1;
  const stop = pos + scan.low;
  if (stop === pos && field.implicit) return stop;
  if (use) decide(scan, use);
  if (trie) matchString(scan, trie, pos, stop);
  return message ? enter(scan, message, pos, stop, depth, 0) : stop;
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
