/** What capword works out from the registry. Rows refer to others by index. */
export interface Tables<W extends string = string> {
  words: [name: W, since: string][];
  /** Sets of words. */
  outcomes: number[][];
  choices: ChoiceRow[];
  uses: UseRow[];
  /** Each enum's numbers, with the use of each, or -1. */
  enums: [value: number, use: number][][];
  messages: MessageRow[];
  roots: { name: string; message: number; uses: number[] }[];
}

/** The arms of a oneof, the values of an enum field, or the roots. */
export interface ChoiceRow {
  /** Absent for the roots. */
  message?: number;
  /** Where its answer is kept. */
  cell: number;
  /** The enum field's number. */
  field?: number;
  /** The position of the alternative that an absent field stands for. */
  absent?: number;
  alternatives: [key: number, name: string][];
}

export interface UseRow {
  name: string;
  short: string;
  /** The outcome of the entries that have no `with`. */
  always?: number;
  limits: [choice: number, outcomes: [position: number, outcome: number][]][];
}

export interface MessageRow {
  name: string;
  /** A well-known type, which may hold anything. */
  leaf?: true;
  /** A map's entry, whose key and value count as zero where absent. */
  entry?: true;
  fields: FieldRow[];
}

export interface FieldRow {
  number: number;
  /** Its wire type when it is not packed. */
  wire: number;
  repeated?: true;
  implicit?: true;
  /** Fields that share a slot may come only once between them. */
  slot?: number;
  message?: number;
  use?: number;
  /** Its row in `enums`, and its full name. */
  values?: [row: number, name: string];
  /** Each character of `bytes` is one byte of UTF-8. */
  patterns?: [bytes: string, prefix: boolean, use: number][];
}
