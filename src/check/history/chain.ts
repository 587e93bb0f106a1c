// The chain: what the working tree owes to the behaviour of the releases behind it.
//
// To compare it with each of them would raise false alarms, since a reviewer may have been shown an
// exception in between. So each release is compared with the next. One that the next passes against
// is *settled*, and the next stands for it from then on. Any other stays *owed*: it is compared with
// each later release, and at last with the working tree, until one passes.
//
// That keeps main red after a bad merge. The subjects that the bad release got wrong are *disputed*,
// and are not held against the releases after it, so a revert passes.
//
//   v1.0 ── fork ── v1.1 ── HEAD
//             └──── v1.0.1
//
// A hotfix such as v1.0.1 is not behind HEAD, so the lock at its fork stands in the chain in its
// place. Whatever the hotfix changed of that lock was a draft, and is disputed. Once main merges the
// hotfix, v1.1 and v1.0.1 are both owed, until a release passes against each. What main alone changed
// since the fork is not held against v1.0.1, as the chain has judged it already.

import { known } from "../../base/collections.js";
import { type Contract, meansIn } from "../../contract/contract.js";
import { isBehind, type Position } from "../../contract/releases.js";
import type { Change } from "../compare/changes.js";
import { diff } from "../compare/diff.js";
import { changesBetween, errorsBetween, isError } from "../compare/errors.js";
import { withoutFreeNumbers } from "./free-numbers.js";
import { type Ledger, overruled } from "./ledger.js";
import { withRestoredRoots } from "./restored-roots.js";
import { changeKey, type Topic, wireSubjects, wordOf, wordSubject } from "./subjects.js";
import type { Against } from "./timeline.js";
import { onThisLine, type Running, type Timeline } from "./timeline.js";

export interface Owed {
  release: Running;
  /**
   * What it got wrong. An earlier release is still owed there, so putting it back is no error.
   *
   *     v1 ── v2 ── HEAD      v2 widened `force`, and HEAD narrows it again
   */
  disputed: Set<Topic>;
}

/** A release, or the working tree. */
export interface Next extends Pick<Position, "ancestors"> {
  contract: Contract;
}

/** Every release of this line is behind the working tree. */
export function asTree(contract: Contract): Next {
  return { contract, ancestors: -1n };
}

/** The releases that are still owed at HEAD. The nearest comes first. */
export function owedAtHead(ledger: Ledger): Owed[] {
  const after = new Map<Running, Owed[]>();
  const inherited = (parents: Running[]): Owed[] => [
    ...new Set(parents.flatMap((parent) => known(after, parent))),
  ];
  for (const release of onThisLine(ledger))
    after.set(release, advance(ledger, inherited(release.parents), release));
  return inherited(ledger.nearest);
}

/** What is owed after `release`, given what was owed before it. */
function advance(ledger: Ledger, before: Owed[], release: Running): Owed[] {
  const { contract, draftOf } = release;
  const disputed = new Set<Topic>();
  const dispute = (errors: Change[], from: Contract, to: Contract): void => {
    for (const error of errors) {
      for (const subject of wireSubjects(error, to, ledger.tree)) disputed.add(subject);
      // Only the release itself says what a word that is new in it means, so that stays binding.
      const [subject, word] = [wordSubject(error), wordOf(error)];
      const isNewWord = word !== undefined && subject === `word ${word}` && !from.words.has(word);
      if (subject && !isNewWord) disputed.add(subject);
    }
  };
  // What the other line changed before it shipped is not owed here. Such a fork settles nothing.
  if (draftOf) dispute(errorsBetween(contract, draftOf), contract, draftOf);
  const canSettle = disputed.size === 0;
  const unsettled = before.filter((owed) => {
    const errors = errorsIn(changesAgainst(ledger, owed, release), release);
    dispute(errors, owed.release.contract, contract);
    return errors.length > 0 || !canSettle;
  });
  return [{ release, disputed }, ...unsettled];
}

export function errorsIn(found: Against[], { contract }: Next): Change[] {
  return found.flatMap(({ changes }) => changes).filter((change) => isError(change, contract));
}

