// A field can be set in endless ways, but its uses tell only a few cases apart. To `name = "a*"`,
// every string either starts with "a" or does not. One sample of each case is enough to answer a
// question about all messages.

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

/** The limits on one field of one registry, checked when it is loaded. */
const WRITTEN: Limits = { states: 30_000, bits: 10, samples: 100_000 };

/**
 * The limits in a comparison. They are higher, since it samples the conditions of both contracts,
 * and the use that it asks about.
 */
const COMPARED: Limits = { states: 1_000_000, bits: 16, samples: 1_000_000 };

/** Added to a bound on a count, this gives a list with room for an element for each condition. */
const MANY = 1000n;

/**
 * Settings with every combination of the `exact` uses, each with as few of the `avoided` uses as it
 * can have. A condition must be exact, since it matters both when true and when false. A use that
 * an entry names can be avoided: having it can only add a word or a refusal, so if any message is
 * let through, one with the fewest such uses is.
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
  const bools = isImplicit ? [true] : [true, false];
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
    ["bool", cuts.some((each) => each.bools) ? bools : undefined],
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
