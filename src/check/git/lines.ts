// How other lines of history stand to HEAD's.

import { groupBy } from "../../base/collections.js";
import { isGone, type Line, type Release } from "../../contract/releases.js";
import { forkPoints } from "./graph.js";
import type { Commit } from "./repository.js";
import { locksAt, projectPaths, type Survey } from "./selection.js";
import type { Snapshot } from "./snapshots.js";

/** `judged` are HEAD's own tags, where they are what is being judged. */
export function lineFinder(
  { graph, behindHead }: Survey,
  tagged: Snapshot[],
  [judged]: Snapshot[],
  target: Commit | undefined,
  main: Commit | undefined,
): (commit: string) => Line {
  const [onTarget, onMain] = [target, main].map((tip) => graph.behind(tip ? [tip.id] : []));
  // HEAD will be merged into its target, unless its line has a release that the target lacks.
  //
  //   v1.0 ── v2.0          the target
  //     └─── v1.1 ── HEAD   a line of its own
  const willLand = tagged.every(({ commit: { id } }) => !behindHead.has(id) || onTarget?.has(id));
  const timeOf = (id: string): number => graph.commits.get(id)?.time ?? 0;
  // A tag that is checked out to be built again cannot take in what came later.
  const oldTag = judged?.commit.id === target?.id ? undefined : judged?.commit.id;
  return (id) => {
    if (behindHead.has(id)) return "this";
    if ((willLand && onTarget?.has(id)) || (oldTag && timeOf(id) > timeOf(oldTag))) return "ahead";
    return onMain?.has(id) ? "main" : "hotfix";
  };
}

/** The lock at each commit where another line left this one, with that line's first release. */
export function forksOf(survey: Survey, tagged: Release[]): [Snapshot, Release][] {
  const byCommit = groupBy(tagged, ({ commit }) => commit);
  const releaseAt = (id: string): Release | undefined =>
    byCommit.get(id)?.find((each) => !isGone(each)) ?? byCommit.get(id)?.[0];
  const forks = [...forkPoints(survey.graph, survey.behindHead, releaseAt)];
  const commits = forks.map(([{ name }, id]) => ({ id, name }));
  return locksAt(survey, commits).flatMap((files, index): [Snapshot, Release][] => {
    const [lock, [release] = []] = [files.at(-1), forks[index]];
    if (!lock || !release) return [];
    return [[{ commit: lock.commit, label: release.label, lock, isDoubted: false }, release]];
  });
}

/** The tip of this branch's own commits, where more than one of them may change the contract. */
export function draftsTip(survey: Survey, target: Commit): Commit | undefined {
  const { git, heads } = survey.locks.repository;
  const [head] = heads;
  if (head === undefined || head === target.id) return undefined;
  // A host checks a pull request out as a merge into its target.
  const [first, second] = survey.graph.commits.get(head)?.parents ?? [];
  const id = second !== undefined && first === target.id ? second : head;
  const own = ["rev-list", "--no-merges", `${target.id}..${id}`, ...projectPaths(survey)];
  return git.lines(own).length > 1 ? { id, name: "this branch" } : undefined;
}
