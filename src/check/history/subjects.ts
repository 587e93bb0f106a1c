// A *subject* is what a change is about: a word, a word's announcement, a root, or a numbered member
// of a type. Types go by their names in the working tree, so every release spells a subject alike.

import type { Contract } from "../../contract/contract.js";
import { isFieldUse, localKey, type Use, useKey } from "../../contract/uses.js";
import type { Change } from "../compare/changes.js";
import { counterparts } from "../compare/counterparts.js";
import { isError } from "../compare/errors.js";

export type Topic = `${"word" | "announcement" | "root" | "member"} ${string}`;

export function memberSubject(type: string, number: number): Topic {
  return `member ${type} ${number}`;
}

export function wordOf(change: Change): string | undefined {
  return "word" in change ? change.word : undefined;
}

export function useOf(change: Change): Use | undefined {
  if ("entry" in change) return change.entry.use;
  return "use" in change ? change.use : "source" in change ? change.source.use : undefined;
}

const OF_ANNOUNCEMENT: Change["kind"][] = [
  "announced-already",
  "announced-changed",
  "announced-set",
  "announcement-taken",
];

/** The subject of a change that is about a word, or about how it is announced. */
export function wordSubject(change: Change): Topic | undefined {
  const word = wordOf(change);
  if (word === undefined) return undefined;
  return OF_ANNOUNCEMENT.includes(change.kind) ? `announcement ${word}` : `word ${word}`;
}

/** The members and roots that a change is about. It leads to `next`, and `tree` names the types. */
export function wireSubjects(change: Change, next: Contract, tree: Contract): Topic[] {
  const namesOf = (type: string): string[] => {
    const names = counterparts(type, next, tree);
    return names.length > 0 ? names : [`former ${type}`];
  };
  const members = (type: string, number: number): Topic[] =>
    namesOf(type).map((name) => memberSubject(name, number));
  const ofUse = (use: Use): Topic[] => {
    if (use.kind === "root") return namesOf(use.type).map((name): Topic => `root ${name}`);
    if (!isFieldUse(use)) return [`root ${useKey(use)}`];
    const field = next.messages.get(use.type)?.fields.get(use.field);
    const value = use.kind === "value" && field ? members(field.type, use.value) : [];
    return [...members(use.type, use.field), ...value];
  };
  if ("number" in change) return members(change.type, change.number);
  if ("from" in change) return members(change.type, change.from);
  if (
    change.kind === "root-dropped" ||
    change.kind === "service-turned" ||
    change.kind === "root-unsettled"
  )
    return [`root ${change.name}`];
  if (change.kind === "word-added")
    return next.words.get(change.word)?.covers.flatMap(({ use }) => ofUse(use)) ?? [];
  const use = useOf(change);
  return use ? ofUse(use) : [];
}

export function subjectsOf(change: Change, next: Contract, tree: Contract): Topic[] {
  return [wordSubject(change) ?? [], wireSubjects(change, next, tree)].flat();
}

/** Equal for the same change, whichever two contracts it was found between. */
export function changeKey(change: Change, next: Contract, tree: Contract): string {
  const use = useOf(change);
  const detail = "range" in change ? change.range : use && localKey(use);
  return [change.kind, isError(change, next), ...subjectsOf(change, next, tree), detail].join("\n");
}
