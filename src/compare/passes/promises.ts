// The two promises, wherever the comparison of `covers` has not already found a fault.

import { alternatives, type Entry, isPatternUse, joinChoices } from "../../model/uses.js";
import { ensure, groupBy } from "../../support/collections.js";
import type { Change } from "../changes.js";
import {
  type Comparison,
  commandsMeeting,
  goalAt,
  having,
  releasedEntries,
  releasedLimits,
  tightens,
  unsettledSites,
} from "../comparison.js";
import { choiceHolds, covered, noneHolds, someHolds } from "../conditions.js";
import { type Goal, type Guard, PASSING } from "../search.js";
import { existsIn, type Held, type Setting, type Site, settingsAt } from "../sites.js";

interface Context {
  comparison: Comparison;
  /** `PASSING`, without those for which `word` takes the place of a retired word. */
  passingBeside(word: string): Guard;
  /** Admits the messages that the next contract lets through with no new word. */
  open: Guard;
}

export function diffVerdicts(comparison: Comparison): Change[] {
  const isRetiring = (site: Site): boolean =>
    having(comparison, site.before, "retiring").length > 0;
  const heirs = new Set(
    unsettledSites(comparison)
      .filter(isRetiring)
      .flatMap((site) => site.after.map(({ word }) => word)),
  );
  const guards = new Map<string, Guard>();
  const context: Context = {
    comparison,
    passingBeside: (word) =>
      heirs.has(word)
        ? ensure(guards, word, () => ({
            clauses: (site) => {
              const isHeir = site.after.some((held) => held.word === word);
              return [
                ...covered(site.before),
                ...noneHolds(isHeir ? having(comparison, site.before, "retiring") : []),
              ];
            },
          }))
        : PASSING,
    open: {
      clauses: (site) => [
        ...covered(site.after),
        ...noneHolds(having(comparison, site.after, "new")),
      ],
      admitsNew: true,
    },
  };
  return unsettledSites(comparison).flatMap((site) => {
    const isShared = existsIn(comparison, "before", site) && existsIn(comparison, "after", site);
    if (!isShared || !site.pair.sent || comparison.blamed.has(site)) return [];
    const needed = newlyNeeded(context, site);
    const isExplained = needed.some(
      (change) => !change.newPattern && !tightens(comparison, change),
    );
    return [...needed, ...(isExplained ? [] : closed(comparison, site)), ...opened(context, site)];
  });
}

/** The released entries as they would be after the edits to provisional words, and no others. */
function baseline(comparison: Comparison, site: Site): Held[] {
  const kept = site.before.filter((held) => comparison.standing(held) !== "edited");
  return [...kept, ...having(comparison, site.after, "edited")];
}

/** The strings or keys of this site that a released word covers. Only these are kept from new words. */
function releasedPatterns(comparison: Comparison, site: Site): Setting[] | undefined {
  const { pair, use } = site;
  if (!isPatternUse(use)) return undefined;
  const isReleased = (each: Site): boolean =>
    isPatternUse(each.use) && having(comparison, each.before, "frozen", "edited").length > 0;
  const longer = comparison.sites
    .patterns(pair, use.field)
    .filter(
      (each) =>
        isPatternUse(each.use) &&
        each.use.kind === use.kind &&
        use.prefix &&
        each.use.text.startsWith(use.text),
    );
  return [site, ...longer]
    .flatMap((each) => settingsAt(comparison, each, false) ?? [])
    .filter((setting) => comparison.sites.ofSetting(pair, setting).some(isReleased));
}

/** Nothing goes dark: a message that was let through needs no new word. */
function newlyNeeded(
  { comparison, passingBeside }: Context,
  site: Site,
): (Change & { kind: "word-needed" })[] {
  return [...groupBy(having(comparison, site.after, "new"), (held) => held.word ?? "")].flatMap(
    ([word, entries]) => {
      const guard = passingBeside(word);
      return entries.flatMap((held) => {
        const goal = goalAt(comparison, site, guard, someHolds([held]));
        if (!comparison.search(guard, goal)) return [];
        const settings = releasedPatterns(comparison, site);
        const newPattern =
          settings !== undefined && !comparison.search(guard, { ...goal, settings });
        const isListed = held.entry.with !== undefined && alternatives(held.entry.with).length > 1;
        const entry = isListed ? limitedTo(comparison, held, guard, goal) : held.entry;
        return [{ kind: "word-needed" as const, word, source: held.entry, entry, newPattern }];
      });
    },
  );
}

/** The entry, with only the commands for which the goal can be met. */
function limitedTo(comparison: Comparison, { entry }: Held, guard: Guard, goal: Goal): Entry {
  const commands = alternatives(entry.with ?? { kind: "none" }).filter((command) =>
    comparison.search(guard, { ...goal, clauses: choiceHolds("after", command) }),
  );
  return { use: entry.use, with: joinChoices(commands) };
}

/** Nothing goes dark: a message that was let through is not uncovered. */
function closed(comparison: Comparison, site: Site): Change[] {
  const retired = having(comparison, site.before, "retiring");
  const goal = goalAt(comparison, site, PASSING, [
    ...noneHolds([...site.after, ...retired]),
    ...covered(baseline(comparison, site)),
  ]);
  // A new word may close the other commands of a use only if they are closed for its sake alone.
  const explain = (causes: Held[]): boolean =>
    causes.length > 0 && (site.before.length === 0 || causes.length === site.after.length);
  const fresh = having(comparison, site.after, "new");
  if (explain(fresh.filter((held) => tightens(comparison, held)))) return [];
  if (explain(fresh)) goal.settings = releasedPatterns(comparison, site) ?? goal.settings;
  const cause =
    (explain(fresh) ? fresh[0] : having(comparison, site.after, "harmless")[0]) ?? site.after[0];
  if (!cause || !comparison.search(PASSING, goal)) return [];
  return [
    {
      kind: "closed",
      word: cause.word,
      source: cause.entry,
      entry: commandsMeeting(comparison, site, PASSING, goal),
      was: releasedLimits(comparison, site),
    },
  ];
}

/** No word grows: a message that was uncovered still is, or needs a new word. */
function opened({ comparison, open }: Context, site: Site): Change[] {
  const limits = baseline(comparison, site);
  if (site.before.length === 0 || limits.length === 0) return [];
  const word = site.before.find(
    (held) => held.word !== undefined && limits.some((limit) => limit.word === held.word),
  )?.word;
  const harmless = having(comparison, site.after, "harmless");
  // A `harmless` entry may open what only `harmless` kept closed.
  const goal = goalAt(
    comparison,
    site,
    open,
    noneHolds([...new Set([...site.before, ...limits]), ...(word === undefined ? harmless : [])]),
  );
  if (!comparison.search(open, goal)) return [];
  const cause = harmless.find((held) =>
    comparison.search(open, { ...goal, clauses: [...someHolds([held]), ...goal.clauses] }),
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
