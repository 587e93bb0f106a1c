import type { GlobNode } from "./globs.js";
import type { Lookup, Unchecked } from "./lookup.js";
import type { Pattern } from "./patterns.js";

// The data is read into objects of one shape each, which the engine reads fast.

export interface MessageNode {
  /** Its position in `types`. */
  id: number;
  name: string;
  /** A well-known or external type, which may hold anything. */
  isLeaf: boolean;
  fields: FieldNode[];
  /** The fields with a low number, and the rest, by number. */
  near: Unchecked<FieldNode | undefined>;
  far: Map<number, FieldNode> | undefined;
  /** A map entry's fields that matter even when absent. */
  defaults: Unchecked<FieldNode>;
  /** How many of a frame's cells its fields and decisions take. */
  cells: number;
  /** The uses whose home it is. */
  homed: UseNode[];
  /** For a map's entry or a mask whose contents have uses: its one field. */
  holder: FieldNode | undefined;
}

export interface FieldNode {
  owner: string;
  name: string;
  number: number;
  /** Its wire type when it is not packed. */
  wire: number;
  repeated: boolean;
  implicit: boolean;
  isMap: boolean;
  /** Fields that share a cell may come only once between them. Else -1. */
  cell: number;
  message: MessageNode | undefined;
  /** The arms of its oneof, and the values of its enum. */
  arms: Options | undefined;
  values: Options | undefined;
  /** The use of being set at all. */
  use: UseNode | undefined;
  /** By the value's position. */
  valueUses: (UseNode | undefined)[] | undefined;
  patterns: Pattern[] | undefined;
  trie: TrieNode | undefined;
  /** What the uses at home in its message ask of it. */
  questions: Question[] | undefined;
  /** In a map, these four are about the values. */
  integer: IntegerType;
  tried: Unchecked<TriedNode> | undefined;
  bits: BitsNode | undefined;
  holds: Unchecked<HeldNode> | undefined;
}

/** How a number is read. A bool or a float is read as its bits. */
export interface IntegerType {
  wire: number;
  isWide: boolean;
  isSigned: boolean;
  isZigzag: boolean;
}

/** The known bits, which an enum's values confine to the low 32. */
export interface BitsNode {
  low: number;
  names: Map<number, string | undefined>;
}

/** A type that an `Any` may hold. */
export interface HeldNode {
  name: GlobNode;
  message: MessageNode;
}

/** A use, as a question about a field's elements. */
export interface TestNode {
  kind: number;
  message: MessageNode;
  field: FieldNode;
  /** Where a scan keeps its answer for a whole message, or -1. */
  cell: number;
  key: GlobNode | undefined;
  glob: GlobNode | undefined;
  isUnlike: boolean;
  /** The halves of a bound or of a bit. */
  upper: number;
  low: number;
  accepts: number;
}

/** A use that no table leads to. */
export interface TriedNode {
  test: TestNode;
  use: UseNode;
}

/** Arms or enum values. Each one's number leads to its position in `names`. */
export interface Options {
  positions: Lookup<number>;
  names: string[];
  numbers: number[];
}

/** What a `with` list draws from: a oneof, an enum field, or the roots. */
export interface DecisionNode extends Omit<Options, "numbers"> {
  /** Undefined for the roots. */
  message: MessageNode | undefined;
  /** Where a scan keeps its answer. */
  cell: number;
  /** The enum field's number, or 0. */
  field: number;
  /** The position that an absent field stands for, or -1. */
  absent: number;
}

/** What a condition or a `with` list asks of a message. */
export type Question = TestNode | DecisionNode;

/** An outcome is the number of a set of words that are needed together. */
export interface Entries {
  /** The outcome of those that have no `with`, or -1. */
  always: number;
  limits: Unchecked<LimitNode>;
}

export interface UseNode extends Entries {
  id: number;
  name: string;
  short: string;
  /** Where an entry has conditions, all of the use's entries are here. */
  guarded: Unchecked<GuardedNode> | undefined;
  /** The type that all its commands and conditions are in, if there is one. */
  home: MessageNode | undefined;
}

export interface GuardedNode extends Entries {
  conditions: Unchecked<ConditionNode>;
}

export interface ConditionNode {
  /** Where there is none, it is true of the roots at these positions. */
  test: TestNode | undefined;
  roots: number[];
  wanted: boolean;
}

export interface LimitNode {
  decision: DecisionNode;
  /** By the command's position. */
  outcomes: Lookup<number>;
  all: number[];
}

/** The patterns on one string, with a node wherever they part or end. */
export interface TrieNode {
  /** The bytes that all of them have next. */
  lead: Unchecked<number>;
  prefix: UseNode | undefined;
  exact: UseNode | undefined;
  next: Lookup<TrieNode>;
}

export interface RootNode {
  position: number;
  message: MessageNode;
  uses: Unchecked<UseNode>;
}

export interface Protocol {
  /** Each word's `since`. */
  words: Map<string, string>;
  outcomes: string[][];
  uses: UseNode[];
  roots: Map<string, RootNode>;
  /** The most cells that a message takes. */
  width: number;
  types: MessageNode[];
  /** What agents send. */
  reverse: Protocol | undefined;
}
