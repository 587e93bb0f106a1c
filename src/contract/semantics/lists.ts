// What `with` and `when` mean. `evaluate`, the comparison's search and the tables that people read all
// ask here. The gates cannot, so they are tested against `evaluate`.
//
// A *decision* is something of which a message picks at most one alternative, such as a `oneof`. A
// *command* is one alternative, such as the arm `stop`. A *list* is some commands of one decision.

import { derived, ensure } from "../../base/collections.js";
import type { OwnedEntry } from "../contract.js";
import { type Command, commandsIn, type WithList } from "../entries.js";
import type { MessageType } from "../types.js";
import { isFieldUse, matches, methodUse, type Setting, type Use, useKey } from "../uses.js";

/** What can be seen from a use's place in a message. */
export interface Surroundings {
  /** `pkg.Service/Name`, where the whole message is a request. */
  method?: string;
  /** Its type, where it is sent on its own. */
  root?: string;
  /** The nearest message of this type, at or around the use, and what it sets. */
  nearest(type: string): { message: MessageType; settings: Setting[] } | undefined;
}

/**
 * The commands that the message picks, in the nearest message of the type that the list is about,
 * or at the root for a list of methods.
 */
export function commandsAt(list: WithList, surroundings: Surroundings): Command[] {
  if (list.kind === "none") return [];
  if (list.kind === "methods") return rootCommands(surroundings);
  const { type } = list;
  const found = surroundings.nearest(type);
  if (!found) return [];
  if (list.kind === "arms")
    return found.settings.map(({ field }) => ({ kind: "field", type, field }));
  const { field } = list;
  const setting = found.settings.find((each) => each.field === field);
  // With implicit presence, nobody can tell an absent field from its zero.
  const absent = found.message.fields.get(field)?.label === "implicit" ? 0 : undefined;
  const value = setting ? setting.value : absent;
  return value === undefined ? [] : [{ kind: "value", type, field, value }];
}

function rootCommands({ method, root }: Surroundings): Command[] {
  if (method !== undefined) return [methodUse(method)];
  return root === undefined ? [] : [{ kind: "root", type: root }];
}

/** Whether a condition's use is there. An absent field with implicit presence reads as its zero. */
export function has(use: Use, surroundings: Surroundings): boolean {
  if (!isFieldUse(use)) return rootCommands(surroundings).flatMap(itemsFor).includes(useKey(use));
  const found = surroundings.nearest(use.type);
  const settings = found?.settings.filter(({ field }) => field === use.field) ?? [];
  if (settings.length > 0) return settings.some((setting) => matches(use, setting));
  const label = found?.message.fields.get(use.field)?.label;
  if (use.kind === "field" || label === undefined) return false;
  const zero = label === "implicit" ? { value: 0, number: 0n, text: "" } : { count: 0 };
  return matches(use, { field: use.field, ...zero });
}

/**
 * The entries whose conditions are all true. The others are ignored: they ask for no word, and
 * their lists refuse no command.
 */
export function activeAt(entries: OwnedEntry[], surroundings: Surroundings): OwnedEntry[] {
  if (entries.every(({ entry }) => !entry.when)) return entries;
  return entries.filter(({ entry: { when = [] } }) =>
    when.every(({ use, not = false }) => has(use, surroundings) !== not),
  );
}

/**
 * The items of a `with` list that would match this command: itself and, for a method, its service.
 */
function itemsFor(command: Command): string[] {
  const own = useKey(command);
  return command.kind === "method" ? [own, useKey(methodUse(command.service))] : [own];
}

const itemsIn = derived((list: WithList) => new Set(commandsIn(list).map(useKey)));

export function takesIn(list: WithList, command: Command): boolean {
  return itemsFor(command).some((item) => itemsIn(list).has(item));
}

export function holds(list: WithList, surroundings: Surroundings): boolean {
  return commandsAt(list, surroundings).some((command) => takesIn(list, command));
}

export interface WordsNeeded {
  /** Sorted. */
  words: string[];
  /** It goes to nobody. */
  uncovered: boolean;
}

const NO_LIMIT = "any";

const byItem = derived((entries: OwnedEntry[]) => {
  const index = new Map<string, OwnedEntry[]>();
  for (const owned of entries)
    for (const item of owned.entry.with ? itemsIn(owned.entry.with) : [NO_LIMIT])
      ensure(index, item, () => []).push(owned);
  return index;
});

/**
 * The verdict on one use, given the active entries that name it and the commands that the message picks.
 * It needs the word of each entry that applies, and is uncovered if it has entries and none does.
 */
export function decide(entries: OwnedEntry[], commands: Command[]): WordsNeeded {
  if (entries.length === 0) return { words: [], uncovered: false };
  const index = byItem(entries);
  const applying = [...(index.get(NO_LIMIT) ?? [])];
  for (const command of commands)
    for (const item of itemsFor(command))
      for (const owned of index.get(item) ?? []) applying.push(owned);
  if (applying.length === 0) return { words: [], uncovered: true };
  const words = applying.map(({ word }) => word).filter((word) => word !== undefined);
  return { words: [...new Set(words)].sort(), uncovered: false };
}
