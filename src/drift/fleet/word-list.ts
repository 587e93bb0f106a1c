// What agents announce. There may be 50,000 lists of hundreds of words, which sets could not hold.
import { ensure } from "../../base/collections.js";

/** Sorted, with no repeats. */
export type WordList = readonly string[];

export function hasWord(list: WordList, word: string): boolean {
  let [low, high] = [0, list.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((list[middle] as string) < word) low = middle + 1;
    else high = middle;
  }
  return list[low] === word;
}

export interface WordLists {
  /** The same words in the same order, each as the one copy that is kept of it. */
  shared(words: string[]): string[];
  /** The same list for the same words, in whatever order they come. */
  listOf(words: string[]): WordList;
}

export function createWordLists(): WordLists {
  const known = new Map<string, { word: string; number: string }>();
  const lists = new Map<string, WordList>();
  const entryOf = (word: string): { word: string; number: string } =>
    known.get(word) ?? ensure(known, word, () => ({ word, number: known.size.toString(36) }));
  const shared = (words: string[]): string[] => words.map((word) => entryOf(word).word);
  return {
    shared,
    listOf(words) {
      const sorted = words.toSorted().filter((word, at, all) => word && word !== all[at - 1]);
      return ensure(lists, sorted.map((word) => entryOf(word).number).join(), () => shared(sorted));
    },
  };
}
