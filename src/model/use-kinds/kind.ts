// What each kind of use of a field has to define. A new kind is one file here, a line in index.ts,
// and its matching in the gates.
import type { ZodMiniType } from "zod/mini";
import type { Field, Types } from "../types.js";

/** A name that does not resolve. Whoever catches it knows the place. */
export class NameError extends Error {}

/** One way to put a field on the wire: its value, or one of its elements. */
export interface Setting {
  field: number;
  /** An enum's number. */
  value?: number;
  /** A string. Where it is absent, it is one that no use spells. */
  text?: string;
  /** A map's key, likewise. */
  key?: string;
}

/** The field that a use is about. */
export interface Subject {
  types: Types;
  field: Field;
}

/** `Detail` is what a use of this kind has beside its kind, type and field. */
export interface UseKind<Detail> {
  /** How it is written, for someone who wrote no known form. */
  form: string;
  /** Matches what follows the field's name. The groups go to `read`. */
  syntax: RegExp;
  /** Throws a `NameError` where the form does not fit the field, which is written as `name`. */
  read(groups: string[], subject: Subject, name: string): Detail;
  /** What follows the field's name. `read` gives the use back from it. */
  spell(use: Detail, subject: Subject): string;
  /** Its keys in the lock. */
  lock: { [Key in keyof Detail]: ZodMiniType<Detail[Key]> };
  /** Tells apart the uses of one field. It orders the lock, so it never changes. */
  key(use: Detail): string;
  /** Whether any message can have it. */
  isPossible(use: Detail, subject: Subject): boolean;
  matches(use: Detail, setting: Setting): boolean;
  /** Every use of this kind that the setting can match, so that none has to be searched for. */
  candidates(setting: Setting): Detail[];
  /** The setting that has this use, and as few others as possible. */
  least(use: Detail): Omit<Setting, "field">;
}
