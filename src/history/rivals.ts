// Two lines may each have released a meaning or an announcement for one word. Once they are merged,
// the word can keep only one, and no revert helps. Retiring it is the way out.
import { isAnnouncedAlike } from "../compare/announced-collisions.js";
import type { Change } from "../compare/changes.js";
import { otherMeaningOfWord } from "../compare/collisions.js";
import { type Contract, unwrapped } from "../model/contract.js";
import type { Project } from "../model/project.js";
import type { Release } from "../model/releases.js";
import { known } from "../support/collections.js";
import { errorsAmong, wordOf } from "./faults.js";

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
  return isRivalled(change) && isRetired(change, next);
}

function isRetired(change: Change, { words }: Contract): boolean {
  return words.get(wordOf(change) ?? "")?.retired !== undefined;
}

/** A release that is still owed something. A merged side line has a `base`. */
interface Line {
  release: Release;
  contract: Contract;
  base?: Contract;
}

/**
 * To put back one of a word's two meanings is to lose the other. So for each such error, this gives
 * the collision that says to retire the word.
 */
export function collisionsAmong(
  changes: Change[],
  lines: Line[],
  project: Project,
): Map<Change, Change> {
  if (!lines.some(({ base }) => base)) return new Map();
  const ofMeaning = changes.filter(
    (change) => OF_MEANING.has(change.kind) && !isRetired(change, project.contract),
  );
  return new Map(
    errorsAmong(ofMeaning, project.contract, project).flatMap((error) => {
      const collision = collisionOf(wordOf(error) ?? "", lines);
      return collision ? [[error, collision] as const] : [];
    }),
  );
}

function collisionOf(word: string, lines: Line[]): Change | undefined {
  for (const { release, contract, base } of lines) {
    if (!base || base.words.has(word)) continue;
    const meaning = lines
      .map((other) => otherMeaningOfWord(contract, other.contract, word)?.meaning)
      .find(Boolean);
    if (meaning)
      return { kind: "word-taken", word, where: release.label, meaning, isReleased: true };
  }
  return undefined;
}
