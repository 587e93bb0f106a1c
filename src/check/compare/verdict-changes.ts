// The table that `capword diff` shows.
// In: two contracts. Out: each use and situation whose verdict differs between them.

import { groupBy, sortedBy, uniqueBy } from "../../base/collections.js";
import {
  allEntries,
  type Contract,
  type EntryIndex,
  entriesByUse,
  type OwnedEntry,
} from "../../contract/contract.js";
import { entryKey, listOf } from "../../contract/entries.js";
import { sentTypes } from "../../contract/reach.js";
import {
  decisionsOf,
  describeNeed,
  type Need,
  needOf,
  type Situation,
  situationsOf,
} from "../../contract/semantics/needs.js";
import { isFieldUse, type Use, useKey } from "../../contract/uses.js";
import { compare, differingSites } from "./comparison.js";
import { isNewCommand, restateConditions, restateList } from "./restate.js";
import { existsIn, type Site } from "./sites.js";

export interface VerdictChange {
  use: Use;
  situation: Situation;
  /** Absent where the released protocol does not have it. */
  before?: Need;
  after: Need;
}

export function verdictChanges(released: Contract | undefined, next: Contract): VerdictChange[] {
  const comparison = compare(released ?? { ...next, words: new Map(), harmless: [] }, next);
  const sites = comparison.sites.all.filter((site) => existsIn(comparison, "after", site));
  const sitesOf = groupBy(sites, (site) => useKey(site.use));
  const releasedAt = (site: Site): OwnedEntry[] =>
    site.before.map(({ word, entry }) => ({
      word,
      entry: {
        use: site.use,
        with: restateList(comparison, site, entry.with),
        ...restateConditions(comparison, entry),
      },
    }));
  const index: EntryIndex = new Map(sites.map((site) => [useKey(site.use), releasedAt(site)]));

  const changed = differingSites(comparison).filter(
    (site) => site.pair.sent && existsIn(comparison, "after", site),
  );
  const unpaired = allEntries(next)
    .map(({ entry }) => entry.use)
    .filter(
      (use) => !sitesOf.has(useKey(use)) && (!isFieldUse(use) || sentTypes(next).has(use.type)),
    );
  const places = [
    ...changed.map((site) => ({ use: site.use, site })),
    ...unpaired.map((use) => ({ use, site: undefined })),
  ];

  const changes = places.flatMap(({ use, site }) => {
    // After a merge, one use has a site for each released type.
    if (site) index.set(useKey(use), releasedAt(site));
    const indexes = [entriesByUse(next), index];
    const entries = indexes.flatMap((each) => each.get(useKey(use)) ?? []);
    const situations = decisionsOf(next, entries).flatMap((decision) =>
      situationsOf(next, use, decision, indexes),
    );
    return (situations.length > 0 ? situations : [{ commands: [] }]).flatMap(
      (situation): VerdictChange[] => {
        const { commands } = situation;
        const isReleased =
          site &&
          existsIn(comparison, "before", site) &&
          !commands.some((each) => isNewCommand(comparison, each));
        const before = isReleased ? needOf(next, use, commands, index) : undefined;
        const after = needOf(next, use, commands);
        const isSame = before ? describeNeed(before) === describeNeed(after) : after.uncovered;
        return isSame ? [] : [{ use, situation, before, after }];
      },
    );
  });
  const key = ({ use, situation }: VerdictChange): string =>
    [
      useKey(use),
      ...situation.commands.map((each) => entryKey({ use, with: listOf([each]) })),
    ].join();
  return sortedBy(uniqueBy(changes, key), key);
}
