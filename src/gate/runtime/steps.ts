import { LOW_CELLS } from "./frames.js";
import type { FieldNode, MessageNode } from "./nodes.js";
import { NO_LIMIT } from "./signs.js";
import type { Standing } from "./standing.js";
import { countedBounds, liveTried, watchOf } from "./watch.js";
import { DELIMITED, FIXED32, FIXED64, VARINT } from "./wire.js";

// Each standing has one table of integers, which says what the skim does, so
// that a common field costs it no object and no call. It grows as messages call
// for it: a row for each type, and a record for each field that can matter.
//
// A row has a step for each tag, or 0. A step has an action in its low three
// bits, two flags, five bits for the field's cell plus one, and then a place in
// the table: that of its record if it is `WATCHED`, or else of its message's row.

export const NUMBER = 1;
export const BYTES = 2;
export const NESTED = 3;
/** Unless it is watched, its place is the size of its numbers, or 0. */
export const PACKED = 4;
export const FOUR = 5;
const EIGHT = 6;
export const WATCHED = 8;
/** A message in a `bytes` field, which is not set if it is empty. */
export const IMPLICIT = 16;
export const CELL_SHIFT = 5;
/** In place of a cell, for a field that adds to its message's count. */
export const COUNTED = 992;
export const PLACE_SHIFT = 10;
/** In place of a step, for a tag that is left to the walk. It has no action. */
const WALKED = 8;

/**
 * No tag is below 8, so a row starts with eight times each of these: its `id`,
 * its size, the count beyond which its counted fields are left to the walk, the
 * count below which its one counted field is examined, and that field's number.
 */
export const TYPE_AT = 0;
export const SIZE_AT = 1;
export const LIMIT_AT = 2;
export const LEAST_AT = 3;
export const COUNTED_AT = 4;
/** Before the row of a home or a holder's type are slots for allowed marks. */
const SLOTS = 64;

/**
 * A record has the position of its watch, its message's row, and then for each
 * kind of value the marks that it was found to leave, or -1. Where the kind does
 * not settle that, it has minus the place of a sieve, or of cuts. Where a
 * number runs an errand, it has minus the place of three things: the `id` of
 * the home, the marks for that, and those for its own message.
 */
export const WATCH_AT = 0;
export const ROW_AT = 1;
export const KINDS_AT = 2;

/** Messages are of one kind. A string's is its first byte, or this if empty. */
export const EMPTY = 256;

/** A varint of one byte is its own kind. Longer ones go by their top bit. */
export function kindOf(last: number, length: number): number {
  return length === 1 ? last : (160 + (length << 3) - Math.clz32(last)) | 0;
}

export function slotOf(row: number, marks: number): number {
  return (row - 1 - (Math.imul(marks, 0x61c88647) >>> 26)) | 0;
}

/** At a million integers, the table gets no more steps, sieves or errands. */
export function isFull({ table }: Standing): boolean {
  return table.length >= 1 << (30 - PLACE_SHIFT);
}

/** Returns the place of the first. */
export function append({ table }: Standing, numbers: number[]): number {
  const place = table.length;
  for (const number of numbers) (table as number[]).push(number | 0);
  return place;
}

function repeat(number: number, count: number): number[] {
  return new Array<number>(count).fill(number);
}

export function rowOf(standing: Standing, type: MessageNode): number {
  const row = standing.rows[type.id] as number;
  return row > 0 ? row : addRow(standing, type);
}

function addRow(standing: Standing, type: MessageNode): number {
  const before = type.homed.length > 0 || type.holder ? SLOTS : 1;
  const size = 8 * Math.max(16, type.near.length);
  const row = append(standing, repeat(0, before + size)) + before;
  standing.table[row + TYPE_AT] = 8 * type.id;
  standing.table[row + SIZE_AT] = 8 * size;
  standing.table[row + LIMIT_AT] = 8 * NO_LIMIT;
  standing.rows[type.id] = row;
  return row;
}

/** The step for a tag, which is made if need be. 0 leaves it to the walk. */
export function stepForTag(
  standing: Standing,
  type: MessageNode,
  tag: number,
): number {
  const row = rowOf(standing, type);
  const { table } = standing;
  if (tag < 8 || tag >= (table[row + SIZE_AT] as number) >> 3) return 0;
  const known = table[row + tag] as number;
  if (known !== 0) return known === WALKED ? 0 : known;
  const field = type.near[tag >> 3] as FieldNode | undefined;
  let step = 0;
  if (!field) step = type.isLeaf ? actionOf(tag & 7) : 0;
  else if (field.wire === (tag & 7)) step = stepOf(standing, type, field);
  else if (field.repeated && field.wire >= 0 && (tag & 7) === DELIMITED) {
    step = packedStep(stepForTag(standing, type, tag - DELIMITED + field.wire));
  }
  table[row + tag] = step === 0 ? WALKED : step;
  return step;
}

/** Given the step for one of the numbers. */
function packedStep(step: number): number {
  if (step === 0) return 0;
  if ((step & WATCHED) !== 0) return (step & ~7) | PACKED;
  const size = step === NUMBER ? 0 : step === FOUR ? 4 : 8;
  return PACKED | (size << PLACE_SHIFT);
}

function actionOf(wire: number): number {
  if (wire === FIXED32) return FOUR;
  if (wire === FIXED64) return EIGHT;
  if (wire === DELIMITED) return BYTES;
  return wire === VARINT ? NUMBER : 0;
}

function stepOf(
  standing: Standing,
  type: MessageNode,
  field: FieldNode,
): number {
  const { wire, cell, message, implicit, holds, isMap } = field;
  if (actionOf(wire) === 0 || cell >= LOW_CELLS || isFull(standing)) return 0;
  const action = message ? NESTED : actionOf(wire);
  let step =
    action | (message && implicit ? IMPLICIT : 0) | ((cell + 1) << CELL_SHIFT);
  const watch = watchOf(standing, type, field);
  if (holds && isMap && !(watch?.types && isPlainEntry(standing, message))) {
    return 0;
  }
  if (countField(standing, rowOf(standing, type), field)) step |= COUNTED;
  const { table } = standing;
  const row = message ? rowOf(standing, message) : 0;
  if (!watch) return step | (row << PLACE_SHIFT);
  const hasKinds = action === NUMBER || action === BYTES || watch.types;
  const kinds = hasKinds ? EMPTY + 1 : 1;
  const record = append(standing, repeat(-1, KINDS_AT + kinds));
  table[record + WATCH_AT] = standing.watches.push(watch) - 1;
  table[record + ROW_AT] = row;
  return step | WATCHED | (record << PLACE_SHIFT);
}

/** Whether a dash may pass over an entry's key, and its value's own tag. */
function isPlainEntry(standing: Standing, entry?: MessageNode): boolean {
  if (!entry) return false;
  return entry.fields.every(
    (part) => part.wire === DELIMITED && !watchOf(standing, entry, part),
  );
}

/** Narrows a row's safe counts to those of this field. Says if it has any. */
function countField(
  standing: Standing,
  row: number,
  field: FieldNode,
): boolean {
  const { table } = standing;
  let isCounted = false;
  for (const { test } of liveTried(standing, field)) {
    const bounds = countedBounds(standing, test);
    if (!bounds) continue;
    const [least, limit] = [row + LEAST_AT, row + LIMIT_AT];
    table[least] = Math.max(table[least] as number, 8 * bounds[0]);
    table[limit] = Math.min(table[limit] as number, 8 * bounds[1]);
    table[row + COUNTED_AT] = 8 * field.number;
    isCounted = true;
  }
  return isCounted;
}
