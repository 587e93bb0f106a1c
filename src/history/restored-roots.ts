// A root that is dropped and later restored keeps its words: agents from before the drop still run.
import type { Change } from "../compare/changes.js";
import { diff } from "../compare/diff.js";
import type { Contract } from "../model/contract.js";
import { type Root, reachable, rootsOf, rootUses } from "../model/reach.js";
import type { Release } from "../model/releases.js";
import { lastName } from "../model/types.js";
import { isFieldUse, useKey } from "../model/uses.js";
import { derived, groupBy } from "../support/collections.js";
import { useOf, wordOf } from "./faults.js";

export interface Restored {
  /** The last release that had the roots. */
  release: Release;
  /** What has changed since then, in those roots and in the types that only they lead to. */
  changes: Change[];
  /** Its words that cover no more than they did then. */
  intactWords: Set<string>;
}

function keyOf({ sent, method, type }: Root): string {
  return `${sent} ${method ?? lastName(type)}`;
}

const rootKeys = derived((contract: Contract) => new Set(rootsOf(contract).map(keyOf)));

/** `earlier` are the running releases before `released`, oldest first. */
export function restoredRoots(
  released: Contract,
  next: Contract,
  earlier: () => Release[],
): Restored[] {
  const added = rootsOf(next).filter((root) => !rootKeys(released).has(keyOf(root)));
  const lastWith = (root: Root): Release | undefined =>
    earlier().findLast((release) => {
      const contract = release.contract();
      return contract && rootKeys(contract).has(keyOf(root));
    });
  return [...groupBy(added, lastWith)].flatMap(([release, roots]) => {
    const old = release?.contract();
    if (!release || !old) return [];
    const keys = new Set(roots.map(keyOf));
    const typesOf = (some: Root[]): Set<string> =>
      reachable(
        next,
        some.map(({ type }) => type),
      );
    const [inside, elsewhere] = [
      typesOf(roots),
      typesOf(
        rootsOf(next).filter(
          (root) => rootKeys(released).has(keyOf(root)) && !keys.has(keyOf(root)),
        ),
      ),
    ];
    const ownUses = new Set(roots.flatMap(rootUses).map(useKey));
    const isInside = (type: string): boolean => inside.has(type) && !elsewhere.has(type);
    const all = diff(old, next);
    const changes = all.filter((change) => {
      // Nothing was sent while the root was away, so nothing can be taken from the fleet.
      if (change.kind === "word-needed" || change.kind === "closed") return false;
      const use = useOf(change);
      if (!use) return "type" in change && isInside(change.type);
      return isFieldUse(use) ? isInside(use.type) : ownUses.has(useKey(use));
    });
    const grown = new Set(all.filter(({ kind }) => kind === "covers-grew").map(wordOf));
    return [
      {
        release,
        changes,
        intactWords: new Set([...old.words.keys()].filter((word) => !grown.has(word))),
      },
    ];
  });
}
