// A site is one use in one pair of types, with the entries that name it in each contract.

import { type Naming, namings } from "../model/contract.js";
import { rootUses } from "../model/reach.js";
import { settingValues } from "../model/types.js";
import {
  type FieldUse,
  isFieldUse,
  isPatternUse,
  localKey,
  matches,
  ownerOf,
  type Use,
} from "../model/uses.js";
import { ensure, groupBy, known } from "../support/collections.js";
import { type Pairing, type RootPair, type Side, sameType, type TypePair } from "./pairs.js";

export interface Held extends Naming {
  side: Side;
}

export interface Site extends Record<Side, Held[]> {
  pair: TypePair;
  /** For a use of a root, a method or a service. */
  root?: RootPair;
  /** Under the next contract's names. */
  use: Use;
}

/** One way to put a field on the wire. Without `text` or `key`, it matches no pattern. */
export interface Setting {
  field: number;
  value?: number;
  text?: string;
  key?: string;
}

export interface Sites {
  all: Site[];
  /** The site of a field's use, if any entry names it. */
  find(pair: TypePair, use: FieldUse): Site | undefined;
  ofRoot(root: RootPair): Site[];
  /** The sites that a message touches with this setting. */
  ofSetting(pair: TypePair, setting: Setting): Site[];
  /** The sites of this field's strings and keys. */
  patterns(pair: TypePair, field: number): Site[];
}

export function findSites(pairing: Pairing): Sites {
  const index = (side: Side): Map<string, Held[]> =>
    groupBy(
      namings(pairing[side]).map((naming) => ({ ...naming, side })),
      (held) => ownerOf(held.entry.use),
    );
  const held = { before: index("before"), after: index("after") };
  const all: Site[] = [];
  const byKey = new Map<string, Site>();
  const patternSites = new Map<string, Site[]>();
  const rootSites = new Map<RootPair, Site[]>();

  for (const pair of pairing.pairs) {
    for (const side of ["before", "after"] as const) {
      for (const item of held[side].get(pair[side].name) ?? []) {
        const { use } = item.entry;
        if (!isFieldUse(use)) continue;
        ensure(byKey, `${pair.id} ${localKey(use)}`, () => {
          const site: Site = {
            pair,
            use: { ...use, type: pair.after.name },
            before: [],
            after: [],
          };
          all.push(site);
          if (isPatternUse(use))
            ensure(patternSites, `${pair.id} ${use.field}`, () => []).push(site);
          return site;
        })[side].push(item);
      }
    }
  }

  const ofOwner = {
    before: new Map<string, Map<string, Held[]>>(),
    after: new Map<string, Map<string, Held[]>>(),
  };
  const naming = (side: Side, use: Use | undefined): Held[] => {
    if (!use) return [];
    const group = (): Map<string, Held[]> =>
      groupBy(held[side].get(ownerOf(use)) ?? [], (item) => localKey(item.entry.use));
    return ensure(ofOwner[side], ownerOf(use), group).get(localKey(use)) ?? [];
  };
  for (const root of pairing.roots) {
    const sites = rootUses(root.after)
      .map((use, position): Site => {
        const before = naming("before", rootUses(root.before)[position]);
        return { pair: root.pair, root, use, before, after: naming("after", use) };
      })
      .filter((site) => site.before.length + site.after.length > 0);
    rootSites.set(root, sites);
    all.push(...sites);
  }

  const find: Sites["find"] = (pair, use) => byKey.get(`${pair.id} ${localKey(use)}`);
  const patterns: Sites["patterns"] = (pair, field) =>
    patternSites.get(`${pair.id} ${field}`) ?? [];
  const ofSetting: Sites["ofSetting"] = (pair, { field, value, text, key }) => {
    const at = { type: pair.after.name, field };
    const matching =
      (text ?? key) === undefined
        ? []
        : patterns(pair, field).filter(({ use }) => {
            const given = use.kind === "key" ? key : text;
            return given !== undefined && isPatternUse(use) && matches(use, given);
          });
    const ofValue = value === undefined ? undefined : find(pair, { kind: "value", ...at, value });
    return [find(pair, { kind: "field", ...at }), ofValue, ...matching].filter(
      (site) => site !== undefined,
    );
  };
  return { all, find, ofRoot: (root) => rootSites.get(root) ?? [], ofSetting, patterns };
}

/** Whether a message of this side's contract can have the site's use. */
export function existsIn(pairing: Pairing, side: Side, { pair, use }: Site): boolean {
  if (!isFieldUse(use)) return true;
  const field = pair[side].fields.get(use.field);
  if (!field) return false;
  if (use.kind === "value")
    return field.kind === "enum" && settingValues(pairing[side], field).includes(use.value);
  if (use.kind === "key") return field.key === "string";
  return (
    use.kind === "field" ||
    (field.type === "string" && (use.text !== "" || field.label !== "implicit"))
  );
}

/** The ways to set a field in the next contract; unless `admitsNew`, in the released one too. */
export function settingsOf(
  pairing: Pairing,
  pair: TypePair,
  field: number,
  admitsNew: boolean,
): Setting[] {
  const [was, is] = [pair.before.fields.get(field), pair.after.fields.get(field)];
  if (!is || !(admitsNew || (was && sameType(pairing, was, is)))) return [];
  if (is.kind !== "enum") return [{ field }];
  const released = admitsNew || !was ? undefined : known(pairing.before.enums, was.type).values;
  return settingValues(pairing.after, is)
    .filter((value) => released?.has(value) ?? true)
    .map((value) => ({ field, value }));
}

/** Ends a prefix in a string that no registry can spell, so that it matches no longer pattern. */
const FRESH = "\ud800";

/** The least settings that have the site's use. A root's use needs none. */
export function settingsAt(
  pairing: Pairing,
  { pair, use }: Site,
  admitsNew: boolean,
): Setting[] | undefined {
  if (!isFieldUse(use)) return undefined;
  const settings = settingsOf(pairing, pair, use.field, admitsNew);
  if (use.kind === "value") return settings.filter(({ value }) => value === use.value);
  if (!isPatternUse(use)) return settings;
  const text = use.prefix ? use.text + FRESH : use.text;
  return settings.map((setting) =>
    use.kind === "key" ? { ...setting, key: text } : { ...setting, text },
  );
}
