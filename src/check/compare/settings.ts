// The ways to set a field that the search has to try. If the contracts mention only `n > 5`, then 6
// and 7 are alike to both, and one of them is enough.
// In: a pair of types and a field. Out: a setting for each case that either contract tells apart.

import { derived, ensure, groupBy, known, uniqueBy } from "../../base/collections.js";
import { allEntries, type Contract } from "../../contract/contract.js";
import { samplesOf } from "../../contract/semantics/samples.js";
import { bitWidth, type Field, knownBits, settingValues } from "../../contract/types.js";
import {
  type FieldUse,
  isFieldUse,
  isIndexed,
  leastSetting,
  localKey,
  matches,
  type Setting,
} from "../../contract/uses.js";
import { type Pairing, sameType, type TypePair } from "./pairs.js";
import { existsIn, type Site } from "./sites.js";

const mentions = derived((contract: Contract) => {
  const entries = allEntries(contract).map(({ entry }) => entry);
  const byField = (uses: FieldUse[]): Map<string, FieldUse[]> =>
    groupBy(uses, ({ type, field }) => `${type} ${field}`);
  return {
    named: byField(entries.map(({ use }) => use).filter(isFieldUse)),
    conditions: byField(
      entries.flatMap(({ when = [] }) => when.map(({ use }) => use)).filter(isFieldUse),
    ),
  };
});

const usesByField = derived((_: TypePair) => new Map<number, FieldUses>());

/** The uses of a field in either contract. */
interface FieldUses {
  /** Those that an entry covers, or calls harmless. */
  named: FieldUse[];
  /** Those in a `when`. */
  conditions: FieldUse[];
  /**
   * No use is a condition, and each has one simplest setting (see `leastSetting`), as `mode = FAST`
   * has and `n > 5` has not. Such a field needs no sampling.
   */
  isPlain: boolean;
  /** The results of `samplesAt`, by the uses that were asked for. */
  samples: Map<string, Setting[]>;
}

function usesAt(pairing: Pairing, pair: TypePair, field: Field): FieldUses {
  return ensure(usesByField(pair), field.number, () => {
    const of = (part: "named" | "conditions"): FieldUse[] => {
      const uses = (["before", "after"] as const).flatMap(
        (side) => mentions(pairing[side])[part].get(`${pair[side].name} ${field.number}`) ?? [],
      );
      return uniqueBy(uses, localKey);
    };
    const [named, conditions] = [of("named"), of("conditions")];
    const isPlain = conditions.length === 0 && named.every(isIndexed) && !field.holds;
    return { named, conditions, isPlain, samples: new Map() };
  });
}

/**
 * Settings that have all the `wanted` uses. They show every combination of true and false among the
 * field's conditions, each with as few other named uses as it can.
 */
function samplesAt(pairing: Pairing, pair: TypePair, field: Field, wanted: FieldUse[]): Setting[] {
  const { named, conditions, samples } = usesAt(pairing, pair, field);
  return ensure(samples, JSON.stringify(wanted.map(localKey)), () => {
    const exact = [...conditions, ...wanted];
    const next = samplesOf(pairing.after, pair.after.name, field, named, exact);
    const was = pair.before.fields.get(field.number);
    // A sample of the next contract may set a new bit, although a number with only released bits
    // would do as well. So sample the released bits too.
    const released =
      was?.bits !== undefined && sameType(pairing, was, field)
        ? samplesOf(pairing.before, pair.before.name, { ...field, bits: was.bits }, named, exact)
        : [];
    return [
      ...next,
      ...released.filter(({ number = 0n }) => hasKnownBits(pairing.after, field, number)),
    ].filter((setting) => wanted.every((use) => matches(use, setting)));
  });
}

function hasKnownBits(contract: Contract, field: Field, number: bigint): boolean {
  return (BigInt.asUintN(bitWidth(field), number) & ~knownBits(contract, field)) === 0n;
}

/** Whether the next contract has the field and, unless `admitsNew`, the released one has it too. */
function isSettable(pairing: Pairing, pair: TypePair, field: number, admitsNew: boolean): boolean {
  const [was, is] = [pair.before.fields.get(field), pair.after.fields.get(field)];
  return is !== undefined && (admitsNew || (was !== undefined && sameType(pairing, was, is)));
}

/** Whether the released contract knows this setting's enum value, bits or type. */
function isReleased(
  { before }: Pairing,
  pair: TypePair,
  { field, value, number, held }: Setting,
): boolean {
  const was = known(pair.before.fields, field);
  if (value !== undefined) return known(before.enums, was.type).values.has(value);
  if (held !== undefined) return was.holds?.includes(held) ?? true;
  return number === undefined || hasKnownBits(before, was, number);
}

/**
 * The ways to set a field so that it has these uses. The next contract must know each one. Unless
 * `admitsNew`, the released contract must know it too.
 */
export function settingsOf(
  pairing: Pairing,
  pair: TypePair,
  field: number,
  admitsNew: boolean,
  uses: FieldUse[] = [],
): Setting[] {
  if (!isSettable(pairing, pair, field, admitsNew)) return [];
  const is = known(pair.after.fields, field);
  const all = usesAt(pairing, pair, is).isPlain
    ? plainSettings(pairing.after, is, uses)
    : samplesAt(pairing, pair, is, uses);
  return admitsNew ? all : all.filter((setting) => isReleased(pairing, pair, setting));
}

/**
 * Tries the simplest setting of each use, and keeps those that have all the uses. For `mode` and
 * `mode = FAST`, that is FAST.
 */
function plainSettings(contract: Contract, is: Field, uses: FieldUse[]): Setting[] {
  const field = is.number;
  const least = uses.length > 0 ? uses.flatMap((use) => leastSetting(use) ?? []) : [{ field }];
  return least
    .flatMap((setting) =>
      is.kind === "enum" && setting.value === undefined
        ? settingValues(contract, is).map((value) => ({ ...setting, value }))
        : [setting],
    )
    .filter((setting) => uses.every((use) => matches(use, setting)));
}

/** The settings of a parent's field that lead to its child. */
export function settingsLeading(
  pairing: Pairing,
  { pair, field, held }: TypePair["parents"][number],
  admitsNew: boolean,
): Setting[] {
  return settingsOf(pairing, pair, field, admitsNew).filter(
    (setting) => held === undefined || setting.held === held,
  );
}

/** The settings to try for the site's use. A root's use needs none. */
export function settingsAt(
  pairing: Pairing,
  site: Site,
  admitsNew: boolean,
): Setting[] | undefined {
  const { pair, use } = site;
  if (!isFieldUse(use)) return undefined;
  if (use.kind === "value" && !existsIn(pairing, "after", site)) return [];
  return settingsOf(pairing, pair, use.field, admitsNew, [use]);
}

/** The released settings that have the uses of two sites of one field. */
export function sharedSettings(pairing: Pairing, { pair, use }: Site, other: Site): Setting[] {
  if (!isFieldUse(use) || !isFieldUse(other.use)) return [];
  const uses = [use, other.use];
  const field = pair.after.fields.get(use.field);
  // Most patterns, such as "a*" and "b*", match no string in common. Sampling just the two shows
  // that, and is quicker than sampling all the uses of the field.
  const isApart =
    field &&
    !usesAt(pairing, pair, field).isPlain &&
    !samplesOf(pairing.after, use.type, field, [], uses).some((setting) =>
      uses.every((each) => matches(each, setting)),
    );
  return isApart ? [] : settingsOf(pairing, pair, use.field, false, uses);
}
