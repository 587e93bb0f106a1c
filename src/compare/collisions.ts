// In: a contract of this line of history, and one of another. Out: the words and numbers to which
// the two give different meanings. Neither descends from the other, so neither is "before".

import { type Contract, unwrapped } from "../model/contract.js";
import type { OtherLine } from "../model/releases.js";
import { describe, spellShort } from "../model/spelling.js";
import {
  type EnumType,
  type Field,
  inRanges,
  type MessageType,
  nextFreeNumber,
} from "../model/types.js";
import { derived, known } from "../support/collections.js";
import { listed } from "../support/phrases.js";
import { isAnnouncedAlike } from "./announced-collisions.js";
import type { Change, Collision } from "./changes.js";
import { diff } from "./diff.js";
import { type Pairing, pairTypes, sameType, type TypePair } from "./pairs.js";
import { changedAspects, pairOneofs, spellAspect } from "./shapes.js";

function numbersIn(type: MessageType | EnumType): number[] {
  return [...("fields" in type ? type.fields : type.values).keys()];
}

function enumPairs(
  before: Contract,
  after: Contract,
  pair: TypePair,
): { field: number; was: EnumType; is: EnumType }[] {
  return [...pair.after.fields].flatMap(([field, is]) => {
    const was = pair.before.fields.get(field);
    if (!was || is.kind !== "enum" || !sameType({ before, after }, was, is)) return [];
    return [{ field, was: known(before.enums, was.type), is: known(after.enums, is.type) }];
  });
}

/** The numbers that an earlier contract has, as "type number" under the next one's names. */
export function numbersOf(before: Contract | undefined, next: Contract): Set<string> {
  const pairs = before
    ? pairTypes(before, next).pairs.flatMap((pair) => [
        { was: pair.before, is: pair.after },
        ...enumPairs(before, next, pair),
      ])
    : [];
  return new Set(
    pairs.flatMap(({ was, is }) => numbersIn(was).map((number) => `${is.name} ${number}`)),
  );
}

/** Each direction passes over what only its first contract has. */
const changesFrom = derived((from: Contract) => derived((to: Contract) => diff(from, to)));

/** What the other contract says of a word, where that is not what ours says. */
export function otherMeaningOfWord(
  other: Contract,
  next: Contract,
  name: string,
): { meaning: string; promisesMore: boolean } | undefined {
  const [theirs, ours] = [other.words.get(name), next.words.get(name)];
  if (!theirs || !ours || theirs.provisional) return undefined;
  const means = unwrapped(theirs.means);
  if (ours.retired !== undefined) return undefined;
  if (means !== unwrapped(ours.means) && theirs.reworded.length === ours.reworded.length)
    return { meaning: `means "${means}"`, promisesMore: false };
  if (theirs.retired !== undefined) return undefined;
  if (theirs.announced && !isAnnouncedAlike(other, next, name))
    return {
      meaning: `is announced by ${spellShort(other, theirs.announced)}`,
      promisesMore: false,
    };
  const about = (changes: Change[]): Change[] =>
    changes.filter((change) =>
      change.kind === "addition"
        ? change.behind === name
        : (change.kind === "covers-grew" || change.kind === "covers-shrank") &&
          change.word === name,
    );
  const [forth, back] = [about(changesFrom(other)(next)), about(changesFrom(next)(other))];
  const all = [...forth, ...back];
  if (all.length === 0) return undefined;
  return {
    meaning: all.every(({ kind }) => kind === "addition")
      ? "covers a message whose fields or values differ from these"
      : `covers ${listed(theirs.covers.map((entry) => describe(other, entry))) || "nothing"}`,
    promisesMore: forth.every(({ kind }) => kind === "covers-shrank"),
  };
}

/** `theirName` is set where only the name differs, so that it may be a rename. */
export type NumberCollision = Collision & { kind: "number-taken"; theirName?: string };

/** `isNew` leaves out the numbers that both lines inherited. */
export function numberCollisions(
  { label: where, contract }: OtherLine,
  next: Contract,
  isNew: (type: string, number: number) => boolean,
): NumberCollision[] {
  const pairing = pairTypes(contract, next);
  const found: NumberCollision[] = [];
  const taken = (
    was: MessageType | EnumType,
    is: MessageType | EnumType,
    number: number,
    name: string,
    meaning: string,
    theirName?: string,
  ): void => {
    const free = nextFreeNumber(
      [...numbersIn(was), ...numbersIn(is)],
      [...was.reserved, ...is.reserved],
    );
    found.push({
      kind: "number-taken",
      type: is.name,
      number,
      name,
      where,
      meaning,
      free,
      theirName,
    });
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
      else taken(pair.before, pair.after, number, is.name, meaning, isAlike ? was.name : undefined);
    }
    for (const { was, is } of enumPairs(contract, next, pair).filter(({ field }) =>
      sound.has(field),
    )) {
      for (const [number, [name = ""]] of is.values) {
        const names = was.values.get(number);
        const differs = names ? !names.includes(name) : inRanges(was.reserved, number);
        if (differs && isNew(is.name, number))
          taken(was, is, number, name, names?.[0] ?? "reserved", names?.[0]);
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
