import type { Unchecked } from "./lookup.js";
import type { FieldNode, MessageNode } from "./nodes.js";
import { DELIMITED, VARINT } from "./wire.js";

// One array says what the walk does at each tag of each message, so that a
// common field costs it no object and no call. A message's steps start at its
// `base`. A step has an action in its low three bits, then the field's cell
// plus one, then the field's `id`.
//
// No valid tag has field number 0 or wire type 7, so those places hold other
// things, each a multiple of eight, which reads as `INSPECT`.

export const INSPECT = 0;
export const NUMBER = 1;
const BYTES = 2;
export const NESTED = 3;
/** A nested message whose field is examined afterwards, unless it is idle. */
export const EXAMINED = 4;

export const CELL_MASK = 1023;
export const ID_SHIFT = 13;

/** From `base`: eight times its `id`, whether it has defaults, and its size. */
export const TYPE_AT = 0;
export const DEFAULTS_AT = 1;
export const SIZE_AT = 2;
/** In place of a field's wire type: its message's `base`. */
export const CHILD_AT = 7;

/** Field numbers below this have a tag of one or two bytes. */
const NEAR = 2048;

export interface Plan {
  steps: Unchecked<number>;
  types: Unchecked<MessageNode>;
  /** By `id`, the fields that have something to decide. 0 is all the rest. */
  fields: (FieldNode | undefined)[];
}

export function isExamined({ tried, bits, holds }: FieldNode): boolean {
  return tried !== undefined || bits !== undefined || holds !== undefined;
}

/** Plans the walk, once every use is on its field. */
export function planSteps(types: MessageNode[]): Plan {
  let size = 0;
  for (const type of types) {
    type.base = size;
    indexFields(type);
    size += sizeOf(type);
  }
  const steps = new Int32Array(size);
  const fields: Plan["fields"] = [undefined];
  types.forEach((type, id) => {
    steps[type.base + TYPE_AT] = 8 * id;
    steps[type.base + DEFAULTS_AT] = type.defaults.length > 0 ? 8 : 0;
    steps[type.base + SIZE_AT] = sizeOf(type);
    for (const field of type.fields) {
      const { number, wire, cell, message } = field;
      if (number >= NEAR || cell >= CELL_MASK) continue;
      if (wire !== VARINT && wire !== DELIMITED) continue;
      const isPlain =
        field.uses.length === 0 && !field.values && !isExamined(field);
      if (!isPlain && fields.length >= 1 << (31 - ID_SHIFT)) continue;
      const id = isPlain ? 0 : fields.push(field) - 1;
      const at = type.base + 8 * number;
      steps[at + wire] = actionOf(field) | ((cell + 1) << 3) | (id << ID_SHIFT);
      steps[at + CHILD_AT] = message?.base ?? INSPECT;
    }
  });
  return { steps, types, fields };
}

/** There is a step for every tag of one byte. */
function sizeOf({ near }: MessageNode): number {
  return 8 * Math.max(16, near.length);
}

function indexFields(message: MessageNode): void {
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
}

function actionOf(field: FieldNode): number {
  if (field.wire === VARINT) return NUMBER;
  if (!field.message) return BYTES;
  return isExamined(field) ? EXAMINED : NESTED;
}

/** A map's key and value count as zero where absent, so a scan notes each. */
export function planEntry(entry: MessageNode): void {
  const watched = entry.fields.filter((field) => field.values ?? field.trie);
  for (const field of watched) if (field.cell < 0) field.cell = entry.cells++;
  entry.defaults = watched;
}
