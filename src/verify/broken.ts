import { brokenIn, type Contract } from "../contract/contract.js";
import type { BrokenWord, Hello } from "./results.js";

/** The words of a hello that the gate would not trust, because of its version. */
export function brokenWords(contract: Contract, { version, words }: Hello): BrokenWord[] {
  return words.flatMap((word) => {
    const broken = brokenIn(contract.words.get(word) ?? {}, version);
    return broken ? [{ word, ...broken }] : [];
  });
}

export function withoutBroken(words: Iterable<string>, broken: BrokenWord[]): Set<string> {
  return new Set([...words].filter((name) => !broken.some(({ word }) => word === name)));
}
