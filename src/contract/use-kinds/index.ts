import { bit } from "./bit.js";
import { bool } from "./bool.js";
import { count } from "./count.js";
import { field } from "./field.js";
import { held } from "./held.js";
import { key } from "./key.js";
import type { UseKind } from "./kind.js";
import { number } from "./number.js";
import { string } from "./string.js";
import { text } from "./text.js";
import { value } from "./value.js";

/** Every kind of use of a field, under the name that it has in the lock. The first whose syntax fits reads a spelling. */
export const USE_KINDS = { field, number, value, bool, string, key, text, bit, count, held };

type Kinds = typeof USE_KINDS;

export type FieldUse = {
  [Name in keyof Kinds]: Kinds[Name] extends UseKind<infer Detail>
    ? { kind: Name; type: string; field: number } & Detail
    : never;
}[keyof Kinds];

export function kindOf(use: FieldUse): UseKind<FieldUse> {
  return USE_KINDS[use.kind] as unknown as UseKind<FieldUse>;
}

/** For code that treats all kinds alike. */
export const EVERY_KIND = Object.entries(USE_KINDS) as [FieldUse["kind"], UseKind<object>][];
