// Makes up a value for a field that has some uses and lacks others, for a drafted example.

import { type ExampleValue, packed } from "../contract/examples.js";
import { samplesOf } from "../contract/semantics/samples.js";
import {
  bitWidth,
  childOf,
  derivedJsonName,
  FIELD_MASK,
  type Field,
  fieldOf,
  hasStructKeys,
  integerRange,
  isSingular,
  knownBits,
  scalarOf,
  type Types,
} from "../contract/types.js";
import type { Setting } from "../contract/use-kinds/kind.js";
import { UNSPELLED } from "../contract/use-kinds/pattern.js";
import { type FieldUse, leastSetting, listedUses, matches } from "../contract/uses.js";
import { isLeaf, isWellKnown } from "../contract/well-known.js";
import { bytesToExample } from "../load/proto-json/index.js";

const MAX_ELEMENTS = 1000;
const TEXT = "text";

export interface Wish {
  type: string;
  field: number;
  has: FieldUse[];
  lacks?: FieldUse[];
}

/** A small value, or nothing where none is found. */
export function valueFor(types: Types, wish: Wish): ExampleValue | undefined {
  const field = fieldOf(types, wish);
  const isCount = ({ kind }: FieldUse): boolean => kind === "count";
  const [has, lacks = []] = [wish.has, wish.lacks].map((uses) =>
    uses?.filter((use) => !isCount(use)),
  );
  const elements = isSingular(field) || !has?.length ? [has ?? []] : has.map((use) => [use]);
  const settings = elements.map((uses) => settingFor(types, wish, uses, lacks));
  if (!settings.every((setting) => setting !== undefined)) return undefined;
  const items = settings.map((setting) => itemFor(types, field, setting));
  if (isSingular(field)) return items[0];

  const fits = (count: number): boolean =>
    wish.has.filter(isCount).every((use) => matches(use, { field: wish.field, count })) &&
    !wish.lacks?.filter(isCount).some((use) => matches(use, { field: wish.field, count }));
  while (!fits(items.length) && items.length <= MAX_ELEMENTS) items.push(items[0] ?? null);
  if (items.length > MAX_ELEMENTS) return undefined;
  if (field.label === "repeated") return items;
  const keyAt = (index: number): string => {
    if (field.key === "bool") return String(index === 0);
    if (field.key !== "string") return String(index + 1);
    return settings[index]?.key?.replaceAll(UNSPELLED, TEXT) ?? `key${index || ""}`;
  };
  return Object.fromEntries(items.map((item, index) => [keyAt(index), item]));
}

function settingFor(
  types: Types,
  at: Pick<Wish, "type" | "field">,
  has: FieldUse[],
  lacks: FieldUse[],
): Setting | undefined {
  const field = fieldOf(types, at);
  const uses = [...has, ...lacks];
  const fits = (setting: Setting): boolean =>
    has.every((use) => matches(use, setting)) && !lacks.some((use) => matches(use, setting));
  const isDeclared = field.kind === "enum" || listedUses(types, at.type, field).length > 0;
  const plain = isDeclared ? [] : has.flatMap((use) => leastSetting(use) ?? []);
  if (uses.some(({ kind }) => kind === "bool"))
    return [true, false].map((bool) => ({ field: field.number, bool })).find(fits);
  return (
    [...smallNumbers(types, field, uses), ...plain].find(fits) ??
    samplesOf(types, at.type, field, lacks, has).find(fits)
  );
}

/** The samples of a number start at the lowest, which nobody would write. */
function smallNumbers(types: Types, field: Field, uses: FieldUse[]): Setting[] {
  const [min, max] = integerRange(field) ?? [0n, 0n];
  const bounds = uses.flatMap((use) => (use.kind === "number" ? BigInt(use.bound) : []));
  const bits = uses.flatMap((use) => (use.kind === "bit" ? 1n << BigInt(use.bit) : []));
  return [1n, ...bits, ...bounds.flatMap((bound) => [bound, bound + 1n, bound - 1n])]
    .filter((number) => number !== 0n && min <= number && number <= max)
    .filter((number) => (BigInt.asUintN(bitWidth(field), number) & ~knownBits(types, field)) === 0n)
    .map((number) => ({ field: field.number, number }));
}

function itemFor(types: Types, field: Field, setting: Setting): ExampleValue {
  const { value, number, bool, text, key, held } = setting;
  if (bool !== undefined) return bool;
  if (key !== undefined && hasStructKeys(field)) return { [key.replaceAll(UNSPELLED, TEXT)]: TEXT };
  if (value !== undefined) return value;
  if (number !== undefined) return bitWidth(field) === 64 ? String(number) : Number(number);
  if (held !== undefined && held !== UNSPELLED) {
    const isDescribed = types.messages.has(held) && !isLeaf(types, held);
    return packed(held, isDescribed ? {} : undefined);
  }
  if (text === undefined) return standIn(types, field);
  const filled = text.replaceAll(UNSPELLED, TEXT);
  return field.type === FIELD_MASK ? derivedJsonName(filled) : filled;
}

/** A value that puts the field on the wire. */
function standIn(types: Types, field: Field): ExampleValue {
  if (scalarOf(field) === "string") return TEXT;
  const child = childOf(field);
  // An empty `Value` has no JSON form.
  if (child === "google.protobuf.Value") return null;
  if (child !== undefined)
    return isWellKnown(child) ? bytesToExample(types, child, new Uint8Array()) : {};
  if (field.type === "bytes") return "AQ==";
  return field.type === "bool" ? true : field.type.endsWith("64") ? "1" : 1;
}