/**
 * What `next` changes of an owed release, less what is excused. A release that is gone still links
 * the two if each step passed, since its reviewer was shown that step.
 *
 *     v1 ── v2 (gone) ── v3      v2 retires a word into `harmless`, and v3 drops that entry
 */
export function changesAgainst(ledger: Ledger, owed: Owed, next: Next): Against[] {
  const passes = (from: Contract, to: Next): boolean =>
    errorsIn(step(ledger, owed, from, to), to).length === 0;
  const direct = step(ledger, owed, owed.release.contract, next);
  if (errorsIn(direct, next).length === 0) return direct;
  let link = owed.release.contract;
  for (const gone of ledger.gone) {
    const isBetween = isBehind(owed.release, gone) && isBehind(gone, next);
    const contract = isBetween ? gone.contract() : undefined;
    if (contract && passes(link, { ...gone, contract })) link = contract;
  }
  return link !== owed.release.contract && passes(link, next)
    ? step(ledger, owed, link, next)
    : direct;
}

function step(ledger: Ledger, owed: Owed, from: Contract, next: Next): Against[] {
  const { release } = owed;
  const to = next.contract;
  const released = withoutFreeNumbers(ledger, release, from, to);
  const all =
    to === ledger.tree ? diff(released, to, { isInHistory: true }) : changesBetween(released, to);
  const { changes, older } = withRestoredRoots(ledger, release, to, all);
  const own = withoutMergedIn(ledger, release, next, changes)
    .flatMap((change) => unlessMend(ledger, owed, change, next))
    .flatMap((change) => overruled(ledger, change, from, to));
  return [{ release, changes: own }, ...older];
}

/**
 * After a merge, a change that the other line made to what both shared was judged on that line.
 *
 *     v1 ── v2 ── v3 ── HEAD      v2 and v3 retire a word in two steps, which v1.1 never saw
 *      └─── v1.1 ───────┘
 */
function withoutMergedIn(
  timeline: Timeline,
  release: Running,
  next: Next,
  changes: Change[],
): Change[] {
  const behind = onThisLine(timeline).filter((each) => isBehind(each, next));
  const other = behind.findLast(
    (each) => each !== release && !isBehind(each, release) && !isBehind(release, each),
  );
  const base = other && behind.findLast((each) => isBehind(each, release) && isBehind(each, other));
  if (!base) return changes;
  const keys = (from: Contract, to: Contract): Set<string> =>
    new Set(changesBetween(from, to).map((change) => changeKey(change, to, timeline.tree)));
  const sinceBase = keys(base.contract, next.contract);
  const sinceOther = keys(other.contract, next.contract);
  const ownLine = keys(base.contract, release.contract);
  return changes.filter((change) => {
    const key = changeKey(change, next.contract, timeline.tree);
    return !sinceBase.has(key) || sinceOther.has(key) || ownLine.has(key);
  });
}

/** Drops an error that only undoes or mends what the release got wrong. */
function unlessMend(
  { running, tree }: Timeline,
  { disputed }: Owed,
  change: Change,
  next: Next,
): Change[] {
  if (disputed.size === 0 || !isError(change, next.contract)) return [change];
  const subject = wordSubject(change);
  if (subject && disputed.has(subject)) {
    // A mend may have to edit or delete an example. The reviewer is told.
    if (change.kind === "example-changed") return [{ ...change, isPermitted: true }];
    if (change.kind !== "means-changed") return [];
    // A `means` may only go back to one that was released. v1 cannot hold it to that:
    //
    //   v1 ── v2 ── HEAD      v2 rewords with a reason, and to v1 that reason excuses HEAD's text too
    const isPutBack = running
      .filter((each) => each.line !== "this" || isBehind(each, next))
      .some(
        ({ contract }) => meansIn(contract, change.word) === meansIn(next.contract, change.word),
      );
    return isPutBack ? [] : [change];
  }
  // A member may be named at last, or taken out. Its type or number cannot go back, because
  // agents built from the release do read it their way.
  const canMend =
    ["word-needed", "closed", "number-dropped"].includes(change.kind) ||
    (change.kind === "opened" && change.word === undefined);
  const isMend =
    canMend && wireSubjects(change, next.contract, tree).some((each) => disputed.has(each));
  return isMend ? [] : [change];
}
