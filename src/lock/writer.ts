import { type Contract, derivedConstant, unwrapped, type Word } from "../model/contract.js";
import type { Field, Range } from "../model/types.js";
import { type Entry, entryKey } from "../model/uses.js";
import { byName, derived, known, sortedBy, uniqueBy } from "../support/collections.js";

/** The highest format that this capword reads. */
export const LOCK_FORMAT = 2;

/** The lowest format that can hold the contract, so that an older capword reads all that it can. */
function formatOf({ messages }: Contract): number {
  return [...messages.values()].some(({ external }) => external) ? 2 : 1;
}

/** The text of each word, message and enum, in the lock's order. */
export const lockItems = derived((contract: Contract) => ({
  words: itemsOf(contract.words, (word) => layOut(wordRecord(word), "    ")),
  messages: itemsOf(contract.messages, ({ name, fields, reserved, external }) =>
    external
      ? layOut({ name, external, fields: [] }, "    ")
      : typeText(
          name,
          "fields",
          [...fields.values()].sort((a, b) => a.number - b.number).map(fieldText),
          reserved,
        ),
  ),
  enums: itemsOf(contract.enums, ({ name, values, reserved }) =>
    typeText(
      name,
      "values",
      [...values]
        .sort(([a], [b]) => a - b)
        .map(([number, names]) => JSON.stringify({ number, names })),
      reserved,
    ),
  ),
}));

function itemsOf<T>(items: Map<string, T>, text: (item: T) => string): Map<string, T> {
  return new Map(
    [...items.keys()].sort().map((name) => [text(known(items, name)), known(items, name)]),
  );
}

/** The contract as sorted JSON, one fact a line. */
export const formatLock = derived((contract: Contract): string => {
  const { words, messages, enums } = lockItems(contract);
  const records = (items: unknown[]): string => layOut(items, "  ");
  const agents = [...byName(contract.agents.values()).values()].map(
    ({ name, announces, declines }) => ({
      name,
      announces: announces.toSorted(),
      declines: sortedBy(declines, ([word]) => word).map(([word, why]) => ({
        word,
        why: unwrapped(why),
      })),
    }),
  );
  const services = [...byName(contract.services.values()).values()].map(({ name, methods }) => ({
    name,
    methods: [...byName(methods.values()).values()].map(({ name, request, response, streams }) => ({
      name,
      request,
      response,
      streams,
    })),
  }));
  const sections = {
    "@generated": '"by capword. After a merge conflict here, run `capword generate`."',
    format: formatOf(contract),
    sends: records(contract.sends.toSorted()),
    calls: records(contract.calls.toSorted()),
    receives: records(contract.receives.toSorted()),
    words: list([...words.keys()], "  "),
    harmless: records(entryRecords(contract.harmless)),
    agents: records(agents),
    services: records(services),
    messages: list([...messages.keys()], "  "),
    enums: list([...enums.keys()], "  "),
  };
  return `{\n${Object.entries(sections)
    .map(([key, text]) => `  "${key}": ${text}`)
    .join(",\n")}\n}\n`;
});

function list(items: string[], indent: string): string {
  return items.length === 0 ? "[]" : `[\n${indent}  ${items.join(`,\n${indent}  `)}\n${indent}]`;
}

function typeText(name: string, key: string, members: string[], reserved: Range[]): string {
  const ranges = reserved.length > 0 ? `,\n      "reserved": ${layOut(reserved, "      ")}` : "";
  return `{\n      "name": "${name}",\n      "${key}": ${list(members, "      ")}${ranges}\n    }`;
}

/** Nearly all of a lock is these lines, and nearly all of those have only the first five keys. */
function fieldText(field: Field): string {
  const { number, name, label, kind, type, key, oneof, group, embedded, json } = field;
  const start = `{"number":${number},"name":"${name}","label":"${label}","kind":"${kind}","type":"${type}"`;
  if ((key ?? oneof ?? field.default ?? group ?? embedded ?? json) === undefined)
    return `${start}}`;
  return `${start},${JSON.stringify({ key, oneof, default: field.default, group, embedded, json }).slice(1)}`;
}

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

/** The lock and its sections' items take a line for each key. Anything deeper takes one line. */
function layOut(value: unknown, indent: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const inner = `${indent}  `;
  if (Array.isArray(value)) {
    return list(
      value.map((item) => (indent.length > 2 ? JSON.stringify(item) : layOut(item, inner))),
      indent,
    );
  }
  if (indent.length > 4) return JSON.stringify(value);
  const lines = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => `${inner}"${key}": ${layOut(item, inner)}`);
  return `{\n${lines.join(",\n")}\n${indent}}`;
}
