// A contract to the lock's text: `toLock` gives the shape in schema.ts, and `layOut` the lines.

import { derived, known, sortedBy, uniqueBy } from "../../base/collections.js";
import { type Contract, unwrapped, type Word } from "../contract.js";
import { type Entry, entryKey } from "../entries.js";
import { sortedExamples } from "../example-spelling.js";
import { type Example, type ExampleStep, inKeyOrder } from "../examples.js";
import { chosenConstants } from "../twins.js";
import type { EnumType, Field, MessageType } from "../types.js";
import { LOCK_FORMAT, type Lock, type Sections } from "./schema.js";

/** The contract as sorted JSON, one fact a line. */
export const formatLock = derived((contract: Contract) => `${layOut(toLock(contract), "")}\n`);

/** Keys are written in the order in which they stand here. */
function toLock(contract: Contract): Lock {
  return {
    "@generated": "by capword. After a merge conflict here, run `capword generate`.",
    format: LOCK_FORMAT,
    ...toSections(contract),
    reverse: contract.reverse && toSections(contract.reverse),
  };
}

function toSections(contract: Contract): Sections {
  return {
    sends: contract.sends.toSorted(),
    calls: contract.calls.toSorted(),
    ...(contract.serves && { serves: contract.serves.toSorted() }),
    receives: contract.receives.toSorted(),
    oldest: contract.oldest,
    json: contract.json,
    words: inOrder(contract.words).map(wordRecord),
    harmless: sortedEntries(
      contract.harmless.map((entry) => ({ ...entryRecord(entry), why: unwrapped(entry.why) })),
    ),
    agents: inOrder(contract.agents).map(({ name, announces, conditional = [], declines }) => ({
      name,
      announces: announces.toSorted(),
      conditional: unlessEmpty(
        sortedBy(conditional, ([word]) => word).map(([word, condition]) => ({
          word,
          condition: unwrapped(condition),
        })),
      ),
      declines: sortedBy(declines, ([word]) => word).map(([word, why]) => ({
        word,
        why: unwrapped(why),
      })),
    })),
    gone: unlessEmpty(
      sortedBy(contract.gone ?? [], ([release]) => release).map(([release, why]) => ({
        release,
        why: unwrapped(why),
      })),
    ),
    services: inOrder(contract.services).map(({ name, methods }) => ({
      name,
      methods: inOrder(methods).map(({ name, request, response, streams }) => ({
        name,
        request,
        response,
        streams,
      })),
    })),
    messages: inOrder(contract.messages).map(messageRecord),
    enums: inOrder(contract.enums).map(enumRecord),
  };
}

function messageRecord({
  name,
  external,
  fields,
  reserved,
}: MessageType): Lock["messages"][number] {
  return {
    name,
    external,
    fields: byNumber(fields).map(([, field]) => fieldRecord(field)),
    reserved: unlessEmpty(reserved),
  };
}

/** A new key of `Field` does not compile until it is written here. */
function fieldRecord(field: Field): Field {
  return {
    number: field.number,
    name: field.name,
    label: field.label,
    kind: field.kind,
    type: field.type,
    key: field.key,
    oneof: field.oneof,
    default: field.default,
    group: field.group,
    embedded: field.embedded,
    holds: field.holds,
    masks: field.masks,
    bits: field.bits,
    json: field.json,
    rules: field.rules,
  } satisfies Record<Exclude<keyof Field, "isNull" | "skipsUtf8Check">, unknown>;
}

function enumRecord({ name, values, reserved }: EnumType): Lock["enums"][number] {
  return {
    name,
    values: byNumber(values).map(([number, names]) => ({ number, names })),
    reserved: unlessEmpty(reserved),
  };
}

function byNumber<T>(items: Map<number, T>): [number, T][] {
  return [...items].sort(([a], [b]) => a - b);
}

function inOrder<T>(byName: Map<string, T>): T[] {
  return [...byName.keys()].sort().map((name) => known(byName, name));
}

function unlessEmpty<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}

function wordRecord(word: Word): Lock["words"][number] {
  return {
    name: word.name,
    means: unwrapped(word.means),
    why: unwrapped(word.why),
    since: word.since,
    constant: chosenConstants(word),
    announced: word.announced,
    reworded: unlessEmpty(word.reworded.map(unwrapped)),
    tightens: word.tightens && unwrapped(word.tightens),
    retired: word.retired && unwrapped(word.retired),
    provisional: word.provisional,
    broken: word.broken?.map(({ range, why }) => ({ range, why: unwrapped(why) })),
    covers: sortedEntries(word.covers.map(entryRecord)),
    examples: unlessEmpty(sortedExamples(word).map(exampleRecord)),
  };
}

function exampleRecord(example: Example): Example {
  return { earlier: example.earlier?.map(stepRecord), ...stepRecord(example) };
}

function stepRecord({ root, send, reply, expect, effects }: ExampleStep): ExampleStep {
  return { root, send: inKeyOrder(send), reply, expect: expect && inKeyOrder(expect), effects };
}

type EntryRecord = Lock["words"][number]["covers"][number];

function entryRecord(entry: Entry): EntryRecord {
  return { use: entry.use, with: entry.with, when: entry.when };
}

function sortedEntries<T extends EntryRecord & { why?: string }>(records: T[]): T[] {
  const key = (record: T): string => `${entryKey(record)} ${record.why}`;
  return sortedBy(uniqueBy(records, key), key);
}

/**
 * Four levels take a line for each member: the lock, a section, an item, and a list in an item.
 * `reverse` counts as a lock. Anything deeper takes one line. Formatting libraries break lines by
 * width, not by depth, so they would change the bytes of every lock.
 */
function layOut(value: unknown, indent: string, depth = 0): string {
  const isList = Array.isArray(value);
  if (typeof value !== "object" || value === null || depth > (isList ? 3 : 2))
    return JSON.stringify(value);
  const inner = `${indent}  `;
  const members = isList
    ? value.map((item) => layOut(item, inner, depth + 1))
    : Object.entries(value)
        .filter(([, item]) => item !== undefined)
        .map(
          ([key, item]) => `"${key}": ${layOut(item, inner, key === "reverse" ? 0 : depth + 1)}`,
        );
  const lines = members.length > 0 ? `\n${inner}${members.join(`,\n${inner}`)}\n${indent}` : "";
  return isList ? `[${lines}]` : `{${lines}}`;
}
