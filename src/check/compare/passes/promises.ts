// The pass that searches for a message which breaks one of the two promises:
//
//   Nothing goes dark.   A message that was let through is not refused, and needs no new word.
//   No word grows.       A message that was refused still is, or needs a new word.
//
// In: the sites that differ, less those that already have an error. Out: where each is broken.

import { derived, ensure, groupBy } from "../../../base/collections.js";
import { commandsIn, type Entry, listOf } from "../../../contract/entries.js";
import { isFieldUse, isPatternUse } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import {
  type Comparison,
  differingSites,
  goalAt,
  ofNewWords,
  tightens,
  withStatus,
} from "../comparison.js";
import { commandHolds, covered, isActive, noneHolds, someHolds, uncovered } from "../conditions.js";
import { withNoNewWord } from "../reaches.js";
import { commandsMeeting, releasedEntries, releasedLimits } from "../restate.js";
import { type Goal, LET_THROUGH, type MessageFilter } from "../search.js";
import { sharedSettings } from "../settings.js";
import { existsIn, type SideEntry, type Site } from "../sites.js";

interface Context {
  comparison: Comparison;
  /**
   * The messages that were let through, and so must not need the new `word`. If it replaces a
   * retired word, the messages that needed the retired one are left out: they are meant to need it.
   */
  letThroughBeside(word: string): MessageFilter;
  /** Admits the messages that the next contract lets through with no new word. */
  open: MessageFilter;
}

export function diffPromises(comparison: Comparison, reported: Set<Site>): Change[] {
  const isRetiring = (site: Site): boolean =>
    withStatus(comparison, site.before, "retiring").length > 0;
  const replacements = new Set(
    differingSites(comparison)
      .filter(isRetiring)
      .flatMap((site) => site.after.map(({ word }) => word)),
  );
  const filters = new Map<string, MessageFilter>();
  const context: Context = {
    comparison,
    letThroughBeside: (word) =>
      replacements.has(word)
        ? ensure(filters, word, () => ({
            clauses: (site) => {
              const isReplacedHere = site.after.some((owned) => owned.word === word);
              return [
                ...covered(site.before),
                ...noneHolds(isReplacedHere ? withStatus(comparison, site.before, "retiring") : []),
              ];
            },
          }))
        : LET_THROUGH,
    open: withNoNewWord(comparison),
  };
  return differingSites(comparison).flatMap((site) => {
    const isShared = existsIn(comparison, "before", site) && existsIn(comparison, "after", site);
    if (!isShared || !site.pair.sent || reported.has(site)) return [];
    const needed = newlyNeeded(context, site);
    const isExplained = needed.some(
      (change) => !change.newPattern && !tightens(comparison, change),
    );
    return [...needed, ...(isExplained ? [] : closed(comparison, site)), ...opened(context, site)];
  });
}

/**
 * The released entries, with those of each edited provisional word swapped for its new ones. Such a
 * word may change, so what follows from its edit alone breaks no promise.
 */
function baseline(comparison: Comparison, site: Site): SideEntry[] {
  const kept = site.before.filter((owned) => comparison.status(owned) !== "edited");
  return [...kept, ...withStatus(comparison, site.after, "edited")];
}

/**
 * Whether the use picks from an endless set: strings, map keys, or the types of an `Any` with no
 * list. The protos cannot say which of those are already being sent.
 */
function isOpenEnded({ pair, use }: Site): boolean {
  return isPatternUse(use) || (use.kind === "held" && !pair.before.fields.get(use.field)?.holds);
}

/** Once for each field, since every new pattern of the field asks. */
const releasedAmong = derived((comparison: Comparison) =>
  derived((sites: Site[]) =>
    sites.filter(
      (site) =>
        isOpenEnded(site) && withStatus(comparison, site.before, "frozen", "edited").length > 0,
    ),
  ),
);

/**
 * For an open-ended use, the sites of the same field that released words cover. A new word on
 * "zstd" is taken to be about a new string, unless a released word covers, say, "z*".
 */
function releasedPatterns(comparison: Comparison, site: Site): Site[] | undefined {
  const { pair, use } = site;
  if (!isOpenEnded(site) || !isFieldUse(use)) return undefined;
  return releasedAmong(comparison)(comparison.sites.ofField(pair, use.field));
}

