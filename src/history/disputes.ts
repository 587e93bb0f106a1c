// A release that broke a promise does not get to make the break binding. What it got wrong is
// *disputed*: there the earlier release is held to, so that putting things back is no error.
import type { Change } from "../compare/changes.js";
import type { Contract } from "../model/contract.js";
import { membersOf, wordOf } from "./faults.js";

export interface Disputes {
  words: Set<string>;
  /** As `membersOf` gives them. */
  members: Set<string>;
}

export function noDisputes(): Disputes {
  return { words: new Set(), members: new Set() };
}

/** Records the errors that `later` has against `earlier`. */
export function dispute(
  disputes: Disputes,
  errors: Change[],
  earlier: Contract,
  later: Contract,
): void {
  for (const error of errors) {
    const word = wordOf(error);
    if (word !== undefined && earlier.words.has(word)) disputes.words.add(word);
    for (const member of membersOf(error, later)) disputes.members.add(member);
  }
}

/** Exceptions that rest on their author's word. Against the earlier release, only errors are shown. */
const ALWAYS_SHOWN = new Set<Change["kind"]>([
  "reworded",
  "word-retired",
  "broken-added",
  "broken-dropped",
]);

/** Whether this change, from the release that has the disputes, only undoes or mends one of them. */
export function isDisputed({ words, members }: Disputes, change: Change, next: Contract): boolean {
  if (ALWAYS_SHOWN.has(change.kind)) return false;
  if (change.kind === "example-changed" && change.isPermitted) return false;
  const word = wordOf(change);
  if (word !== undefined && words.has(word)) return true;
  // A changed type or number is never excused: agents built from that release do read it their way.
  const canMend =
    change.kind === "word-needed" ||
    change.kind === "closed" ||
    change.kind === "number-dropped" ||
    (change.kind === "opened" && word === undefined);
  return canMend && membersOf(change, next).some((member) => members.has(member));
}
