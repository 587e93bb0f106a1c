// Finds the release that added a use. It reads releases as `audit` does, but only a few of them.

import { InputError } from "../../base/problems.js";
import type { Commit, Repository } from "../../check/git/repository.js";
import type { Project } from "../../contract/project.js";
import { type Use, useKey } from "../../contract/uses.js";
import { overlay } from "./overlay.js";
import { readRelease } from "./release.js";
import { treeAt } from "./tree.js";

export interface Arrival {
  /** The last release that was seen to lack the use. */
  lacking: string;
  /** The first release after that one that was seen to have it. */
  having?: string;
  /** Whether no tag lies between the two. */
  isExact: boolean;
}

/** So many tags are read at even steps, and then the gaps that matter are halved. */
const SAMPLE = 8;
const MOST_READ = 48;

/** By `useKey`, for the uses that some release lacks. `tags` are oldest first. */
export function findArrivals(
  project: Project,
  repository: Repository,
  tags: Commit[],
  uses: Use[],
): Map<string, Arrival> {
  if (tags.length === 0 || uses.length === 0) return new Map();
  // An entry survives the overlay only where the release has its use.
  const marked = {
    ...project.contract,
    words: new Map(),
    harmless: uses.map((use) => ({ use, why: useKey(use) })),
  };
  const texts = new Map<string, string>();
  const byTree = new Map<string, Set<string> | undefined>();
  /** The keys that each tag has, or nothing where it cannot be read. */
  const seen = new Map<number, Set<string> | undefined>();
  const read = (index: number): void => {
    if (seen.has(index)) return;
    seen.set(index, undefined);
    try {
      const tree = treeAt(repository, tags[index] as Commit, texts);
      if (!byTree.has(tree.key)) {
        byTree.set(tree.key, undefined);
        const { contract } = readRelease(project, repository.root, tree);
        byTree.set(tree.key, new Set(overlay(marked, contract).harmless.map(({ why }) => why)));
      }
      seen.set(index, byTree.get(tree.key));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  };
  const indexes = [...tags.keys()];
  const gapOf = (key: string): { from: number; to: number } => {
    const from = indexes.findLastIndex((index) => seen.get(index)?.has(key) === false);
    const to = indexes.findIndex((index) => index > from && seen.get(index)?.has(key));
    return { from, to: to < 0 ? tags.length : to };
  };
  /** Unreadable tags come in runs, so the search goes on only at the two ends of a gap. */
  const nextFor = (key: string): number | undefined => {
    const { from, to } = gapOf(key);
    const unreadable = indexes.filter((index) => from < index && index < to && seen.has(index));
    const ends = [
      [unreadable.at(-1) ?? from, to],
      [from, unreadable[0] ?? to],
    ];
    const [low, high] = ends.find(([low = 0, high = 0]) => high - low > 1) ?? [];
    return low === undefined || high === undefined ? undefined : (low + high) >> 1;
  };

  for (let step = 0; step < SAMPLE; step++)
    read(Math.round((step * (tags.length - 1)) / (SAMPLE - 1)));
  const keys = uses.map(useKey);
  // Whether any release lacks a use matters more than which one added it.
  for (const key of keys.toSorted((a, b) => gapOf(a).from - gapOf(b).from))
    for (let next = nextFor(key); next !== undefined && seen.size < MOST_READ; next = nextFor(key))
      read(next);

  return new Map(
    keys.flatMap((key): [string, Arrival][] => {
      const { from, to } = gapOf(key);
      const lacking = tags[from]?.name;
      return lacking === undefined
        ? []
        : [[key, { lacking, having: tags[to]?.name, isExact: to - from === 1 }]];
    }),
  );
}
