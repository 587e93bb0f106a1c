// A type keeps its identity from one contract to another through the pairing, never by its name.
// In: two contracts. Out: what the second calls each message and enum of the first.

import { derived, ensure, known } from "../../base/collections.js";
import type { Contract } from "../../contract/contract.js";
import type { EnumType, Field, MessageType } from "../../contract/types.js";
import { type Pairing, pairTypes, type TypePair } from "./pairs.js";

function enumOf(field: Field | undefined): string | undefined {
  return field?.kind === "enum" ? field.type : field?.bits;
}

/** The enums that a field of this pair has on both sides, as its type or as its bits. */
export function enumPairs(
  { before, after }: Pairing,
  pair: TypePair,
): { field: number; before: EnumType; after: EnumType }[] {
  return [...pair.after.fields].flatMap(([field, next]) => {
    const [was, is] = [enumOf(pair.before.fields.get(field)), enumOf(next)];
    if (was === undefined || is === undefined) return [];
    return [{ field, before: known(before.enums, was), after: known(after.enums, is) }];
  });
}

const tables = derived((from: Contract) =>
  derived((to: Contract) => {
    const pairing = pairTypes(from, to);
    const table = new Map<string, Set<string>>();
    for (const pair of pairing.pairs)
      for (const { before, after } of [pair, ...enumPairs(pairing, pair)])
        ensure(table, before.name, () => new Set()).add(after.name);
    return table;
  }),
);

/** The names that a type of `from` has in `to`: several after a split, and none if it is gone. */
export function counterparts(type: string, from: Contract, to: Contract): string[] {
  return [...(tables(from)(to).get(type) ?? [])];
}

export function numbersIn(type: MessageType | EnumType): number[] {
  return [...("fields" in type ? type.fields : type.values).keys()];
}

/** The messages and enums of `from` that `to` calls `type`. */
export function typesAs(type: string, from: Contract, to: Contract): (MessageType | EnumType)[] {
  return [...tables(from)(to)].flatMap(([name, names]) =>
    names.has(type) ? (from.messages.get(name) ?? known(from.enums, name)) : [],
  );
}

/** Whether `from` has this number in use, in the type that `to` calls `type`. */
export function hasNumber(
  { type, number }: { type: string; number: number },
  from: Contract,
  to: Contract,
): boolean {
  return typesAs(type, from, to).some((each) => numbersIn(each).includes(number));
}
