import { field } from "./field.js";
import { key } from "./key.js";
import type { UseKind } from "./kind.js";
import { string } from "./string.js";
import { value } from "./value.js";

/** Every kind of use of a field, under the name that it has in the lock. */
export const USE_KINDS = { field, value, string, key };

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
