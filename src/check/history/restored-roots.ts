// A root that is dropped and later restored answers to the last release that had it, since agents
// from before the drop still run.
//
//     v1 ── v2 ── HEAD      v2 drops a root and what `force` covered there, and HEAD restores both

import { groupBy } from "../../base/collections.js";
import type { Contract } from "../../contract/contract.js";
import { type Root, reachable, rootsOf, rootUses } from "../../contract/reach.js";
import { isFieldUse, useKey } from "../../contract/uses.js";
import type { Change } from "../compare/changes.js";
import { changesBetween } from "../compare/errors.js";
import { pairRoots } from "../compare/pair-roots.js";
import { growthOf } from "../compare/word-collisions.js";
import { useOf } from "./subjects.js";
import type { Against } from "./timeline.js";
import { onThisLine, type Running, type Timeline, upTo } from "./timeline.js";

/** `changes` are against `release`. Those in restored roots are given against `older` releases. */
export function withRestoredRoots(
  timeline: Timeline,
  release: Running,
  next: Contract,
  changes: Change[],
): { changes: Change[]; older: Against[] } {
  const roots = rootsOf(next);
  const sharedWith = (before: Contract): Root[] =>
    [true, false].flatMap((sent) => {
      const going = (all: Root[]): Root[] => all.filter((root) => root.sent === sent);
      const pairs = pairRoots({ before, after: next }, going(rootsOf(before)), going(roots));
      return pairs.map(([, root]) => root);
    });
  const kept = sharedWith(release.contract);
  const added = roots.filter((root) => !kept.includes(root));
  const lastWith = (root: Root): Running | undefined =>
    upTo(onThisLine(timeline), release).findLast(({ contract }) =>
      sharedWith(contract).includes(root),
    );
  const older = [...groupBy(added, lastWith)].flatMap(([last, restored]) =>
    last ? [{ release: last, changes: changesInside(last.contract, next, restored, kept) }] : [],
  );
  const isPutBack = (change: Change): boolean =>
    change.kind === "covers-grew" &&
    older.some(
      ({ release: { contract } }) =>
        contract.words.has(change.word) && growthOf(change.word, contract, next).length === 0,
    );
  return { changes: changes.filter((change) => !isPutBack(change)), older };
}

/** What has changed in the restored roots, and in the types that only they lead to. */
function changesInside(old: Contract, next: Contract, restored: Root[], kept: Root[]): Change[] {
  const [inside, elsewhere] = [restored, kept].map((roots) =>
    reachable(
      next,
      roots.map(({ type }) => type),
    ),
  );
  const isInside = (type: string): boolean => !!inside?.has(type) && !elsewhere?.has(type);
  const ownUses = new Set(restored.flatMap(rootUses).map(useKey));
  return changesBetween(old, next).filter((change) => {
    // Nothing was sent while the root was away, so nothing can be taken from the fleet.
    if (change.kind === "word-needed" || change.kind === "closed") return false;
    const use = useOf(change);
    if (!use) return "type" in change && isInside(change.type);
    return isFieldUse(use) ? isInside(use.type) : ownUses.has(useKey(use));
  });
}
