// In: the next contract, the released one, and the locks of other lines of history.
// Out: the words and numbers that are new here, and that such a line has given another meaning.

import { type Contract, unwrapped, type Word } from "../model/contract.js";
import type { OtherLine } from "../model/project.js";
import { describe } from "../model/spelling.js";
import {
  type EnumType,
  type Field,
  inRanges,
  type MessageType,
  nextFreeNumber,
} from "../model/types.js";
import { known, uniqueBy } from "../support/collections.js";
import { listed } from "../support/phrases.js";
import type { Change, Collision } from "./changes.js";
import { diff } from "./diff.js";
import { type Pairing, pairTypes, sameType, type TypePair } from "./pairs.js";
import { changedAspects, pairOneofs, spellAspect } from "./shapes.js";

/** `otherLines` is not called where nothing has changed. */
export function findCollisions(
  released: Contract | undefined,
  next: Contract,
  otherLines: () => OtherLine[],
): Change[] {
  const others = released === next ? [] : otherLines();
  if (others.length === 0) return [];
  const releasedNumbers = numbersOf(released, next);
  const found = others.flatMap((other) => {
    const inheritedNumbers = numbersOf(other.inherited, next);
    const isNew = (type: string, number: number): boolean =>
      ![releasedNumbers, inheritedNumbers].some((old) => old.has(`${type} ${number}`));
    const words = [...next.words.values()].filter(
      ({ name }) => !released?.words.has(name) && !other.inherited?.words.has(name),
    );
    return [...wordCollisions(other, next, words), ...numberCollisions(other, next, isNew)];
  });
  const distinct = uniqueBy(found, (each) =>
    each.kind === "word-taken" ? each.word : `${each.type} ${each.number}`,
  );
  return distinct.map((each) => {
    if (each.kind === "word-taken") return each;
    const types = [next, ...others.map(({ contract }) => contract)].flatMap(
      (side) => side.messages.get(each.type) ?? side.enums.get(each.type) ?? [],
    );
    const numbers = [each.free - 1, ...types.flatMap(numbersIn)];
    return {
      ...each,
      free: nextFreeNumber(
        numbers,
        types.flatMap(({ reserved }) => reserved),
      ),
    };
  });
}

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
function numbersOf(before: Contract | undefined, next: Contract): Set<string> {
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

function wordCollisions(
  { label: where, contract }: OtherLine,
  next: Contract,
  words: Word[],
): Collision[] {
  // Each direction passes over what only its first contract has.
  let changes: Change[] | undefined;
  const differences = (): Change[] => {
    changes ??= [...diff(contract, next), ...diff(next, contract)];
    return changes;
  };
  const otherMeaningOf = (ours: Word, theirs: Word): string | undefined => {
    const means = unwrapped(theirs.means);
    if (means !== unwrapped(ours.means) && theirs.reworded.length === ours.reworded.length)
      return `means "${means}"`;
    if (theirs.retired !== undefined || ours.retired !== undefined) return undefined;
    if (
      differences().some(
        (change) =>
          (change.kind === "covers-grew" || change.kind === "covers-shrank") &&
          change.word === ours.name,
      )
    ) {
      return `covers ${listed(theirs.covers.map((entry) => describe(contract, entry))) || "nothing"}`;
    }
    const isBehind = differences().some(
      (change) => change.kind === "addition" && change.behind === ours.name,
    );
    return isBehind ? "covers a message whose fields or values differ from these" : undefined;
  };
  return words.flatMap((ours): Collision[] => {
    const theirs = contract.words.get(ours.name);
    const meaning =
      theirs && !(theirs.provisional && ours.provisional) && otherMeaningOf(ours, theirs);
    return meaning ? [{ kind: "word-taken", word: ours.name, where, meaning }] : [];
  });
}

function numberCollisions(
  { label: where, contract }: OtherLine,
  next: Contract,
  isNew: (type: string, number: number) => boolean,
): Collision[] {
  const pairing = pairTypes(contract, next);
  const found: Collision[] = [];
  const taken = (
    was: MessageType | EnumType,
    is: MessageType | EnumType,
    number: number,
    name: string,
    meaning: string,
  ): void => {
    const free = nextFreeNumber(
      [...numbersIn(was), ...numbersIn(is)],
      [...was.reserved, ...is.reserved],
    );
    found.push({ kind: "number-taken", type: is.name, number, name, where, meaning, free });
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
      if (meaning === undefined) sound.add(number);
      else taken(pair.before, pair.after, number, is.name, meaning);
    }
    for (const { was, is } of enumPairs(contract, next, pair).filter(({ field }) =>
      sound.has(field),
    )) {
      for (const [number, [name = ""]] of is.values) {
        const names = was.values.get(number);
        const differs = names ? !names.includes(name) : inRanges(was.reserved, number);
        if (differs && isNew(is.name, number))
          taken(was, is, number, name, names?.[0] ?? "reserved");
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
