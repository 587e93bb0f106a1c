// What the passes share.
// In: two contracts. Out: their paired types, the sites, the search, and each word's status.

import { derived, ensure, sameItems } from "../../base/collections.js";
import type { Contract, OwnedEntry, Word } from "../../contract/contract.js";
import { entryKey, listKey, type WithList } from "../../contract/entries.js";
import { has } from "../../contract/semantics/lists.js";
import { type FieldUse, isFieldUse, localKey, useKey } from "../../contract/uses.js";
import type { Clause } from "./conditions.js";
import { type Pairing, pairTypes, type Side, sameType, solePair, type TypePair } from "./pairs.js";
import { createSearch, type Goal, type MessageFilter, type Search } from "./search.js";
import { settingsAt } from "./settings.js";
import { entriesOf, findSites, type SideEntry, type Site, type Sites } from "./sites.js";

/**
 * What has become of a word between the two contracts. A `harmless` entry has no word, and gets a
 * status of its own.
 */
export type WordStatus =
  | "harmless"
  | "new"
  /** Released, so what it covers must not change. */
  | "frozen"
  /** Released as provisional, and its `covers` were edited. */
  | "edited"
  | "retiring"
  /** Removed, revived or made provisional, which is an error of its own. */
  | "faulty";

export interface Comparison extends Pairing {
  sites: Sites;
  search: Search;
  status(owned: { word?: string }): WordStatus;
}

export function compare(before: Contract, after: Contract): Comparison {
  const pairing = pairTypes(before, after);
  const sites = findSites(pairing);
  const statuses = new Map<string, WordStatus>();
  return {
    ...pairing,
    sites,
    search: createSearch(pairing, sites),
    status: ({ word }) =>
      word === undefined
        ? "harmless"
        : ensure(statuses, word, () => statusOf(before.words.get(word), after.words.get(word))),
  };
}

function statusOf(was: Word | undefined, is: Word | undefined): WordStatus {
  if (!is || (is.provisional && !was?.provisional)) return "faulty";
  if (!was) return "new";
  if (is.retired !== undefined) return "retiring";
  if (was.retired !== undefined) return "faulty";
  const keys = (word: Word): string => [...new Set(word.covers.map(entryKey))].sort().join("\n");
  return was.provisional && keys(was) !== keys(is) ? "edited" : "frozen";
}

export function withStatus<T extends { word?: string }>(
  comparison: Comparison,
  entries: T[],
  ...statuses: WordStatus[]
): T[] {
  return entries.filter((owned) => statuses.includes(comparison.status(owned)));
}

/** The entries of words that only the next contract has. */
export function ofNewWords<T extends { word?: string }>(
  comparison: Comparison,
  entries: T[],
): (T & { word: string })[] {
  return entries.filter(
    (owned): owned is T & { word: string } => comparison.status(owned) === "new",
  );
}

export function tightens({ after }: Comparison, { word }: { word?: string }): boolean {
  return word !== undefined && after.words.get(word)?.tightens !== undefined;
}

/**
 * Whether the list means the same in both contracts. It may not if its type was split, merged or
 * dropped, or if its enum field changed its label, which decides whether an absent field is zero.
 */
export function isStable(comparison: Comparison, side: Side, list: WithList | undefined): boolean {
  if (list?.kind === "methods")
    return (list.roots ?? []).every((type) => rootPairOf(comparison, side, type));
  if (!list || !("type" in list)) return true;
  const pair = solePair(comparison, side, list.type);
  if (!pair || list.kind === "arms") return pair !== undefined;
  return pair.before.fields.get(list.field)?.label === pair.after.fields.get(list.field)?.label;
}

/**
 * A key for comparing lists across the contracts. Equal keys mean the same, even if a type was
 * renamed. A list that is not stable has its side in the key, so it equals none of the other side.
 */
export function comparableKey(
  comparison: Comparison,
  side: Side,
  list: WithList | undefined,
): string {
  if (!isStable(comparison, side, list)) return `${side} ${listKey(list)}`;
  const pairOf = list?.kind === "methods" ? rootPairOf : solePair;
  return listKey(list, (type) => String(pairOf(comparison, side, type)?.id));
}

function rootPairOf({ roots }: Pairing, side: Side, type: string): TypePair | undefined {
  return roots.find(({ [side]: root }) => root.sent && !root.method && root.type === type)?.pair;
}

