// The commands whose verdict differs between two contracts, for a reviewer to read.

import { type Contract, type Naming, namings } from "../model/contract.js";
import { sentTypes } from "../model/reach.js";
import { type Entry, entryKey, isFieldUse, useKey } from "../model/uses.js";
import {
  commandsOf,
  describeNeed,
  type Index,
  indexOf,
  type Need,
  needOf,
} from "../semantics/needs.js";
import { groupBy, sortedBy, uniqueBy } from "../support/collections.js";
import { compare, translate, unsettledSites } from "./comparison.js";
import { isNewCommand } from "./passes/covers.js";
import { existsIn, type Site } from "./sites.js";

export interface VerdictChange {
  /** A use, with at most one command. */
  entry: Entry;
  /** Absent where the released protocol does not have it. */
  before?: Need;
  after: Need;
}

export function verdictChanges(released: Contract | undefined, next: Contract): VerdictChange[] {
  const comparison = compare(released ?? { ...next, words: new Map(), harmless: [] }, next);
  const sites = comparison.sites.all.filter((site) => existsIn(comparison, "after", site));
  const sitesOf = groupBy(sites, (site) => useKey(site.use));
  const releasedAt = (site: Site): Naming[] =>
    site.before.map(({ word, entry }) => ({
      word,
      entry: { use: site.use, with: translate(comparison, site, entry.with) },
    }));
  const index: Index = new Map(sites.map((site) => [useKey(site.use), releasedAt(site)]));

  const changed = unsettledSites(comparison).filter(
    (site) => site.pair.sent && existsIn(comparison, "after", site),
  );
  const unpaired = namings(next)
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
    const commands = commandsOf(next, use, [
      ...(indexOf(next).get(useKey(use)) ?? []),
      ...(site ? releasedAt(site) : []),
    ]).flat();
    return (commands.length > 0 ? commands : [undefined]).flatMap((command): VerdictChange[] => {
      const isReleased =
        site && existsIn(comparison, "before", site) && !isNewCommand(comparison, command);
      const before = isReleased ? needOf(next, use, command, index) : undefined;
      const after = needOf(next, use, command);
      const isSame = before ? describeNeed(before) === describeNeed(after) : after.uncovered;
      return isSame ? [] : [{ entry: { use, with: command }, before, after }];
    });
  });
  const key = (change: VerdictChange): string => entryKey(change.entry);
  return sortedBy(uniqueBy(changes, key), key);
}
