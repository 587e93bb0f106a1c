// A gate, in a form that no language owns. `lower.ts` makes one from a contract, and each language
// prints it. It is a small program that calls a *reader*, which each language writes by hand.
//
// The reader walks the bytes and records findings. It never throws: at the first fault in the bytes
// it records that, and from then on `next`, `item` and `path` are false, so that every loop ends.
import type { Span } from "../../contract/ranges.js";

/** In snake_case. It is no keyword, and differs from the others in scope by more than case and `_`. */
export type Name = string;

export interface Program {
  /** A word of either direction has `announced`. */
  hasAnnounced: boolean;
  /** Those of both directions, without the retired ones. */
  words: GateWord[];
  /** The oldest version that is served, or "" for any. Absent where neither side has one. */
  oldest?: { agent: string; platform: string };
  /** The names of the roots that are sent, in both directions, sorted. */
  roots: string[];
  /** The names of the received roots that announce words, in both directions. */
  announcers: string[];
  /** What the messages around a use say. Each is "" or false at the start of a pass. */
  around: { name: Name; type: "text" | "bool"; comment: string }[];
  /** `dispatch_sent` and `dispatch_received` come first. Each takes only the reader. */
  functions: GateFunction[];
}

export interface GateWord {
  name: string;
  /** For a language that keeps a word's constant in the same scope as functions and locals. */
  id: Name;
  isReverse: boolean;
  since?: string;
  /** The first that has a peer's version gives the cause. */
  broken: Caveat[];
  /** Its spans are the versions that are new enough for the word. With none, that is not known. */
  conditional?: Caveat;
}

export interface Caveat {
  /** One or more sentences. */
  why: string;
  spans: Span[];
}

export type GateFunction =
  | { name: Name; body: Statement[] }
  /** A message that no word touches. It reads as a body would that has a case for each field. */
  | { name: Name; type: string; row: RowField[] };

export interface RowField {
  number: number;
  name: string;
  /** That of an element, or of a map's value. */
  wire: Wire;
  /** It is a list of numbers, which may be packed. */
  isList?: true;
  /** It is a map, with keys of this wire type. */
  key?: Wire;
  /** A bit, below 2^30. A message may set only one of the fields that share it, once. */
  once?: number;
  /** An enum's numbers, as the two ends of each run. */
  values?: number[];
  /** The function that reads the message in it. */
  read?: Name;
}

/** A map's value of an external type may be a message or an enum, so it is `EITHER`. */
export type Wire = "VARINT" | "FIXED64" | "LENGTH" | "FIXED32" | "EITHER";

export type Statement =
  | Call
  /** A local that is assigned later, and is read somewhere. One of `keys` starts as no keys. */
  | { kind: "let"; name: Name; type: "text" | "bool" | "count" | "keys"; value?: Expression }
  | { kind: "const"; name: Name; value: Expression }
  | { kind: "set"; target: Variable; value: Expression }
  | { kind: "increment"; target: Variable }
  /** Calls a function of the program. */
  | { kind: "run"; name: Name }
  | { kind: "if"; test: Expression; body: Statement[]; otherwise?: Statement[] }
  | { kind: "while"; test: Expression; body: Statement[] }
  /** It has at least one case. No case falls through, and no label stands twice. */
  | { kind: "switch"; on: Expression; cases: SwitchCase[]; otherwise?: Statement[] };

export interface SwitchCase {
  labels: (string | number)[];
  /** A name from the protos, or a letter or digit. */
  comment?: string;
  body: Statement[];
}

export type Variable =
  | { kind: "local"; name: Name }
  | { kind: "around"; name: Name }
  /** The number of the field that `next` found, and the full name of the message that is being read. */
  | { kind: "reader"; name: "field" | "type" };

export type Expression =
  /** A text for people, a small number, or a bool. */
  | string
  | number
  | boolean
  | Variable
  | Call
  /** A text to be compared with bytes, as UTF-8. */
  | { kind: "bytes"; text: string }
  | { kind: "wire"; wire: Wire }
  | { kind: "word"; name: string }
  | { kind: "function"; name: Name }
  | { kind: "not"; of: Expression }
  | { kind: "and" | "or"; of: Expression[] }
  /** The first of these texts that is not empty. There are at least two. */
  | { kind: "first"; of: Expression[] }
  /** A bigint is a bound that the type on the left can hold, but perhaps no JavaScript number. */
  | { kind: "compare"; left: Expression; operator: Operator; right: string | number | bigint };

export type Operator = "=" | "!=" | "<" | "<=" | ">" | ">=";

/** A method of the reader, or of the `value` or the map's `key` that it last read. */
export type Call =
  | { kind: "call"; on: "reader"; method: ReaderMethod; args: Expression[] }
  | { kind: "call"; on: "value" | "key"; method: ValueMethod; args: Expression[] };

/** typescript/reader/reader.ts says what each does. */
export type ReaderMethod =
  | "any"
  | "arm"
  | "distinct"
  | "enter"
  | "entry"
  | "forget"
  | "group"
  | "holds"
  | "item"
  | "known_bits"
  | "list"
  | "message"
  | "need"
  | "next"
  | "once"
  | "path"
  | "paths"
  | "peek"
  | "read"
  | "reverse"
  | "root"
  | "skip"
  | "skip_any"
  | "skip_list"
  | "struct_key"
  | "uncovered"
  | "unknown_field"
  | "unknown_root"
  | "unknown_type"
  | "unknown_value"
  | "wrapped";

/** typescript/reader/value.ts says what each does. */
export type ValueMethod =
  | "begins"
  | "byte"
  | "has_bit"
  | "has_bytes"
  | "int32"
  | "int64"
  | "is"
  | "is_outside"
  | "is_set"
  | "skip_step"
  | "take_step"
  | "then_ends_with"
  | "then_has"
  | "uint32"
  | "uint64"
  | "unzigzag";
