// What each kind of use of a field has to define. A new kind is one file here, a line in index.ts,
// its keys in lock/schema.ts, and its matching in the gates.
import type { Field, Types } from "../types.js";

/** A name that does not resolve. Whoever catches it knows the place. */
export class NameError extends Error {}

/** One way to put a field on the wire: its value, or one of its elements. */
export interface Setting {
  field: number;
  /** An enum's number. */
  value?: number;
  /** A string, or a path of a `FieldMask`. Where it is absent, it is one that no use spells. */
  text?: string;
  /** A key of a map or a `Struct`, likewise. */
  key?: string;
  /** An integer. */
  number?: bigint;
  bool?: boolean;
  /** How many elements the whole field has. */
  count?: number;
  /** The full name of the type that an `Any` holds. */
  held?: string;
}

/** The text between the stars of a glob. `["a"]` is exactly a, and `["a", ""]` starts with it. */
export type Glob = string[];

/** What a use tells settings apart by. Settings that no cut separates are alike to it. */
export interface Cuts {
  texts?: Glob[];
  keys?: Glob[];
  bounds?: bigint[];
  bits?: bigint[];
  bools?: boolean[];
  counts?: bigint[];
  held?: string[];
}

/** The field that a use is about. */
export interface Subject {
  types: Types;
  field: Field;
  /** Every type that was read, where that is more than those which the roots reach. */
  declared?: Types;
}

/** `Detail` is what a use of this kind has beside its kind, type and field. */
export interface UseKind<Detail> {
  /** How it is written, for someone who wrote no known form. */
  form: string;
  /** Matches what follows the field's name. The groups go to `read`. */
  syntax: RegExp;
  /**
   * Throws a `NameError` where the form does not fit the field, which is written as `name`.
   * Where a simpler kind can say the same, it gives that one, so that a use has one form.
   */
  read(groups: string[], subject: Subject, name: string): Detail | { kind: string };
  /** What follows the field's name. `read` gives the use back from it. */
  spell(use: Detail, subject: Subject): string;
  /** Goes round the field's name, for a form such as `count(Type.field)`. */
  call?: string;
  /** Tells apart the uses of one field. It orders the lock, so it never changes. */
  key(use: Detail): string;
  /** Whether any message can have it. */
  isPossible(use: Detail, subject: Subject): boolean;
  matches(use: Detail, setting: Setting): boolean;
  cuts(use: Detail): Cuts;
  /**
   * For the kinds of format 1, whose uses can be looked up, and of which a message can do without
   * all but the one at issue. Uses of any other kind are tried one by one.
   */
  indexed?: {
    /** Every use of this kind that the setting matches. */
    candidates(setting: Setting): Detail[];
    /** The setting that has this use, and as few others as possible. */
    least(use: Detail): Omit<Setting, "field">;
  };
}

/** The protos have no field, value, method or type of this name. */
export class NoSuchName extends NameError {}
