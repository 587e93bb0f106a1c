// The pass over `oldest`. Once what a word covered is sent without the word, only `oldest` keeps it
// from an agent that is older than the word, or that gets it wrong.
// In: the releases and the next contract. Out: edits of `oldest`, and retired words that it misses.
import { derived } from "../../../base/collections.js";
import type { Contract, Word } from "../../../contract/contract.js";
import { neededOldest } from "../../../contract/needed-oldest.js";
import { highest, isBelow } from "../../../contract/versions.js";
import type { OldestChange } from "../changes.js";
import { type Comparison, compare, differingSites, goalAt, withStatus } from "../comparison.js";
import { someHolds } from "../conditions.js";
import { withNoNewWord } from "../reaches.js";
import { existsIn, type Site } from "../sites.js";

export interface Past {
  /** The last releases. After a merge, there may be several. */
  nearest: Contract[];
  /** Oldest first. A lock drops what a retired word covered, so only an earlier one can tell. */
  all: Contract[];
}

export function diffOldest({ nearest, all }: Past, next: Contract): OldestChange[] {
  if (nearest.length === 0) return [];
  const was = highest(nearest.map(({ oldest }) => oldest));
  const comparisonWith = derived((release: Contract) => compare(release, next));

  const unguarded = (is: Word): OldestChange[] => {
    const word = is.name;
    const live = all.findLast(({ words }) => words.has(word) && !isRetired(words.get(word)));
    const forms = [next, ...nearest].flatMap(({ words }) => words.get(word) ?? []);
    const since = highest(forms.map((form) => form.since));
    const { floor, endless } = neededOldest([...forms, { broken: live?.words.get(word)?.broken }]);
    if (reaches(next.oldest, floor)) return [];
    const sites = live && sitesSentWithout(comparisonWith(live), word);
    const found = { kind: "unguarded", word, since, floor, endless } as const;

    if (!all.some(({ words }) => isRetired(words.get(word)))) {
      // A use that `harmless` does not take over is left behind, which is an error of its own.
      const isHanded =
        live &&
        sites?.some(({ after }) => withStatus(comparisonWith(live), after, "harmless").length > 0);
      return isHanded ? [{ ...found, cause: "retiring" }] : [];
    }
    const isLowered = [since, floor].some((bar) => reaches(was, bar) && !reaches(next.oldest, bar));
    // Where no release shows what the word covered, it may be anything.
    if (isLowered) return sites?.length === 0 ? [] : [{ ...found, cause: "lowered" }];
    return sites?.length ? [{ ...found, cause: "released" }] : [];
  };

  const changes = [...next.words.values()].filter(isRetired).flatMap(unguarded);
  if (next.oldest !== undefined && !reaches(was, next.oldest))
    changes.push({ kind: "oldest-raised", was });
  else if (was !== undefined && !reaches(next.oldest, was))
    changes.push({ kind: "oldest-lowered", was });
  return changes;
}

function isRetired(word: Word | undefined): boolean {
  return word?.retired !== undefined;
}

function reaches(oldest: string | undefined, version: string | undefined): boolean {
  return oldest !== undefined && version !== undefined && !isBelow(oldest, version);
}

/** Where a message that needed the word is now let through, with no new word in its place. */
function sitesSentWithout(comparison: Comparison, word: string): Site[] {
  return differingSites(comparison).filter((site) => {
    const own = site.before.filter((owned) => owned.word === word);
    if (own.length === 0 || !existsIn(comparison, "after", site)) return false;
    const open = withNoNewWord(comparison);
    return comparison.search(open, goalAt(comparison, site, open, someHolds(own)));
  });
}
