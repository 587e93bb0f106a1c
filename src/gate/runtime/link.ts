import { type Lookup, lookupOf, rowAt, type Unchecked } from "./lookup.js";
import type { FieldRow, MessageRow, Tables } from "./tables.js";
import { ANY_WIRE, DELIMITED, VARINT } from "./wire.js";

// The tables, linked into objects of one shape each, which the engine reads fast.

export interface MessageNode {
  row: MessageRow;
  /** By tag: what the walk can do without looking at the field. */
  steps: Unchecked<number>;
  fields: Lookup<FieldNode>;
  /** The fields that `steps` reaches, by number. */
  byNumber: Unchecked<FieldNode | undefined>;
  /** A map entry's fields that matter even when absent. */
  defaults: Unchecked<FieldNode> | undefined;
  /** Whether a `with` list reads a choice in it. */
  chooses: boolean;
  /** The nearest message of this type that the walk is in. */
  start: number;
  end: number;
  depth: number;
  serial: number;
}

export interface FieldNode {
  wire: number;
  repeated: boolean;
  implicit: boolean;
  slot: number;
  message: MessageNode | undefined;
  use: UseNode | undefined;
  /** An enum's numbers. One that has no use is null. */
  values: Lookup<UseNode | null> | undefined;
  name: string;
  trie: TrieNode | undefined;
}

export interface UseNode {
  name: string;
  short: string;
  always: number;
  limits: Unchecked<LimitNode>;
}

export interface LimitNode {
  choice: ChoiceNode;
  outcomes: Lookup<number>;
}

export interface ChoiceNode {
  message: MessageNode | undefined;
  cell: number;
  field: number;
  absent: number;
  positions: Lookup<number>;
  names: string[];
}

export interface TrieNode {
  prefix: UseNode | undefined;
  exact: UseNode | undefined;
  next: Lookup<TrieNode>;
}

export interface RootNode {
  index: number;
  message: MessageNode;
  uses: Unchecked<UseNode>;
}

export const INSPECT = 0;
export const SKIP_VARINT = 1;
export const SKIP_DELIMITED = 2;
const READ_DELIMITED = 3;
export const READ_VARINT = 4;

export function link(tables: Tables): Map<string, RootNode> {
  const messages = tables.messages.map(emptyNode);
  const choices = tables.choices.map((row): ChoiceNode => {
    const message =
      row.message === undefined ? undefined : rowAt(messages, row.message);
    if (message) message.chooses = true;
    return {
      message,
      cell: row.cell,
      field: row.field ?? 0,
      absent: row.absent ?? -1,
      positions: lookupOf(row.alternatives.map(([key], at) => [key, at])),
      names: row.alternatives.map(([, name]) => name),
    };
  });
  const uses = tables.uses.map((row): UseNode => {
    const limits = row.limits.map(([choice, outcomes]) => ({
      choice: rowAt(choices, choice),
      outcomes: lookupOf(outcomes),
    }));
    const { name, short, always = -1 } = row;
    return { name, short, always, limits };
  });
  const enums = tables.enums.map((values) =>
    lookupOf(values.map(([value, use]) => [value, uses[use] ?? null])),
  );
  for (const message of messages) {
    const fields = message.row.fields.map((row): [number, FieldNode] => [
      row.number,
      {
        wire: row.wire,
        repeated: row.repeated === true,
        implicit: row.implicit === true,
        slot: row.slot ?? -1,
        message: messages[row.message ?? -1],
        use: uses[row.use ?? -1],
        values: enums[row.values?.[0] ?? -1],
        name: row.values?.[1] ?? "",
        trie: row.patterns && trieOf(row.patterns, 0, uses),
      },
    ]);
    message.fields = lookupOf(fields);
    for (const [number, field] of fields) {
      if (number < 2048) message.byNumber[number] = field;
    }
    const watched = fields.map(([, f]) => f).filter((f) => f.values ?? f.trie);
    if (message.row.entry && watched.length > 0) message.defaults = watched;
  }
  const roots = new Map<string, RootNode>();
  for (const row of tables.roots) {
    roots.set(row.name, {
      index: roots.size,
      message: rowAt(messages, row.message),
      uses: row.uses.map((use) => rowAt(uses, use)),
    });
  }
  return roots;
}

function emptyNode(row: MessageRow): MessageNode {
  const last = row.fields.reduce((high, f) => Math.max(high, f.number), 0);
  const steps = new Uint8Array(8 * Math.max(32, Math.min(last + 1, 2048)));
  for (const field of row.fields) {
    if (field.number >= 2048 || field.wire === ANY_WIRE) continue;
    steps[8 * field.number + field.wire] = step(field);
  }
  return {
    row,
    steps,
    fields: lookupOf([]),
    byNumber: Array.from({ length: Math.min(last + 1, 2048) }, () => undefined),
    defaults: undefined,
    chooses: false,
    start: 0,
    end: 0,
    depth: -1,
    serial: 0,
  };
}

function step(field: FieldRow): number {
  const { slot, use, message, values, patterns, wire } = field;
  const isPlain = (slot ?? use ?? message ?? values ?? patterns) === undefined;
  if (wire === DELIMITED) return isPlain ? SKIP_DELIMITED : READ_DELIMITED;
  if (wire !== VARINT) return INSPECT;
  return isPlain ? SKIP_VARINT : READ_VARINT;
}

function trieOf(
  patterns: NonNullable<FieldRow["patterns"]>,
  depth: number,
  uses: UseNode[],
): TrieNode {
  const longer = new Map<number, typeof patterns>();
  let prefix: UseNode | undefined;
  let exact: UseNode | undefined;
  for (const pattern of patterns) {
    const [bytes, isPrefix, use] = pattern;
    if (bytes.length > depth) {
      const group = longer.get(bytes.charCodeAt(depth)) ?? [];
      longer.set(bytes.charCodeAt(depth), group);
      group.push(pattern);
    } else if (isPrefix) prefix = uses[use];
    else exact = uses[use];
  }
  const next: [number, TrieNode][] = [];
  longer.forEach((group, byte) => {
    next.push([byte, trieOf(group, depth + 1, uses)]);
  });
  return { prefix, exact, next: lookupOf(next) };
}
