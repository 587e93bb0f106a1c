// A large protocol has hundreds of messages that no word touches. Each is one row, and not a function.

import { known } from "../../base/collections.js";
import { isFollowed } from "../../contract/masks.js";
import { childOf, type Field, isSingular } from "../../contract/types.js";
import { isExternal, isLeaf } from "../../contract/well-known.js";
import { keyWire, valueRuns, wireName } from "./field.js";
import type { GateFunction, RowField } from "./program.js";
import type { Reading } from "./reading.js";

/** Fewer are shorter as functions than as rows with the code that reads rows. */
const MIN_ROWS = 24;

/** A row is one line, and has a bit for each field that must be single. */
const MAX_FIELDS = 30;

/** The types that are rows. */
export function rowTypes(reading: Reading): Set<string> {
  const { contract, functions, uses, questions, isStrict } = reading;
  const isPlain = ({ bits, holds, embedded, group, type }: Field): boolean =>
    !(bits ?? holds ?? embedded ?? group) && !isExternal(contract, type);
  const types = [...functions.keys()].filter((type) => {
    const fields = reading.fieldsOf(type);
    if (fields.some((field) => isFollowed(contract, field))) return false;
    const isTouched = uses.has(type) || questions.has(type) || isLeaf(contract, type);
    return isStrict && !isTouched && fields.length <= MAX_FIELDS && fields.every(isPlain);
  });
  return new Set(types.length < MIN_ROWS ? [] : types);
}

export function rowOf(reading: Reading, type: string): GateFunction {
  const { contract, functions } = reading;
  const fields = reading.fieldsOf(type);
  const row = fields.map((field): RowField => {
    const { number, name, oneof } = field;
    const child = childOf(field);
    const first = fields.findIndex((each) => each === field || (oneof && each.oneof === oneof));
    const isSingle = oneof !== undefined || (child !== undefined && isSingular(field));
    return {
      number,
      name,
      wire: wireName(field),
      isList: (field.label === "repeated" && wireName(field) !== "LENGTH") || undefined,
      key: keyWire(field),
      once: isSingle ? 1 << first : undefined,
      values: field.kind === "enum" ? valueRuns(contract, field).flat() : undefined,
      read: child && known(functions, child),
    };
  });
  return { name: known(functions, type), type, row };
}