/**
 * The same as `comparableKey`, for an entry's conditions. The key of no conditions is empty.
 *
 * A released condition may be on a field that has since been deleted, which no message sets now.
 * `when: [not fast]` is then always true, and is left out of the key. `when: [fast]` is never true,
 * so the entry can never apply, and the result is `undefined`.
 */
export function conditionsKey(
  comparison: Comparison,
  { side, entry: { when = [] } }: SideEntry,
): string | undefined {
  const keys: string[] = [];
  for (const { use, not = false } of when) {
    if (!isFieldUse(use)) {
      const key = use.kind === "root" ? rootPairOf(comparison, side, use.type)?.id : useKey(use);
      keys.push(`${not} ${key ?? `${side} ${useKey(use)}`}`);
      continue;
    }
    const pair = solePair(comparison, side, use.type);
    if (pair && side === "before" && !pair.after.fields.has(use.field)) {
      if (has(use, { nearest: () => ({ message: pair.before, settings: [] }) }) === not)
        return undefined;
      continue;
    }
    const isSame = pair && isSameField(comparison, side, use);
    keys.push(`${not} ${isSame ? pair.id : `${side} ${use.type}`} ${localKey(use)}`);
  }
  return keys.sort().join("\n");
}

/** Whether both contracts have the use's field, in one type, and read it in the same way. */
export function isSameField(comparison: Comparison, side: Side, use: FieldUse): boolean {
  const pair = solePair(comparison, side, use.type);
  const [was, is] = [pair?.before.fields.get(use.field), pair?.after.fields.get(use.field)];
  return !!was && !!is && was.label === is.label && sameType(comparison, was, is);
}

/**
 * Only these can declare an addition. With `force when: [fast]` alone, a new `force` would still
 * reach old agents whenever `fast` is not set.
 */
export function unconditional<T extends OwnedEntry>(entries: readonly T[]): T[] {
  return entries.filter(({ entry }) => !entry.when);
}

/** Whether these entries of the two contracts are sure to decide alike. */
export function areAlike(comparison: Comparison, before: SideEntry[], after: SideEntry[]): boolean {
  const keys = (entries: SideEntry[]): string =>
    entries
      .map((owned) =>
        JSON.stringify([
          owned.word,
          comparableKey(comparison, owned.side, owned.entry.with),
          conditionsKey(comparison, owned),
        ]),
      )
      .sort()
      .join("\n");
  return keys(before) === keys(after);
}

/** The sites at which the contracts may differ, which in most changes are few. */
export const differingSites = derived((comparison: Comparison) => {
  const { pairs, roots, sites } = comparison;
  return [
    ...pairs.filter((pair) => !hasSameEntries(comparison, pair)).flatMap(sites.ofPair),
    ...roots.flatMap(sites.ofRoot),
  ].filter((site) => !areAlike(comparison, site.before, site.after));
});

/** Whether a pair's entries are alike one by one, which is quicker to tell than site by site. */
function hasSameEntries(comparison: Comparison, pair: TypePair): boolean {
  const before = entriesOf(comparison.before, pair.before.name);
  const after = entriesOf(comparison.after, pair.after.name);
  return (
    before.length === after.length &&
    before.every(({ word, entry: was }, index) => {
      const is = after[index]?.entry;
      return (
        is !== undefined &&
        word === after[index]?.word &&
        !was.when &&
        !is.when &&
        localKey(was.use) === localKey(is.use) &&
        isSameList(comparison, was.with, is.with)
      );
    })
  );
}

function isSameList(comparison: Comparison, was?: WithList, is?: WithList): boolean {
  if (was?.kind !== "arms" || is?.kind !== "arms")
    return comparableKey(comparison, "before", was) === comparableKey(comparison, "after", is);
  return (
    solePair(comparison, "before", was.type)?.after.name === is.type && sameItems(was.arms, is.arms)
  );
}

/** The goal of a message that has the site's use, and makes these clauses true there. */
export function goalAt(
  comparison: Comparison,
  site: Site,
  filter: MessageFilter,
  clauses: Clause[],
): Goal {
  const settings = settingsAt(comparison, site, filter.admitsNew ?? false);
  return { pair: site.pair, root: site.root, settings, clauses };
}
