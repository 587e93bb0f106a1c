// The ways to set a field that the search has to try.
// In: a pair of types and a field. Out: a setting for each way that either contract tells apart.
import { allEntries, type Contract } from "../model/contract.js";
import { bitWidth, type Field, knownBits, settingValues } from "../model/types.js";
import {
  type FieldUse,
  isFieldUse,
  isIndexed,
  leastSetting,
  localKey,
  matches,
  type Setting,
} from "../model/uses.js";
import { samplesOf } from "../semantics/samples.js";
import { derived, ensure, groupBy, known, uniqueBy } from "../support/collections.js";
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

/** The uses of a field in either contract: those that entries name, and those in conditions. */
function usesAt(pairing: Pairing, pair: TypePair, field: number): [FieldUse[], FieldUse[]] {
  const of = (part: "named" | "conditions"): FieldUse[] => {
    const uses = (["before", "after"] as const).flatMap(
      (side) => mentions(pairing[side])[part].get(`${pair[side].name} ${field}`) ?? [],
    );
    return uniqueBy(uses, localKey);
  };
  return [of("named"), of("conditions")];
}

const samplesByField = derived((_: TypePair) => new Map<number, Setting[] | null>());

/**
 * Where every use of a field is indexed and none is a condition, a setting with fewer uses only asks
 * less of the message, so the least ones are enough. This gives the samples of any other field.
 */
function samplesAt(pairing: Pairing, pair: TypePair, field: Field): Setting[] | null {
  return ensure(samplesByField(pair), field.number, () => {
    const [named, conditions] = usesAt(pairing, pair, field.number);
    if (conditions.length === 0 && named.every(isIndexed) && !field.holds) return null;
    const samples = samplesOf(pairing.after, pair.after.name, field, named, conditions);
    const was = pair.before.fields.get(field.number);
    if (was?.bits === undefined || !sameType(pairing, was, field)) return samples;
    // A sample stands for many numbers, of which only some may keep to the released bits.
    const released = samplesOf(
      pairing.before,
      pair.before.name,
      { ...field, bits: was.bits },
      named,
      conditions,
    );
    return [
      ...samples,
      ...released.filter(({ number = 0n }) => hasKnownBits(pairing.after, field, number)),
    ];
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

/** The ways to set a field in the next contract; unless `admitsNew`, in the released one too. */
export function settingsOf(
  pairing: Pairing,
  pair: TypePair,
  field: number,
  admitsNew: boolean,
): Setting[] {
  if (!isSettable(pairing, pair, field, admitsNew)) return [];
  const is = known(pair.after.fields, field);
  const plain = (): Setting[] =>
    is.kind === "enum"
      ? settingValues(pairing.after, is).map((value) => ({ field, value }))
      : [{ field }];
  const all = samplesAt(pairing, pair, is) ?? plain();
  return admitsNew ? all : all.filter((setting) => isReleased(pairing, pair, setting));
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
  if (!isSettable(pairing, pair, use.field, admitsNew)) return [];
  const least = samplesAt(pairing, pair, known(pair.after.fields, use.field))
    ? undefined
    : leastSetting(use);
  if (least?.value !== undefined)
    return existsIn(pairing, "after", site) && (admitsNew || isReleased(pairing, pair, least))
      ? [least]
      : [];
  const settings = settingsOf(pairing, pair, use.field, admitsNew);
  return least
    ? settings.map((each) => ({ ...each, ...least }))
    : settings.filter((each) => matches(use, each));
}
