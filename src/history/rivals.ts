// Two lines may each have released a meaning or an announcement for one word. Once they are merged,
// the word can keep only one, and no revert helps. Retiring it is the way out.
import { isAnnouncedAlike } from "../compare/announced-collisions.js";
import type { Change } from "../compare/changes.js";
import { otherMeaningOfWord } from "../compare/collisions.js";
import { type Contract, unwrapped } from "../model/contract.js";
import type { OtherLine, Release } from "../model/releases.js";
import { groupBy, known } from "../support/collections.js";
import { wordOf } from "./faults.js";

const OF_MEANING = new Set<Change["kind"]>(["covers-grew", "covers-shrank", "means-changed"]);

/** For a change against a side line, which left this one at `base`. */
export function withRival(
  running: () => Release[],
  base: Contract,
  change: Change,
  next: Contract,
): Change {
  if (change.kind !== "announced-changed" && change.kind !== "means-changed") return change;
  const { word } = change;
  const [was, is] = [base.words.get(word), known(next.words, word)];
  const isRival = (lock: Contract | undefined): boolean =>
    change.kind === "announced-changed"
      ? !was?.announced && !!is.announced && isAnnouncedAlike(next, lock, word)
      : !was && unwrapped(lock?.words.get(word)?.means ?? "") === unwrapped(is.means);
  return { ...change, isRivalled: running().some((each) => isRival(each.contract())) };
}

export function isRivalled(change: Change): boolean {
  return "isRivalled" in change && change.isRivalled === true;
}

export function isGivenUp(change: Change, next: Contract): boolean {
  return isRivalled(change) && next.words.get(wordOf(change) ?? "")?.retired !== undefined;
}

/** In place of the errors that say to put back a word with two meanings, one that says to retire it. */
export function asCollisions(
  running: Release[],
  base: Contract,
  side: OtherLine,
  errors: Change[],
  next: Contract,
): Map<Change, Change> {
  const hasRival = (word: string): boolean =>
    !base.words.has(word) &&
    running.some((each) => {
      const lock = each.contract();
      return lock?.words.has(word) === true && !otherMeaningOfWord(lock, next, word);
    });
  const byWord = groupBy(errors, (change) =>
    OF_MEANING.has(change.kind) ? wordOf(change) : undefined,
  );
  return new Map(
    [...byWord].flatMap(([word, changes]) => {
      if (word === undefined || !hasRival(word)) return [];
      const meaning = otherMeaningOfWord(side.contract, next, word)?.meaning;
      if (meaning === undefined) return [];
      const taken: Change = {
        kind: "word-taken",
        word,
        where: side.label,
        meaning,
        isReleased: true,
      };
      return changes.map((change) => [change, taken] as const);
    }),
  );
}
