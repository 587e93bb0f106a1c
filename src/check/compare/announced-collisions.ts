// In: a contract of this line of history, and one of another line or of a reverted release. Out: the
// words of this line whose bit or value announces another word there, or that have another there.
import { type Contract, liveWords } from "../../contract/contract.js";
import { spellShort } from "../../contract/spelling.js";
import { type FieldUse, isPossible, localKey } from "../../contract/uses.js";
import type { Collision, OtherLine } from "./changes.js";
import { counterparts } from "./counterparts.js";
import { isNextStep, shareOf } from "./passes/announced.js";

type Taken = Collision & { kind: "announcement-taken" };

function isSameType(one: Contract, type: string, other: Contract, its: string): boolean {
  return counterparts(type, one, other).includes(its);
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
  const theirs = [...contract.words.values()].flatMap(({ name, announced, tightens, retired }) =>
    announced && isOwn(name)
      ? { name, announced, isWaived: (tightens ?? retired) !== undefined }
      : [],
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
    const found = theirs.flatMap(({ name, announced, isWaived }): Taken[] => {
      const old = name === word ? undefined : inOurTerms(announced, use);
      if (!old) return [];
      const share = isShared ? undefined : shareOf(next, old, use);
      const meaning = `${spellShort(contract, announced)} announces ${name}`;
      const taken = { kind: "announcement-taken", word, where, meaning, isReleased } as const;
      if (share === "all" && tightens === undefined && !provisional)
        return [{ ...taken, risk: "sure" }];
      // A doubt is shown once, with the change that raises it.
      if (isReleased) return [];
      if (!isWaived && !next.words.has(name) && shareOf(next, use, old) === "all")
        return [{ ...taken, risk: "theirs" }];
      const mayOverlap = share === "all" || (share && !isNextStep(old, use));
      return mayOverlap ? [{ ...taken, risk: "possible" }] : [];
    });
    return found.find(({ risk }) => risk !== "possible") ?? found.slice(0, 1);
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
