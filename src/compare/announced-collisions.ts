// In: a contract of this line of history, and one of another. Out: the words of this line that the
// other line's agents would seem to announce, because their bit or value stands for another word there.
import { type Contract, liveWords } from "../model/contract.js";
import type { OtherLine } from "../model/releases.js";
import { spellShort } from "../model/spelling.js";
import { lastName } from "../model/types.js";
import { isPossible, localKey } from "../model/uses.js";
import type { Collision } from "./changes.js";
import { pairTypes } from "./pairs.js";
import { shareOf } from "./passes/announced.js";

/** `sources` are the contracts that the other line got its words from. */
export function announcedCollisions(
  { label: where, contract }: OtherLine,
  sources: Contract[],
  next: Contract,
): (Collision & { kind: "announcement-taken" })[] {
  const theirs = [...contract.words.values()].flatMap(({ name, announced }) =>
    announced && !sources.some(({ words }) => words.get(name)?.announced)
      ? { name, announced }
      : [],
  );
  if (theirs.length === 0) return [];
  const { of } = pairTypes(contract, next);
  const isSameType = (their: string, our: string): boolean =>
    of.before.get(their)?.some(({ after }) => after.name === our) ??
    lastName(their) === lastName(our);

  return liveWords(next).flatMap(({ name: word, announced: use, tightens, provisional }) => {
    if (!use || tightens !== undefined || provisional) return [];
    const there = contract.words.get(word)?.announced;
    if (there && localKey(there) === localKey(use)) return [];
    const taker = theirs.find(({ name, announced }) => {
      const old = { ...announced, type: use.type };
      return (
        name !== word &&
        isSameType(announced.type, use.type) &&
        isPossible(next, old) &&
        shareOf(next, old, use) === "all"
      );
    });
    if (!taker) return [];
    const meaning = `${spellShort(contract, taker.announced)} announces ${taker.name}`;
    return [{ kind: "announcement-taken" as const, word, where, meaning }];
  });
}
