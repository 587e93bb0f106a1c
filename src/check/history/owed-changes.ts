// All that the working tree changes of its releases: by the chain, and by the ledger.

import { isBehind, latest } from "../../contract/releases.js";
import type { Change } from "../compare/changes.js";
import { diff } from "../compare/diff.js";
import { isError } from "../compare/errors.js";
import { diffOldest } from "../compare/passes/oldest.js";
import { diffWords } from "../compare/passes/words.js";
import { asTree, changesAgainst, type Owed, owedAtHead } from "./chain.js";
import type { Ledger } from "./ledger.js";
import { subjectsOf, wordOf } from "./subjects.js";
import { takenNames } from "./taken-names.js";
import { takenNumbers } from "./taken-numbers.js";
import { takenWords } from "./taken-words.js";
import { onThisLine, type Running } from "./timeline.js";

export interface OwedChanges {
  changes: Change[];
  /** Where they come of the chain: the release that they are against, and the link that found them. */
  against?: { release: Running; owed: Owed };
}

/** Those against the nearest release come first. */
export function owedChanges(ledger: Ledger): OwedChanges[] {
  const { tree, nearest, atHead } = ledger;
  const owed = owedAtHead(ledger);
  const released = [...nearest.map(({ contract }) => contract), ...atHead];
  const isReleased = (word: string): boolean => released.some(({ words }) => words.has(word));

  // A note against an older release was shown when it was new, unless it is part of a mend.
  const isMend = (change: Change): boolean =>
    owed.some(
      ({ release, disputed }) =>
        disputed.size > 0 &&
        nearest.includes(release) &&
        subjectsOf(change, tree, tree).some((subject) => disputed.has(subject)),
    );
  const isShown = (change: Change, release: Running): boolean => {
    if (isError(change, tree)) return true;
    if (!nearest.includes(release)) return isMend(change);
    return change.kind !== "word-added" || !isReleased(change.word);
  };
  const withRelease = (change: Change): Change =>
    change.kind === "announced-already"
      ? { ...change, isReleased: isReleased(change.word) }
      : change;
  const chained = owed.flatMap((each) =>
    changesAgainst(ledger, each, asTree(tree)).map(({ release, changes }) => ({
      changes: changes.filter((change) => isShown(change, release)).map(withRelease),
      against: { release, owed: each },
    })),
  );
  // HEAD's own tag binds from the first edit, so advice that suits a draft would fail next.
  const taken = [...takenWords(ledger), ...takenNumbers(ledger)].map((change) =>
    atHead.length > 0 && "meaning" in change ? { ...change, isReleased: true } : change,
  );
  const names = takenNames(
    ledger,
    chained.flatMap(({ changes }) => changes),
  );
  const past = {
    nearest: nearest.map(({ contract }) => contract),
    all: [...onThisLine(ledger).map(({ contract }) => contract), ...atHead],
  };
  return withOneCollisionEach([
    ...(chained.length > 0 ? chained : [{ changes: diff(undefined, tree) }]),
    { changes: [...rangesOfGone(ledger), ...diffOldest(past, tree), ...taken, ...names] },
  ]);
}

/** What a gone release said of other versions still holds, so to drop a range of it is shown. */
function rangesOfGone({ gone, nearest, tree }: Ledger): Change[] {
  return latest(gone)
    .filter((each) => !nearest.some((release) => isBehind(each, release)))
    .flatMap((each) => each.contract() ?? [])
    .flatMap((contract) => diffWords(contract, tree))
    .filter(({ kind }) => kind === "broken-dropped");
}

/** A word with two meanings is one fault, however many releases show it. */
function withOneCollisionEach(all: OwedChanges[]): OwedChanges[] {
  const isCollision = ({ kind }: Change): boolean => kind === "word-taken";
  const collisions = all.flatMap(({ changes }) => changes.filter(isCollision));
  return [
    ...all.map((each) => ({ ...each, changes: each.changes.filter((one) => !isCollision(one)) })),
    { changes: [...new Map(collisions.map((change) => [wordOf(change), change])).values()] },
  ];
}
