// A field can be set in endless ways, but some uses tell only a few kinds of them apart. These are
// samples of each kind, so that a question about every message can be put to a few.

import { uniqueBy } from "../../base/collections.js";
import {
  ANY,
  bitWidth,
  FIELD_MASK,
  type Field,
  integerRange,
  knownBits,
  settingValues,
  type Types,
} from "../types.js";
import { kindOf } from "../use-kinds/index.js";
import type { Cuts, Glob } from "../use-kinds/kind.js";
import { UNSPELLED } from "../use-kinds/pattern.js";
import type { FieldUse, Setting } from "../uses.js";
import { globSamples } from "./glob-samples.js";
import { numberSamples } from "./number-samples.js";
import { TooIntricate } from "./too-intricate.js";

interface Limits {
  states: number;
  bits: number;
  samples: number;
}

/** What one registry may ask of one field. */
const WRITTEN: Limits = { states: 30_000, bits: 10, samples: 100_000 };

/** A comparison also has the use at issue, and the other contract's conditions. */
const COMPARED: Limits = { states: 1_000_000, bits: 16, samples: 1_000_000 };

/** More elements than any entry has conditions. */
const MANY = 1000n;

/**
 * Settings with every combination of the `exact` uses and, for each, as few of those `avoided` as
 * can be. That is enough where an entry's use is avoided, since having it only asks more of a message.
 */
export function samplesOf(
  types: Types,
  type: string,
  field: Field,
  avoided: FieldUse[],
  exact: FieldUse[],
): Setting[] {
  const samples = samplesWithin(COMPARED, types, field, avoided, exact);
  if (samples) return samples;
  throw new TooIntricate(
    `${type}.${field.name}`,
    `The conditions on ${type}.${field.name}, here and as released, combine in too many ways to judge. Release the entries that you take away before those that you add.`,
  );
}

export function isWithinLimits(
  types: Types,
  field: Field,
  named: FieldUse[],
  conditions: FieldUse[],
): boolean {
  return samplesWithin(WRITTEN, types, field, named, conditions) !== undefined;
}

function samplesWithin(
  limits: Limits,
  types: Types,
  field: Field,
  avoided: FieldUse[],
  exact: FieldUse[],
): Setting[] | undefined {
  const cutsOf = (some: FieldUse[]): Cuts[] => some.map((use) => kindOf(use).cuts(use));
  // To avoid `!= "a"`, a string has to match "a".
  const negated = avoided.filter((use) => use.kind === "text" && use.not);
  const [exactCuts, avoidedCuts] = [cutsOf([...exact, ...negated]), cutsOf(avoided)];
  const cuts = [...exactCuts, ...avoidedCuts];
  const strings = (part: "texts" | "keys"): string[] | undefined => {
    const globs = (some: Cuts[]): Glob[] =>
      uniqueBy(
        some.flatMap((each) => each[part] ?? []),
        (glob) => JSON.stringify(glob),
      );
    return cuts.some((each) => each[part])
      ? globSamples(globs(exactCuts), globs(avoidedCuts), limits.states)
      : [];
  };
  const [texts, keys] = [strings("texts"), strings("keys")];
  const bits = [...new Set(exactCuts.flatMap((each) => each.bits ?? []))];
  if (!texts || !keys || bits.length > limits.bits) return undefined;

  const counts = cuts
    .flatMap((each) => each.counts ?? [])
    .flatMap((bound) => [bound - 1n, bound, bound + MANY]);
  const held = cuts.flatMap((each) => each.held ?? []);
  const range = integerRange(field);
  const numbers =
    range &&
    numberSamples({
      range,
      width: bitWidth(field),
      known: knownBits(types, field),
      bounds: cuts.flatMap((each) => each.bounds ?? []),
      exact: bits,
      avoided: avoidedCuts.flatMap((each) => each.bits ?? []),
    });
  const isImplicit = field.label === "implicit";
  const aspects: [keyof Setting, unknown[] | undefined][] = [
    ["value", field.kind === "enum" ? settingValues(types, field) : undefined],
    ["number", numbers?.filter((number) => !isImplicit || number !== 0n)],
    [
      "text",
      texts.length > 0
        ? [
            ...texts.filter((text) => !isImplicit || text !== ""),
            ...(field.type === FIELD_MASK ? [undefined] : []),
          ]
        : undefined,
    ],
    ["key", orNothing(keys)],
    ["count", orNothing([...new Set(counts)].filter((count) => count > 0n).map(Number))],
    ["held", field.type === ANY ? (field.holds ?? [...new Set([...held, UNSPELLED])]) : undefined],
  ];
  let settings: Setting[] = [{ field: field.number }];
  for (const [name, values] of aspects) {
    if (!values) continue;
    if (settings.length * values.length > limits.samples) return undefined;
    settings = settings.flatMap((setting) =>
      values.map((value) => ({ ...setting, [name]: value })),
    );
  }
  return settings;
}

function orNothing<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}
