// In: a contract of this line of history, and one of another line or of a reverted release. Out: the
// words of this line whose bit or value announces another word there, or that have another there.
import { type Contract, liveWords } from "../model/contract.js";
import type { OtherLine } from "../model/releases.js";
import { spellShort } from "../model/spelling.js";
import { lastName } from "../model/types.js";
import { type FieldUse, isPossible, localKey } from "../model/uses.js";
import { derived } from "../support/collections.js";
import type { Collision } from "./changes.js";
import { pairTypes } from "./pairs.js";
import { isNextStep, shareOf } from "./passes/announced.js";

type Taken = Collision & { kind: "announcement-taken" };

const pairingOf = derived((one: Contract) => derived((other: Contract) => pairTypes(one, other)));

/** Whether a type of the one contract is this type of the other. Where no root leads to it, by name. */
function isSameType(one: Contract, type: string, other: Contract, its: string): boolean {
  const pairs = pairingOf(one)(other).of.before.get(type);
  return pairs?.some(({ after }) => after.name === its) ?? lastName(type) === lastName(its);
}

/** Whether both contracts have the word announced by the same field, bit or value, or by none. */
export function isAnnouncedAlike(
  one: Contract,
  other: Contract | undefined,
  word: string,
): boolean {
  const [ours, theirs] = [one, other].map((contract) => contract?.words.get(word)?.announced);
  if (!other || !ours || !theirs) return ours === theirs;
  return localKey(ours) === localKey(theirs) && isSameType(one, ours.type, other, theirs.type);
}

/** `isOwn` picks the other contract's words to look at. `released` is this line's last release. */
export function announcedCollisions(
  { label: where, contract }: OtherLine,
  isOwn: (word: string) => boolean,
  released: Contract | undefined,
  next: Contract,
): Taken[] {
  const theirs = [...contract.words.values()].flatMap(({ name, announced }) =>
    announced && isOwn(name) ? { name, announced } : [],
  );
  if (theirs.length === 0) return [];
  const inOurTerms = (their: FieldUse, { type }: FieldUse): FieldUse | undefined =>
    isSameType(contract, their.type, next, type) && isPossible(next, { ...their, type })
      ? { ...their, type }
      : undefined;

  return liveWords(next).flatMap(({ name: word, announced: use, tightens, provisional }) => {
    if (!use) return [];
    const isShared = isAnnouncedAlike(next, contract, word);
    const isReleased = isAnnouncedAlike(next, released, word);
    const found = theirs.flatMap(({ name, announced }): Taken[] => {
      const old = name === word ? undefined : inOurTerms(announced, use);
      if (!old) return [];
      const share = isShared ? undefined : shareOf(next, old, use);
      const meaning = `${spellShort(contract, announced)} announces ${name}`;
      const taken = { kind: "announcement-taken", word, where, meaning, isReleased } as const;
      if (share === "all" && tightens === undefined && !provisional)
        return [{ ...taken, risk: "sure" }];
      // A doubt is shown once, with the change that raises it.
      if (isReleased) return [];
      if (share === "all" || (share && !isNextStep(old, use)))
        return [{ ...taken, risk: "possible" }];
      const isImplied = !next.words.has(name) && shareOf(next, use, old) === "all";
      return isImplied ? [{ ...taken, risk: "theirs" }] : [];
    });
    return found.find(({ risk }) => risk === "sure") ?? found.slice(0, 1);
  });
}

/** The words, among those that `isOwn` picks, that both contracts have announced, but not alike. */
export function announcedUnlike(
  { label: where, contract }: OtherLine,
  isOwn: (word: string) => boolean,
  released: Contract | undefined,
  next: Contract,
): Taken[] {
  return liveWords(next).flatMap(({ name: word, announced }): Taken[] => {
    const theirs = announced && contract.words.get(word);
    if (!theirs?.announced || !isOwn(word)) return [];
    if (isAnnouncedAlike(next, contract, word)) return [];
    const meaning = `${spellShort(contract, theirs.announced)} announces ${word}`;
    const isReleased = isAnnouncedAlike(next, released, word);
    return [{ kind: "announcement-taken", word, where, meaning, isReleased, risk: "unlike" }];
  });
}
