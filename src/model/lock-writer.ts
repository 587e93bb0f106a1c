import { derived, sortedBy, uniqueBy } from "./collections.js";
import { type Contract, derivedConstant, unwrapped, type Word } from "./contract.js";
import type { Field, Range } from "./types.js";
import { type Entry, entryKey } from "./uses.js";

export const LOCK_FORMAT = 1;

/** The contract as sorted JSON, one fact a line. */
export function formatLock(contract: Contract): string {
  const named = <T extends { name: string }>(items: Map<string, T>): T[] =>
    sortedBy(items.values(), (item) => item.name);
  const lock = {
    "@generated": "by capword. After a merge conflict here, run `capword generate`.",
    format: LOCK_FORMAT,
    sends: contract.sends.toSorted(),
    calls: contract.calls.toSorted(),
    receives: contract.receives.toSorted(),
    words: named(contract.words).map(wordRecord),
    harmless: entryRecords(contract.harmless),
    agents: named(contract.agents).map(({ name, announces, declines }) => ({
      name,
      announces: announces.toSorted(),
      declines: sortedBy(declines, ([word]) => word).map(([word, why]) => ({
        word,
        why: unwrapped(why),
      })),
    })),
    services: named(contract.services).map(({ name, methods }) => ({
      name,
      methods: named(methods).map(({ name, request, response, streams }) => ({
        name,
        request,
        response,
        streams,
      })),
    })),
    messages: named(contract.messages).map(({ name, fields, reserved }) => ({
      name,
      fields: [...fields.values()].sort((a, b) => a.number - b.number).map(fieldRecord),
      reserved: unlessEmpty<Range>(reserved),
    })),
    enums: named(contract.enums).map(({ name, values, reserved }) => ({
      name,
      values: [...values].sort(([a], [b]) => a - b).map(([number, names]) => ({ number, names })),
      reserved: unlessEmpty<Range>(reserved),
    })),
  };
  return `${layOut(lock, "")}\n`;
}

/** The same, worked out once for a contract that no longer changes. */
export const lockText: (contract: Contract) => string = derived(formatLock);

function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

function wordRecord(word: Word): object {
  const { typescript, rust } = word.constant;
  const isDerived = typescript === rust && rust === derivedConstant(word.name);
  return {
    name: word.name,
    means: unwrapped(word.means),
    why: unwrapped(word.why),
    since: word.since,
    constant: isDerived ? undefined : { typescript, rust },
    reworded: unlessEmpty(word.reworded.map(unwrapped)),
    tightens: word.tightens && unwrapped(word.tightens),
    retired: word.retired && unwrapped(word.retired),
    provisional: word.provisional,
    covers: entryRecords(word.covers),
  };
}

function entryRecords(entries: (Entry & { why?: string })[]): object[] {
  const records = entries.map(({ use, with: list, why }) => ({
    use,
    with: list,
    why: why && unwrapped(why),
  }));
  const key = (record: (typeof records)[number]): string => `${entryKey(record)} ${record.why}`;
  return sortedBy(uniqueBy(records, key), key);
}

/** Fixes the order of keys, which must not depend on how the field was read. */
function fieldRecord(field: Field): Field {
  const { number, name, label, kind, type, key, oneof, group, embedded, json } = field;
  return {
    number,
    name,
    label,
    kind,
    type,
    key,
    oneof,
    default: field.default,
    group,
    embedded,
    json,
  };
}

/** The lock and its sections' items take a line for each key. Anything deeper takes one line. */
function layOut(value: unknown, indent: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  if (Array.isArray(value)) {
    if (value.length === 0) return "[]";
    const items = value.map((item) =>
      indent.length > 2 ? JSON.stringify(item) : layOut(item, inner),
    );
    return `[\n${inner}${items.join(`,\n${inner}`)}\n${indent}]`;
  }
  if (indent.length > 4) return JSON.stringify(value);
  const lines = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${inner}"${key}": ${layOut(item, inner)}`);
  return `{\n${lines.join(",\n")}\n${indent}}`;
}
