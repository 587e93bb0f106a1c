// A field can be set in endless ways, but some uses tell only a few kinds of them apart. These are
// samples of each kind, so that a question about every message can be put to a few.
import {
  ANY,
  bitWidth,
  FIELD_MASK,
  type Field,
  integerRange,
  knownBits,
  settingValues,
  type Types,
} from "../model/types.js";
import { kindOf } from "../model/use-kinds/index.js";
import type { Cuts, Glob } from "../model/use-kinds/kind.js";
import { UNSPELLED } from "../model/use-kinds/pattern.js";
import type { FieldUse, Setting } from "../model/uses.js";
import { uniqueBy } from "../support/collections.js";
import { InputError } from "../support/problems.js";
import { globSamples } from "./glob-samples.js";
import { numberSamples } from "./number-samples.js";

const MAX_SAMPLES = 100_000;

/** More elements than any entry has conditions. */
const MANY = 1000n;

/** `uses` are those that entries name, and `conditions` those that they only look at. */
export function samplesOf(
  types: Types,
  type: string,
  field: Field,
  uses: FieldUse[],
  conditions: FieldUse[] = [],
): Setting[] {
  const cutsOf = (some: FieldUse[]): Cuts[] => some.map((use) => kindOf(use).cuts(use));
  const cuts = cutsOf([...uses, ...conditions]);
  const tooMany = (): never => {
    throw new InputError(
      `The uses of ${type}.${field.name} overlap in too many ways for capword to prove a change to it safe. Use fewer globs that start with a star, or fewer bits together with bounds or in conditions.`,
    );
  };
  const strings = (globs: Glob[]): string[] =>
    globs.length > 0
      ? (globSamples(uniqueBy(globs, (glob) => JSON.stringify(glob))) ?? tooMany())
      : [];

  const texts = strings(cuts.flatMap((each) => each.texts ?? []));
  const counts = cuts
    .flatMap((each) => each.counts ?? [])
    .flatMap((bound) => [bound - 1n, bound, bound + MANY]);
  const held = cuts.flatMap((each) => each.held ?? []);
  const range = integerRange(field);
  const numbers =
    range &&
    (numberSamples({
      range,
      width: bitWidth(field),
      known: knownBits(types, field),
      bounds: cuts.flatMap((each) => each.bounds ?? []),
      joint: cutsOf(conditions).flatMap((each) => each.bits ?? []),
      single: cutsOf(uses).flatMap((each) => each.bits ?? []),
    }) ??
      tooMany());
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
    ["key", orNothing(strings(cuts.flatMap((each) => each.keys ?? [])))],
    ["count", orNothing([...new Set(counts)].filter((count) => count > 0n).map(Number))],
    ["held", field.type === ANY ? (field.holds ?? [...new Set([...held, UNSPELLED])]) : undefined],
  ];
  return aspects.reduce(
    (settings: Setting[], [name, values]) => {
      if (!values) return settings;
      if (settings.length * values.length > MAX_SAMPLES) tooMany();
      return settings.flatMap((setting) => values.map((value) => ({ ...setting, [name]: value })));
    },
    [{ field: field.number }],
  );
}

function orNothing<T>(items: T[]): T[] | undefined {
  return items.length > 0 ? items : undefined;
}
