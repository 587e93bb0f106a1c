// Which commits are releases: those of some tags, and those that changed the contract on a branch.
import { dirname, posix } from "node:path";
import { groupBy } from "../../base/collections.js";
import { relativePath } from "../../base/paths.js";
import type { Contract } from "../../contract/contract.js";
import { formatLock } from "../../contract/lock/writer.js";
import { isOutside } from "./commit-tree.js";
import type { Lineage } from "./former-paths.js";
import type { Graph } from "./graph.js";
import { type LockFile, type Locks, literal } from "./locks.js";
import { type Commit, describeCommit } from "./repository.js";
import { objectIds } from "./run.js";
import { readerOf, registryBeside, type Snapshot } from "./snapshots.js";

export interface Selection {
  tags: Commit[];
  /** Without `history`, only the last release that HEAD shares with the branch counts. */
  branches: { tip: Commit; history: boolean }[];
}

export interface Survey {
  locks: Locks;
  lineage: Lineage;
  graph: Graph;
  /** HEAD, and all the commits behind it. */
  behindHead: Set<string>;
}

/** For each commit, the project's locks. A copy's commit may also have that of its original. */
export function locksAt({ locks, lineage }: Survey, commits: Commit[]): LockFile[][] {
  return locks.find(commits, lineage.paths).map(lineage.choose);
}

/** A pathspec of what the lock is made from: the registry, and the folders of today's protos. */
function sourcePaths({ locks, lineage }: Survey): string[] {
  const { protos, descriptors } = locks.project.paths;
  const inGit = (paths: string[]): string[] =>
    [...new Set(paths)]
      .map((path) => relativePath(locks.repository.root, path))
      .filter((path) => !isOutside(path));
  const registries = lineage.paths.map((path) => registryBeside(locks, path));
  return [
    ...literal([...registries, ...inGit(descriptors ? [descriptors] : [])]),
    ...inGit(protos.map(dirname)).map((folder) => `:(glob)${posix.join(folder, "*.proto")}`),
  ];
}

/** A pathspec of those, and of the lock. */
export function projectPaths(survey: Survey): string[] {
  return [...sourcePaths(survey), ...literal(survey.lineage.paths).slice(1)];
}

/** The commits behind `tips` that changed one of these paths. */
export function changing({ locks }: Survey, tips: string[], pathspec: string[]): Set<string> {
  const args = ["rev-list", "--full-history", "--stdin", ...pathspec];
  return new Set(locks.repository.git.lines(args, { input: `${tips.join("\n")}\n` }));
}

/** The tags that have a lock, or a registry of capword's. Those of one commit go oldest first. */
export function atTags(survey: Survey, tags: Commit[]): Snapshot[] {
  const { locks } = survey;
  const oldestFirst = tags.toReversed();
  const doubted = changedAfterLock(survey, tags);
  const found = locksAt(survey, oldestFirst);
  const unlocked = oldestFirst.filter((_, index) => found[index]?.length === 0);
  const registry = registryBeside(locks, locks.path);
  const registries = objectIds(
    locks.repository.git,
    unlocked.map(({ id }) => `${id}:${registry}`),
  );
  return oldestFirst.flatMap((commit, index): Snapshot[] => {
    const snapshot = { commit, label: describeCommit(commit), isDoubted: doubted.has(commit.id) };
    if (found[index]?.length) return found[index].map((lock) => ({ ...snapshot, lock }));
    const hasRegistry = registries[unlocked.indexOf(commit)] !== undefined;
    // Before the first lock, a file of that name may be another tool's.
    const isOurs = (): boolean =>
      readerOf(locks, snapshot).built() !== undefined ||
      locks.versions([commit.id], survey.lineage.paths).length > 0;
    return hasRegistry && isOurs() ? [snapshot] : [];
  });
}

/** The first tagged commit after each edit of the registry or a proto that no new lock has followed. */
function changedAfterLock(survey: Survey, tags: Commit[]): Set<string> {
  const tagged = new Set(tags.map(({ id }) => id));
  const stale = new Set<string>();
  if (tags.length === 0) return stale;
  const ofLock = changing(survey, [...tagged], literal(survey.lineage.paths));
  const ofSources = changing(survey, [...tagged], sourcePaths(survey));
  for (const [id, { parents }] of survey.graph.commits) {
    const inherits = parents.some((parent) => stale.has(parent) && !tagged.has(parent));
    if (!ofLock.has(id) && (ofSources.has(id) || inherits)) stale.add(id);
  }
  return stale;
}

/**
 * The commits of a branch's first-parent line that changed the contract, from its first lock on.
 * A commit that wrote a lock is taken at its word, unless it is `doubted`.
 * With each snapshot come the commits, of those looked at, that have its contract.
 */
export function onBranch(survey: Survey, tip: Commit, doubted: string[]): Map<Snapshot, string[]> {
  const { locks, graph } = survey;
  const trunk = [...graph.firstParents(tip.id)].reverse();
  const args = ["rev-list", "--first-parent", tip.id, ...projectPaths(survey)];
  const wanted = new Set([...locks.repository.git.lines(args), ...doubted]);
  const commits = trunk.filter((id) => wanted.has(id)).map((id) => ({ id, name: id.slice(0, 7) }));
  const files = locksAt(survey, commits);
  locks.fetch(files.flat());

  const textOf = (contract: Contract | undefined): string | undefined =>
    contract && formatLock(contract);
  const inEffect: [Snapshot, string][] = [];
  let current: Snapshot[] = [];
  for (const [index, commit] of commits.entries()) {
    const [before = [], own = []] = [files[index - 1], files[index]];
    const at = { commit, label: describeCommit({ id: commit.id, name: tip.name }) };
    const last = current.at(-1);
    if (own.some(({ blob }) => !before.some((each) => each.blob === blob)))
      current = own.map((lock) => ({ ...at, lock, isDoubted: doubted.includes(commit.id) }));
    else if (last) {
      const snapshot = { ...at, lock: own.at(-1), isDoubted: true };
      const built = textOf(readerOf(locks, snapshot).built());
      if (built && built !== textOf(readerOf(locks, last).contract())) current = [snapshot];
    }
    for (const snapshot of current) inEffect.push([snapshot, commit.id]);
  }
  return new Map(
    [...groupBy(inEffect, ([snapshot]) => snapshot)].map(([snapshot, all]) => [
      snapshot,
      all.map(([, id]) => id),
    ]),
  );
}
