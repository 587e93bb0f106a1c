// The pass that holds the two promises, by searching for a message that breaks one.
// In: the sites that differ, less those that already have an error. Out: where a message that was
// let through now needs a new word or is uncovered, and where one that was uncovered goes through.

import { ensure, groupBy } from "../../../base/collections.js";
import { commandsIn, type Entry, listOf } from "../../../contract/entries.js";
import { isFieldUse, isPatternUse } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import { type Comparison, differingSites, goalAt, tightens, withStatus } from "../comparison.js";
import { commandHolds, covered, isActive, noneHolds, someHolds, uncovered } from "../conditions.js";
import { withNoNewWord } from "../reaches.js";
import { commandsMeeting, releasedEntries, releasedLimits } from "../restate.js";
import { type Goal, LET_THROUGH, type MessageFilter } from "../search.js";
import { sharedSettings } from "../settings.js";
import { existsIn, type SideEntry, type Site } from "../sites.js";

interface Context {
  comparison: Comparison;
  /** `LET_THROUGH`, without those for which `word` takes the place of a retired word. */
  letThroughBeside(word: string): MessageFilter;
  /** Admits the messages that the next contract lets through with no new word. */
  open: MessageFilter;
}

export function diffPromises(comparison: Comparison, reported: Set<Site>): Change[] {
  const isRetiring = (site: Site): boolean =>
    withStatus(comparison, site.before, "retiring").length > 0;
  const heirs = new Set(
    differingSites(comparison)
      .filter(isRetiring)
      .flatMap((site) => site.after.map(({ word }) => word)),
  );
  const filters = new Map<string, MessageFilter>();
  const context: Context = {
    comparison,
    letThroughBeside: (word) =>
      heirs.has(word)
        ? ensure(filters, word, () => ({
            clauses: (site) => {
              const isHeir = site.after.some((owned) => owned.word === word);
              return [
                ...covered(site.before),
                ...noneHolds(isHeir ? withStatus(comparison, site.before, "retiring") : []),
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

/** The released entries as they would be after the edits to provisional words, and no others. */
function baseline(comparison: Comparison, site: Site): SideEntry[] {
  const kept = site.before.filter((owned) => comparison.status(owned) !== "edited");
  return [...kept, ...withStatus(comparison, site.after, "edited")];
}

/** A use of some strings, keys or unlisted types. There are always others, which may be in use. */
function isOpenEnded({ pair, use }: Site): boolean {
  return isPatternUse(use) || (use.kind === "held" && !pair.before.fields.get(use.field)?.holds);
}

function hasReleasedPattern(comparison: Comparison, site: Site): boolean {
  return isOpenEnded(site) && withStatus(comparison, site.before, "frozen", "edited").length > 0;
}

/** The strings or keys of the site's field that released words cover. Only these are kept from new words. */
function releasedPatterns(comparison: Comparison, site: Site): Site[] | undefined {
  const { pair, use } = site;
  if (!isOpenEnded(site) || !isFieldUse(use)) return undefined;
  return comparison.sites
    .ofField(pair, use.field)
    .filter((other) => hasReleasedPattern(comparison, other));
}

/** Nothing goes dark: a message that was let through needs no new word. */
function newlyNeeded(
  { comparison, letThroughBeside }: Context,
  site: Site,
): (Change & { kind: "word-needed" })[] {
  return [
    ...groupBy(withStatus(comparison, site.after, "new"), (owned) => owned.word ?? ""),
  ].flatMap(([word, entries]) => {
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
  });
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
  // A new word may close the other commands of a use only if they are closed for its sake alone.
  const explain = (causes: SideEntry[]): boolean =>
    causes.length > 0 && (site.before.length === 0 || causes.length === site.after.length);
  const fresh = withStatus(comparison, site.after, "new");
  if (explain(fresh.filter((owned) => tightens(comparison, owned)))) return [];
  const cause =
    (explain(fresh) ? fresh[0] : withStatus(comparison, site.after, "harmless")[0]) ??
    site.after[0];
  if (!cause || !comparison.search(LET_THROUGH, goal)) return [];
  const patterns = explain(fresh) ? releasedPatterns(comparison, site) : undefined;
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
  // A `harmless` entry may open what only `harmless` kept closed.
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
