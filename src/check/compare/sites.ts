// A site is one use in one pair of types, with the entries that name it in each contract. If Opts
// is split into StartOpts and StopOpts, `Opts.force` has two sites: one in each pair.
// In: the paired types. Out: their sites.

import { derived, ensure, groupBy } from "../../base/collections.js";
import { allEntries, type Contract, type OwnedEntry } from "../../contract/contract.js";
import { commandsIn } from "../../contract/entries.js";
import { rootUses } from "../../contract/reach.js";
import { decisionKey, decisionOf } from "../../contract/semantics/decisions.js";
import {
  type FieldUse,
  isFieldUse,
  isIndexed,
  isPossible,
  localKey,
  ownerOf,
  type Setting,
  type Use,
  usesOf,
} from "../../contract/uses.js";
import type { Pairing, RootPair, Side, TypePair } from "./pairs.js";

/** An entry, its word, and the contract that it is from. */
export interface SideEntry extends OwnedEntry {
  side: Side;
  /**
   * The `oneof`, enum field or choice of method that the entry's `with` list picks from, as a key.
   * It is comparable only within one side.
   */
  decision?: string;
}

export interface Site extends Record<Side, SideEntry[]> {
  pair: TypePair;
  /** For a use of a root, a method or a service. */
  root?: RootPair;
  /** Under the next contract's names. */
  use: Use;
}

/** Most comparisons look into few types, so a pair's sites are made on first use. */
export interface Sites {
  /** The sites of every pair's fields, and then the sites of the roots. */
  readonly all: Site[];
  /** The sites of this pair's fields. */
  ofPair(pair: TypePair): Site[];
  /** The site of a field's use, if any entry names it. */
  find(pair: TypePair, use: FieldUse): Site | undefined;
  ofRoot(root: RootPair): Site[];
  /** The sites of a field, and of its values, strings and keys. */
  ofField(pair: TypePair, field: number): Site[];
  /**
   * The sites of the uses that this setting has. `mode = FAST` has both `mode` and `mode = FAST`.
   */
  ofSetting(pair: TypePair, setting: Setting): Site[];
}

/** Uses such as `n > 5`, which cannot be looked up from a setting and must each be tested. */
const unindexed = derived((sites: Site[]) =>
  sites.flatMap(({ use }) => (isFieldUse(use) && !isIndexed(use) ? [use] : [])),
);

/** One pair's sites, by `localKey` and by field number. */
interface PairSites {
  byKey: Map<string, Site>;
  byField: Map<number, Site[]>;
}

const SIDES = ["before", "after"] as const;

const entriesByOwner = derived((contract: Contract) =>
  groupBy(allEntries(contract), ({ entry }) => ownerOf(entry.use)),
);

/** The entries on the uses of one message or service. */
export function entriesOf(contract: Contract, owner: string): OwnedEntry[] {
  return entriesByOwner(contract).get(owner) ?? [];
}

export function findSites(pairing: Pairing): Sites {
  const onSide = (side: Side, owned: OwnedEntry): SideEntry => {
    const [first] = commandsIn(owned.entry.with);
    return { ...owned, side, decision: first && decisionKey(decisionOf(pairing[side], first)) };
  };
  const sideEntries = {
    before: new Map<string, SideEntry[]>(),
    after: new Map<string, SideEntry[]>(),
  };
  const entriesIn = (side: Side, owner: string): SideEntry[] =>
    ensure(sideEntries[side], owner, () =>
      entriesOf(pairing[side], owner).map((owned) => onSide(side, owned)),
    );

  const indexes = new Map<TypePair, PairSites>();
  const indexOf = (pair: TypePair): PairSites =>
    ensure(indexes, pair, () => {
      const byKey = new Map<string, Site>();
      const byField = new Map<number, Site[]>();
      for (const side of SIDES) {
        for (const owned of entriesIn(side, pair[side].name)) {
          const { use } = owned.entry;
          if (!isFieldUse(use)) continue;
          ensure(byKey, localKey(use), () => {
            const site: Site = {
              pair,
              use: { ...use, type: pair.after.name },
              before: [],
              after: [],
            };
            ensure(byField, use.field, () => []).push(site);
            return site;
          })[side].push(owned);
        }
      }
      return { byKey, byField };
    });

  const byLocalKey = derived((entries: SideEntry[]) =>
    groupBy(entries, ({ entry }) => localKey(entry.use)),
  );
  const naming = (side: Side, use: Use | undefined): SideEntry[] =>
    (use && byLocalKey(entriesIn(side, ownerOf(use))).get(localKey(use))) ?? [];
  const byRoot = new Map(
    pairing.roots.map((root) => {
      const sites = rootUses(root.after).map((use, position): Site => {
        const released = naming("before", rootUses(root.before)[position]);
        return { pair: root.pair, root, use, before: released, after: naming("after", use) };
      });
      return [root, sites.filter((site) => site.before.length + site.after.length > 0)];
    }),
  );

  const ofPair: Sites["ofPair"] = (pair) => [...indexOf(pair).byKey.values()];
  const find: Sites["find"] = (pair, use) => indexOf(pair).byKey.get(localKey(use));
  const ofField: Sites["ofField"] = (pair, field) => indexOf(pair).byField.get(field) ?? [];
  let all: Site[] | undefined;
  return {
    get all() {
      all ??= [...pairing.pairs.flatMap(ofPair), ...[...byRoot.values()].flat()];
      return all;
    },
    ofPair,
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
