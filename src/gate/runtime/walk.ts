import { decide, matchString, type Scan, unknown } from "./decide.js";
import { findValue } from "./elements.js";
import { examine, isExamined } from "./examine.js";
import { found } from "./facts.js";
import { type Frame, openFrame, stamp } from "./frames.js";
import { look } from "./lookup.js";
import type { FieldNode, MessageNode } from "./nodes.js";
import { valuePart } from "./read-types.js";
import { skim } from "./skim.js";
import { rowOf } from "./steps.js";
import {
  ANY_WIRE,
  DELIMITED,
  FIXED32,
  fail,
  GROUP,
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
 * Decides every use of a message in `outer`, in order, and returns where it
 * ends. A group ends at the tag `closer`. Any other message has a `closer` of 0,
 * and is left to the skim unless a refusal is being explained.
 */
export function walk(
  scan: Scan,
  type: MessageNode,
  at: number,
  end: number,
  outer: Frame,
  closer: number,
): number {
  const frame = outer.inner;
  if (frame === undefined) return fail(scan, TOO_DEEP);
  const { defaults } = type;
  const isSkimmed = !scan.report && closer === 0 && defaults.length === 0;
  const row = isSkimmed ? rowOf(scan.standing, type) : 0;
  openFrame(frame, type.id, row, at, end);
  if (isSkimmed) return skim(scan, frame) ? end : -1;
  let pos = at;
  let isOpen = closer !== 0;
  while (pos >= 0 && pos < end) {
    pos = readTag(scan, pos, end);
    if (pos < 0) break;
    isOpen &&= scan.low !== closer;
    if (scan.low === closer) break;
    pos = inspectField(scan, frame, scan.low, pos);
  }
  if (pos >= 0 && isOpen) pos = fail(scan, TRUNCATED);
  scan.frame = frame;
  for (let index = 0; pos >= 0 && index < defaults.length; index++) {
    const part = defaults[index] as FieldNode;
    if (!stamp(frame, part.cell)) applyDefault(scan, part);
  }
  if (pos < 0) scan.faultIn ??= type;
  return pos;
}

/** Decides the zero that stands for an entry's absent key or value. */
export function applyDefault(scan: Scan, part: FieldNode): void {
  if (part.trie) matchString(scan, part.trie, 0, 0, decide);
  else decideNumber(scan, part, 0);
}

/** Reads one field, and decides its uses. */
export function inspectField(
  scan: Scan,
  frame: Frame,
  tag: number,
  at: number,
): number {
  const { end, depth } = frame;
  const type = scan.types[frame.type] as MessageNode;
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
  if (field.cell >= 0 && stamp(frame, field.cell)) return fail(scan, TWICE);
  scan.frame = frame;
  const pos = readField(scan, frame, field, tag, at);
  if (pos < 0 || !isExamined(field)) return pos;
  scan.frame = frame;
  const last = findValue(scan, tag, at, pos);
  const payload = examine(scan, field, scan.from, last);
  if (!payload) return pos;
  const { here } = scan;
  const ofAny = found(field.isMap ? frame.inner?.inner : frame.inner);
  const stop = walk(scan, payload, here.at, here.end, ofAny, 0);
  if (stop >= 0) return pos;
  scan.faultIn ??= valuePart(field).message;
  return -1;
}

function readField(
  scan: Scan,
  frame: Frame,
  field: FieldNode,
  tag: number,
  at: number,
): number {
  const { end, depth } = frame;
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
    return walk(scan, message, at, end, frame, tag + 1);
  }
  const pos = readLength(scan, at, end);
  if (pos < 0) return -1;
  const stop = pos + scan.low;
  if (stop === pos && field.implicit) return stop;
  if (use) decide(scan, use);
  if (trie) matchString(scan, trie, pos, stop, decide);
  return message ? walk(scan, message, pos, stop, frame, 0) : stop;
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

export function readNumber(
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