/** Nothing goes dark: a message that was let through needs no new word. */
function newlyNeeded(
  { comparison, letThroughBeside }: Context,
  site: Site,
): (Change & { kind: "word-needed" })[] {
  return [...groupBy(ofNewWords(comparison, site.after), ({ word }) => word)].flatMap(
    ([word, entries]) => {
      const filter = letThroughBeside(word);
      return entries.flatMap((owned) => {
        const goal = goalAt(comparison, site, filter, someHolds([owned]));
        if (!comparison.search(filter, goal)) return [];
        const isShared = releasedPatterns(comparison, site)?.some((other) =>
          comparison.search(filter, { ...goal, settings: sharedSettings(comparison, site, other) }),
        );
        const newPattern = isShared === false;
        const isListed = commandsIn(owned.entry.with).length > 1;
        const entry = isListed ? limitedTo(comparison, owned, filter, goal) : owned.entry;
        return [{ kind: "word-needed" as const, word, source: owned.entry, entry, newPattern }];
      });
    },
  );
}

/** The entry, with only the commands for which the goal can be met. */
function limitedTo(
  comparison: Comparison,
  owned: SideEntry,
  filter: MessageFilter,
  goal: Goal,
): Entry {
  const { entry } = owned;
  const commands = commandsIn(entry.with).filter((command) =>
    comparison.search(filter, {
      ...goal,
      clauses: [...commandHolds("after", command), ...isActive(owned)],
    }),
  );
  return { use: entry.use, with: listOf(commands), ...(entry.when && { when: entry.when }) };
}

/** Nothing goes dark: a message that was let through is not uncovered. */
function closed(comparison: Comparison, site: Site): Change[] {
  const retired = withStatus(comparison, site.before, "retiring");
  const goal = goalAt(comparison, site, LET_THROUGH, [
    ...uncovered(site.after),
    ...noneHolds(retired),
    ...covered(baseline(comparison, site)),
  ]);
  // Whether these entries are the only reason that other commands are refused: the use had no
  // entries before, or it has no others now.
  const areSoleCause = (causes: SideEntry[]): boolean =>
    causes.length > 0 && (site.before.length === 0 || causes.length === site.after.length);
  const fresh = withStatus(comparison, site.after, "new");
  if (areSoleCause(fresh.filter((owned) => tightens(comparison, owned)))) return [];
  const cause =
    (areSoleCause(fresh) ? fresh[0] : withStatus(comparison, site.after, "harmless")[0]) ??
    site.after[0];
  if (!cause || !comparison.search(LET_THROUGH, goal)) return [];
  const patterns = areSoleCause(fresh) ? releasedPatterns(comparison, site) : undefined;
  if (patterns) {
    goal.settings = patterns.flatMap((other) => sharedSettings(comparison, site, other));
    if (!comparison.search(LET_THROUGH, goal)) return [];
  }
  return [
    {
      kind: "closed",
      word: cause.word,
      source: cause.entry,
      entry: commandsMeeting(comparison, site, LET_THROUGH, goal),
      was: releasedLimits(comparison, site),
    },
  ];
}

/** No word grows: a message that was uncovered still is, or needs a new word. */
function opened({ comparison, open }: Context, site: Site): Change[] {
  const limits = baseline(comparison, site);
  if (site.before.length === 0 || limits.length === 0) return [];
  const word = site.before.find(
    (owned) => owned.word !== undefined && limits.some((limit) => limit.word === owned.word),
  )?.word;
  const harmless = withStatus(comparison, site.after, "harmless");
  // If no word's list refused the command, only a `harmless` list did, and `harmless` may allow it
  // now.
  const goal = goalAt(comparison, site, open, [
    ...uncovered(site.before),
    ...uncovered(limits),
    ...noneHolds(word === undefined ? harmless : []),
  ]);
  if (!comparison.search(open, goal)) return [];
  const cause = harmless.find((owned) =>
    comparison.search(open, { ...goal, clauses: [...someHolds([owned]), ...goal.clauses] }),
  );
  const entry = commandsMeeting(comparison, site, open, goal);
  return [
    {
      kind: "opened",
      word,
      source: cause?.entry,
      entry,
      was: releasedEntries(comparison, site, site.before),
    },
  ];
}
