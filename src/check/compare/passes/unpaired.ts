// The pass over entries that have no site: those on types and methods that are new, or that only a
// new field or root leads to. No released message is there to compare, so they go by name.
// In: the comparison. Out: what released words gained or lost there, and new `harmless` entries.
import { allEntries, missingUse, type OwnedEntry } from "../../../contract/contract.js";
import { commandsIn, listKey, listOf } from "../../../contract/entries.js";
import { lastName } from "../../../contract/types.js";
import { isFieldUse, localKey, ownerOf } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import type { Comparison } from "../comparison.js";
import type { Side } from "../pairs.js";

export function diffUnpaired(comparison: Comparison): Change[] {
  const unpaired = (side: Side): OwnedEntry[] => {
    const { roots, sites, of } = comparison;
    const atRoots = new Set(
      roots.flatMap(sites.ofRoot).flatMap((site) => site[side].map(({ entry }) => entry)),
    );
    return allEntries(comparison[side]).filter(({ entry }) =>
      isFieldUse(entry.use) ? !of[side].has(entry.use.type) : !atRoots.has(entry),
    );
  };
  const [before, after] = [unpaired("before"), unpaired("after")];
  const released = new Set(before.flatMap(keysOf));
  const kept = new Set(before.length > 0 ? allEntries(comparison.after).flatMap(keysOf) : []);
  const isAmong = (keys: Set<string>, owned: OwnedEntry): boolean =>
    // The bare use, with no list or conditions, takes in any entry on that use.
    keysOf({ ...owned, entry: { use: owned.entry.use } }).some((key) => keys.has(key)) ||
    keysOf(owned).every((key) => keys.has(key));

  const gained = after
    .filter((owned) => !isAmong(released, owned))
    .flatMap(({ word, entry }): Change[] => {
      if (word === undefined) return [{ kind: "harmless-changed", source: entry }];
      const isReleased = ["frozen", "edited"].includes(comparison.status({ word }));
      return isReleased
        ? [{ kind: "covers-grew", word, source: entry, entry, provisional: false }]
        : [];
    });
  const lost = before.flatMap(({ word, entry }): Change[] => {
    if (word === undefined || comparison.status({ word }) !== "frozen") return [];
    const isLost =
      isFieldUse(entry.use) &&
      !missingUse(comparison.after, entry) &&
      !isAmong(kept, { word, entry });
    return isLost ? [{ kind: "covers-shrank", word, entry, provisional: false }] : [];
  });
  return [...gained, ...lost];
}

/**
 * One key for each command of the entry. Keys leave out a message's package, since moving a message
 * changes nothing on the wire. They keep the package of a service that owns the use, which is part
 * of the gRPC path.
 */
function keysOf({ word, entry }: OwnedEntry): string[] {
  const lists = entry.with ? commandsIn(entry.with).map((each) => listOf([each])) : [undefined];
  const when = (entry.when ?? [])
    .map(({ use, not }) => ` ${not} ${lastName(ownerOf(use))} ${localKey(use)}`)
    .sort();
  const owner = isFieldUse(entry.use) ? lastName(entry.use.type) : ownerOf(entry.use);
  return lists.map((list) => {
    const loose =
      list?.kind === "methods" ? { ...list, methods: list.methods.map(lastName) } : list;
    return JSON.stringify([word, owner, localKey(entry.use), listKey(loose, lastName), when]);
  });
}
