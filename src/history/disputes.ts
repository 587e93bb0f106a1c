// A release that broke a promise does not get to make the break binding. What it got wrong is
// *disputed*: there the earlier release is held to, so that putting things back is no error.
import type { Change } from "../compare/changes.js";
import { type Contract, unwrapped } from "../model/contract.js";
import { membersOf, wordOf } from "./faults.js";

export interface Disputes {
  words: Set<string>;
  /** As `membersOf` gives them. */
  members: Set<string>;
  /** What each word meant before, where the release also reworded it. */
  means: Map<string, string>;
  /** The words whose `announced` it got wrong. */
  announced: Set<string>;
}

export function noDisputes(): Disputes {
  return { words: new Set(), members: new Set(), means: new Map(), announced: new Set() };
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
    const [was, is] = [earlier, later].map(({ words }) => words.get(word ?? ""));
    if (was) disputes.words.add(was.name);
    if (error.kind === "announced-changed" || error.kind === "announced-already")
      disputes.announced.add(error.word);
    if (was && is && is.reworded.length > was.reworded.length)
      disputes.means.set(was.name, unwrapped(was.means));
    for (const member of membersOf(error, later)) disputes.members.add(member);
  }
}

const EXCEPTIONS = new Set<Change["kind"]>([
  "reworded",
  "word-retired",
  "broken-added",
  "broken-dropped",
]);

/** Whether it changes what a word says of itself, and passes on its author's word. */
export function isException(change: Change): boolean {
  return change.kind === "example-changed" ? change.isPermitted : EXCEPTIONS.has(change.kind);
}

/** A mend may have to edit or delete an example of the disputed word. The reviewer is told. */
export function withPermit({ words }: Disputes, change: Change): Change {
  const isMend = change.kind === "example-changed" && words.has(change.word);
  return isMend ? { ...change, isPermitted: true } : change;
}

/** Whether this change, from the release that has the disputes, only undoes or mends one of them. */
export function isDisputed(
  { words, members, means, announced }: Disputes,
  change: Change,
  next: Contract,
): boolean {
  if (isException(change)) return false;
  // Agents go on sending what a release gave the word, even if that release got the rest wrong.
  if (change.kind === "announced-changed") return announced.has(change.word);
  // That release's reason is spent, although the earlier release would take it for a new one.
  if (change.kind === "means-changed" && means.has(change.word))
    return means.get(change.word) === unwrapped(next.words.get(change.word)?.means ?? "");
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
