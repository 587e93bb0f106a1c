// The values that probes give to fields. Those of the examples come first, since a build knows them.

import { groupBy, known, uniqueBy } from "../base/collections.js";
import type { Contract } from "../contract/contract.js";
import { type ExampleMessage, type ExampleValue, packed } from "../contract/examples.js";
import { entriesOfField } from "../contract/semantics/needs.js";
import {
  bitsEnum,
  bitWidth,
  childOf,
  derivedJsonName,
  FIELD_MASK,
  type Field,
  hasStructKeys,
  integerRange,
  isSingular,
  lastName,
} from "../contract/types.js";
import { kindOf } from "../contract/use-kinds/index.js";
import type { Cuts } from "../contract/use-kinds/kind.js";
import { isFieldUse } from "../contract/uses.js";
import { isExternal, isLeaf, isWellKnown } from "../contract/well-known.js";
import { holding, innerType, isSwitch, type Probe, type Slot, settingsOf } from "./messages.js";

export interface Values {
  /** A message with its required fields, and with what examples give to fields of the same names. */
  fresh(type: string): ExampleMessage;
  /** What to try in this field. */
  of(slot: Slot): ExampleValue[];
}

const MAX_BORROWED = 3;
const MAX_ELEMENTS = 1000n;
const TEXT = "capword";

const WELL_KNOWN: Record<string, ExampleValue> = {
  BoolValue: true,
  BytesValue: "AQ==",
  DoubleValue: 1,
  Duration: "1s",
  FieldMask: TEXT,
  FloatValue: 1,
  Int32Value: 1,
  Int64Value: "1",
  ListValue: [],
  StringValue: TEXT,
  Timestamp: "2000-01-01T00:00:00Z",
  UInt32Value: 1,
  UInt64Value: "1",
  Value: TEXT,
};

/** Values on each side of what a use tells apart. `item` fills a list or a map. */
function valuesAt(
  { texts = [], keys = [], bounds = [], bits = [], bools = [], counts = [] }: Cuts,
  field: Field,
  current: ExampleValue | undefined,
  item: ExampleValue,
): ExampleValue[] {
  const around = (bound: bigint): bigint[] => [bound - 1n, bound, bound + 1n];
  const range = integerRange(field);
  const had = range && isSingular(field) ? BigInt(String(current ?? 0)) : 0n;
  const numbers = [...bounds.flatMap(around), ...bits.map((bit) => had ^ bit)]
    .filter((number) => range && range[0] <= number && number <= range[1])
    .map((number) => (bitWidth(field) === 64 ? String(number) : Number(number)));
  const filled = texts.map((glob) => glob.join(TEXT));
  // ProtoJSON has a mask's paths in camel case, so it cannot spell every one.
  const paths = filled.filter((path) => !/[A-Z,]|_(?![a-z])/.test(path)).map(derivedJsonName);
  const strings = field.type === FIELD_MASK ? paths : filled;
  const sizes = counts.flatMap(around).filter((size) => size > 0n && size <= MAX_ELEMENTS);
  return [
    ...keys
      .map((glob) => glob.join(TEXT))
      .map((key) =>
        hasStructKeys(field)
          ? holding(field, { [key]: TEXT })
          : holding(field, strings[0] ?? item, key),
      ),
    ...[...strings, ...numbers, ...bools.flatMap((bool) => [bool, !bool])].map((each) =>
      holding(field, each),
    ),
    ...(field.key === "bool" ? [] : sizes).map((size) => {
      const list = Array.from({ length: Number(size) }, () => item);
      return field.label === "map" ? Object.fromEntries(list.entries()) : list;
    }),
  ];
}

export function valuesFrom(contract: Contract, examples: Probe[]): Values {
  const keyOf = ({ name, type, label, key }: Field): string => `${name} ${type} ${label} ${key}`;
  const seen = groupBy(
    examples.flatMap((probe) => settingsOf(contract, probe)),
    ({ field }) => keyOf(field),
  );
  const borrowed = (field: Field): ExampleValue[] =>
    uniqueBy(
      (seen.get(keyOf(field)) ?? []).map(({ value }) => value),
      (value) => JSON.stringify(value),
    ).slice(0, MAX_BORROWED);

  const items = (field: Field, around: string[]): ExampleValue[] => {
    const { kind, type } = field;
    const inner = innerType(contract, field);
    if (inner !== undefined) return [fresh(inner, around)];
    if (kind === "enum") return [...known(contract.enums, type).values.keys()];
    if (field.holds)
      return field.holds.map((held) =>
        packed(held, isLeaf(contract, held) ? undefined : fresh(held, around)),
      );
    const leaf = childOf(field);
    if (leaf !== undefined) return [(isWellKnown(leaf) && WELL_KNOWN[lastName(leaf)]) || {}];
    if (type === "bool") return [true, false];
    if (type === "string" || type === "bytes") return [type === "string" ? TEXT : "AQ=="];
    return [field.isNull ? 0 : type.endsWith("64") ? "1" : 1];
  };

  const fresh = (type: string, around: string[] = []): ExampleMessage => {
    const message: ExampleMessage = {};
    if (around.includes(type)) return message;
    for (const field of known(contract.messages, type).fields.values()) {
      const isNamed = entriesOfField(contract, { kind: "field", type, field: field.number })[0];
      const isData = field.kind === "scalar" && !field.embedded && !isSwitch(field);
      const [value] = [
        ...(isData && !field.oneof && !isNamed ? borrowed(field) : []),
        ...(field.label === "required" ? items(field, [...around, type]) : []),
      ];
      if (value !== undefined) message[field.number] = value;
    }
    return message;
  };

  return {
    fresh,
    of({ type, field, value }) {
      // An external type may really be an enum, for which an empty message is malformed.
      if (isExternal(contract, field.type) && !field.oneof) return [];
      const own = items(field, []);
      const cuts = entriesOfField(contract, { kind: "field", type, field: field.number }).flatMap(
        ({ entry: { use } }) => (isFieldUse(use) ? [kindOf(use).cuts(use)] : []),
      );
      const bits = [...(bitsEnum(contract, field)?.values.keys() ?? [])];
      const named = [...cuts, { bits: bits.map((bit) => BigInt(bit >>> 0)) }].flatMap((each) =>
        valuesAt(each, field, value, own[0] ?? {}),
      );
      const others = isSwitch(field) || field.oneof || field.embedded ? [] : borrowed(field);
      const isInvented =
        isSwitch(field) || field.holds || (value === undefined && others.length === 0);
      return [...named, ...others, ...(isInvented ? own.map((item) => holding(field, item)) : [])];
    },
  };
}
