// Two lines may each have released a `means` or an announcement for one word. Once they are merged,
// the word can keep only one, and no revert helps. Retiring it is the way out.
import { isAnnouncedAlike } from "../compare/announced-collisions.js";
import type { Change } from "../compare/changes.js";
import { type Contract, unwrapped } from "../model/contract.js";
import type { Release } from "../model/releases.js";
import { known } from "../support/collections.js";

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

export function isRivalled(change: Change): change is Change & { word: string } {
  return "isRivalled" in change && change.isRivalled === true;
}

export function isGivenUp(change: Change, next: Contract): boolean {
  return isRivalled(change) && known(next.words, change.word).retired !== undefined;
}
