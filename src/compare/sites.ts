// A site is one use in one pair of types, with the entries that name it in each contract.
// In: the paired types. Out: their sites.
import { allEntries, type OwnedEntry } from "../model/contract.js";
import { commandsIn } from "../model/entries.js";
import { rootUses } from "../model/reach.js";
import {
  type FieldUse,
  isFieldUse,
  isIndexed,
  isPossible,
  localKey,
  ownerOf,
  type Setting,
  type Use,
  useKey,
  usesOf,
} from "../model/uses.js";
import { decisionKey, decisionOf } from "../semantics/decisions.js";
import { derived, ensure, groupBy } from "../support/collections.js";
import type { Pairing, RootPair, Side, TypePair } from "./pairs.js";

/** An entry, its word, and the contract that it is from. */
export interface SideEntry extends OwnedEntry {
  side: Side;
  /** Equal for one side's entries whose lists draw on one decision. */
  decision?: string;
}

export interface Site extends Record<Side, SideEntry[]> {
  pair: TypePair;
  /** For a use of a root, a method or a service. */
  root?: RootPair;
  /** Under the next contract's names. */
  use: Use;
}

export interface Sites {
  all: Site[];
  /** The site of a field's use, if any entry names it. */
  find(pair: TypePair, use: FieldUse): Site | undefined;
  ofRoot(root: RootPair): Site[];
  /** The sites of a field, and of its values, strings and keys. */
  ofField(pair: TypePair, field: number): Site[];
  /** The sites that a message touches with this setting. */
  ofSetting(pair: TypePair, setting: Setting): Site[];
}

const unindexed = derived((sites: Site[]) =>
  sites.flatMap(({ use }) => (isFieldUse(use) && !isIndexed(use) ? [use] : [])),
);

export function findSites(pairing: Pairing): Sites {
  const [before, after] = (["before", "after"] as const).map((side) =>
    allEntries(pairing[side]).map((owned): SideEntry => {
      const [first] = commandsIn(owned.entry.with);
      return { ...owned, side, decision: first && decisionKey(decisionOf(pairing[side], first)) };
    }),
  );
  const entries = [...(before ?? []), ...(after ?? [])];
  const byOwner = groupBy(entries, ({ side, entry }) => `${side} ${ownerOf(entry.use)}`);
  const byUse = groupBy(entries, ({ side, entry }) => `${side} ${useKey(entry.use)}`);

  const byKey = new Map<string, Site>();
  const byField = new Map<string, Site[]>();
  for (const pair of pairing.pairs) {
    for (const side of ["before", "after"] as const) {
      for (const owned of byOwner.get(`${side} ${pair[side].name}`) ?? []) {
        const { use } = owned.entry;
        if (!isFieldUse(use)) continue;
        ensure(byKey, `${pair.id} ${localKey(use)}`, () => {
          const site: Site = {
            pair,
            use: { ...use, type: pair.after.name },
            before: [],
            after: [],
          };
          ensure(byField, `${pair.id} ${use.field}`, () => []).push(site);
          return site;
        })[side].push(owned);
      }
    }
  }

  const naming = (side: Side, use: Use | undefined): SideEntry[] =>
    (use && byUse.get(`${side} ${useKey(use)}`)) ?? [];
  const byRoot = new Map(
    pairing.roots.map((root) => {
      const sites = rootUses(root.after).map((use, position): Site => {
        const released = naming("before", rootUses(root.before)[position]);
        return { pair: root.pair, root, use, before: released, after: naming("after", use) };
      });
      return [root, sites.filter((site) => site.before.length + site.after.length > 0)];
    }),
  );

  const find: Sites["find"] = (pair, use) => byKey.get(`${pair.id} ${localKey(use)}`);
  const ofField: Sites["ofField"] = (pair, field) => byField.get(`${pair.id} ${field}`) ?? [];
  return {
    all: [...byKey.values(), ...[...byRoot.values()].flat()],
    find,
    ofField,
    ofRoot: (root) => byRoot.get(root) ?? [],
    ofSetting: (pair, setting) =>
      ofField(pair, setting.field).length === 0
        ? []
        : usesOf(pair.after.name, setting, unindexed(ofField(pair, setting.field))).flatMap(
            (use) => find(pair, use) ?? [],
          ),
  };
}

/** Whether a message of this side's contract can have the site's use. */
export function existsIn(pairing: Pairing, side: Side, { pair, use }: Site): boolean {
  return !isFieldUse(use) || isPossible(pairing[side], { ...use, type: pair[side].name });
}
