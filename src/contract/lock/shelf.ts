// A project's locks are nearly all alike. A shelf keeps each word, message and enum with its text,
// so that it is read once, and so that a comparison can tell at a glance that it is the same.

import { byName, derived, indexBy } from "../../base/collections.js";
import type { Contract, Word } from "../contract.js";
import type { EnumType, MessageType } from "../types.js";
import { toContract, toEnum, toMessage, toWord } from "./records.js";
import { hasLockShape } from "./shape.js";
import { type Run, sharedEnds } from "./shared-ends.js";
import { ascends, enumText, messageText } from "./type-texts.js";
import { SECTION } from "./writer.js";

interface Shelved<T> {
  text: string;
  item: T;
}

interface Row<T> {
  /** The latest item under each first line, which has its name. To hash whole texts takes longer. */
  latest: Map<string, Shelved<T>>;
  /** The section that was read last. */
  last?: Run<Shelved<T>>;
}

export interface Shelf {
  words: Row<Word>;
  messages: Row<MessageType>;
  enums: Row<EnumType>;
}

const SECTIONS = ["words", "messages", "enums"] as const;

/** It starts with the working tree's types, where they are just as its lock would give them back. */
export const shelfOf = derived(
  ({ messages, enums }: Contract): Shelf => ({
    words: { latest: new Map() },
    messages: rowOf([...messages.values()].filter(isMessageAsRead), messageText),
    enums: rowOf(
      [...enums.values()].filter(({ values }) => ascends([...values.keys()])),
      enumText,
    ),
  }),
);

function rowOf<T>(items: T[], textOf: (item: T) => string): Row<T> {
  const shelved = items.map((item) => ({ text: textOf(item), item }));
  return { latest: indexBy(shelved, ({ text }) => firstLine(text)) };
}

function isMessageAsRead({ fields }: MessageType): boolean {
  return ascends([...fields.keys()]) && ![...fields.values()].some(({ isNull }) => isNull);
}

function firstLine(text: string): string {
  return text.slice(0, text.indexOf("\n"));
}

/**
 * Gives nothing unless the lock has the right shape, and is laid out as capword writes it. Each piece
 * is parsed as JSON, and only JSON's punctuation stands between them, so a wrong cut is not misread.
 */
export function readWithShelf(text: string, shelf: Shelf): Contract | undefined {
  const members = membersOf(text);
  const [ofWords, ofMessages, ofEnums] = SECTIONS.map((key) => bodyOf(members?.get(key)));
  if (!members || ofWords === undefined || ofMessages === undefined || ofEnums === undefined)
    return undefined;
  const words = lookUp(ofWords, shelf.words);
  const messages = lookUp(ofMessages, shelf.messages);
  const enums = lookUp(ofEnums, shelf.enums);
  const json = parseMembers(members, new Map(Object.entries({ words, messages, enums })));
  if (!hasLockShape(json)) return undefined;
  return {
    ...toContract({ ...json, words: [], messages: [], enums: [] }),
    words: words.complete(json.words.map(toWord)),
    messages: messages.complete(json.messages.map(toMessage)),
    enums: enums.complete(json.enums.map(toEnum)),
  };
}

interface Section<T> {
  /** The texts that are not on the shelf. */
  unread: string[];
  /** Given the item of each of those, it shelves them, and gives the whole section. */
  complete(read: T[]): Map<string, T>;
}

function lookUp<T extends { name: string }>(body: string, row: Row<T>): Section<T> {
  const { head, middle, tail } = sharedEnds(body, row.last);
  const found = middle.map((text) => {
    const kept = row.latest.get(firstLine(text));
    return kept?.text === text ? kept : undefined;
  });
  // Copies, because a slice would keep its whole lock in memory.
  const unread: string[] = JSON.parse(JSON.stringify(middle.filter((_, index) => !found[index])));
  return {
    unread,
    complete(read) {
      const fresh = read.map((item, index) => ({ text: unread[index] ?? "", item }));
      for (const each of fresh) row.latest.set(firstLine(each.text), each);
      let next = 0;
      const between = found.map((each) => each ?? (fresh[next++] as Shelved<T>));
      row.last = { body, items: head.concat(between, tail) };
      return byName(row.last.items.map(({ item }) => item));
    },
  };
}

function parseMembers(
  members: Map<string, string>,
  sections: Map<string, { unread: string[] }>,
): unknown {
  try {
    return Object.fromEntries(
      [...members].map(([key, value]) => [
        key,
        sections.get(key)?.unread.map((item) => JSON.parse(`{${item}}`)) ?? JSON.parse(value),
      ]),
    );
  } catch {
    return undefined;
  }
}

/** The text of each value at the lock's top level. */
function membersOf(text: string): Map<string, string> | undefined {
  const members = new Map<string, string>();
  // A search that starts with the comma is slower, since every line has several.
  const pieces = within(text, '{\n  "', "\n}\n")?.split('\n  "') ?? [];
  for (const [index, piece] of pieces.entries()) {
    const [start, key] = /^([@a-z]+)": /.exec(piece) ?? [];
    if (start === undefined || key === undefined || members.has(key)) return undefined;
    const value = within(piece, start, index < pieces.length - 1 ? "," : "");
    if (value === undefined) return undefined;
    members.set(key, value);
  }
  return members;
}

/** What stands between a section's first brace and its last. */
function bodyOf(section = ""): string | undefined {
  return section === "[]" ? "" : within(section, SECTION.start, SECTION.end) || undefined;
}

function within(text: string, start: string, end: string): string | undefined {
  return text.startsWith(start) && text.endsWith(end)
    ? text.slice(start.length, text.length - end.length)
    : undefined;
}
