// In: a contract of this line of history, and one of another. Out: the numbers to which the two give
// different meanings. Neither descends from the other, so neither is "before".

import { listed } from "../../base/phrases.js";
import type { Contract } from "../../contract/contract.js";
import { type EnumType, type Field, inRanges, type MessageType } from "../../contract/types.js";
import type { Collision, OtherLine } from "./changes.js";
import { enumPairs } from "./counterparts.js";
import { type Pairing, pairTypes, type TypePair } from "./pairs.js";
import { changedAspects, pairOneofs, spellAspect } from "./shapes.js";

/** `theirName` is set where only the name differs, so that it may be a rename. */
export type NumberCollision = Omit<Collision & { kind: "number-taken" }, "free"> & {
  theirName?: string;
};

/** `isNew` leaves out the numbers that both lines inherited. */
export function numberCollisions(
  { label: where, contract }: OtherLine,
  next: Contract,
  isNew: (type: string, number: number) => boolean,
): NumberCollision[] {
  const pairing = pairTypes(contract, next);
  const found: NumberCollision[] = [];
  const taken = (
    { name: type }: MessageType | EnumType,
    number: number,
    name: string,
    meaning: string,
    theirName?: string,
  ): void => {
    found.push({ kind: "number-taken", type, number, name, where, meaning, theirName });
  };
  // Below a number that collides, the two sides hold unrelated types.
  const agreed = new Map<TypePair, Set<number>>();
  for (const pair of pairing.pairs) {
    if (
      pair.roots.length === 0 &&
      !pair.parents.some((parent) => agreed.get(parent.pair)?.has(parent.field))
    )
      continue;
    const sound = new Set<number>();
    agreed.set(pair, sound);
    for (const [number, is] of pair.after.fields) {
      const meaning = isNew(pair.after.name, number) ? otherMeaning(pairing, pair, is) : undefined;
      const was = pair.before.fields.get(number);
      const isAlike =
        meaning && was && changedAspects(pairing, was, is, pairOneofs(pair)).length === 0;
      if (meaning === undefined) sound.add(number);
      else taken(pair.after, number, is.name, meaning, isAlike ? was.name : undefined);
    }
    for (const { before: was, after: is } of enumPairs(pairing, pair).filter(({ field }) =>
      sound.has(field),
    )) {
      for (const [number, [name = ""]] of is.values) {
        const names = was.values.get(number);
        const differs = names ? !names.includes(name) : inRanges(was.reserved, number);
        if (differs && isNew(is.name, number))
          taken(is, number, name, names?.[0] ?? "reserved", names?.[0]);
      }
    }
  }
  return found;
}

function otherMeaning(pairing: Pairing, pair: TypePair, ours: Field): string | undefined {
  const theirs = pair.before.fields.get(ours.number);
  if (!theirs) return inRanges(pair.before.reserved, ours.number) ? "reserved" : undefined;
  if (theirs.name !== ours.name) return theirs.name;
  const aspects = changedAspects(pairing, theirs, ours, pairOneofs(pair));
  return aspects.length > 0
    ? `also ${theirs.name}, but differs in ${listed(aspects.map(spellAspect))}`
    : undefined;
}
