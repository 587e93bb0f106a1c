import type { FieldNode, MessageNode } from "./nodes.js";
import { ANY_WIRE, DELIMITED, VARINT } from "./wire.js";

export const INSPECT = 0;
export const SKIP_VARINT = 1;
export const SKIP_DELIMITED = 2;
const READ_DELIMITED = 3;
export const READ_VARINT = 4;

/** Field numbers below this have a tag of one or two bytes. */
const NEAR = 2048;

/** Fills in what the walk reads, once every use is on its field. */
export function planSteps(message: MessageNode): void {
  const { fields, near } = message;
  for (const field of fields) {
    if (field.number < NEAR) {
      while (near.length < field.number) near[near.length] = undefined;
      near[field.number] = field;
    } else {
      message.far ??= new Map();
      message.far.set(field.number, field);
    }
  }
  message.steps = new Uint8Array(8 * Math.max(32, near.length));
  for (const field of fields) {
    if (field.number >= NEAR || field.wire === ANY_WIRE) continue;
    message.steps[8 * field.number + field.wire] = stepOf(field);
  }
}

function stepOf(field: FieldNode): number {
  const { cell, use, message, values, trie, wire } = field;
  if (field.tried ?? field.bits ?? field.holds) return INSPECT;
  const isPlain = cell < 0 && !(use ?? message ?? values ?? trie);
  if (wire === DELIMITED) return isPlain ? SKIP_DELIMITED : READ_DELIMITED;
  if (wire !== VARINT) return INSPECT;
  return isPlain ? SKIP_VARINT : READ_VARINT;
}

/** A map's key and value count as zero where absent, so a scan notes each. */
export function planEntry(entry: MessageNode): void {
  const watched = entry.fields.filter((field) => field.values ?? field.trie);
  for (const field of watched) if (field.cell < 0) field.cell = entry.cells++;
  if (watched.length > 0) entry.defaults = watched;
}
