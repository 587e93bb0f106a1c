// Which commits are releases: those of some tags, and those that changed the contract on a branch.
import { formatLock } from "../lock/writer.js";
import type { Contract } from "../model/contract.js";
import { groupBy } from "../support/collections.js";
import type { Lineage } from "./former-paths.js";
import type { Graph } from "./graph.js";
import { type LockFile, type Locks, literal } from "./locks.js";
import { type Commit, describeCommit } from "./repository.js";
import { objectIds } from "./run.js";
import { readerOf, registryBeside, type Snapshot } from "./snapshots.js";
import { mainBranch } from "./target.js";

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

export function inputPaths({ locks, lineage }: Survey): string[] {
  return lineage.paths.flatMap((path) => [path, registryBeside(locks, path)]);
}

/** The tags that have a lock, or a registry that can be built. Those of one commit go oldest first. */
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
    return hasRegistry && readerOf(locks, snapshot).built() ? [snapshot] : [];
  });
}

/** The first tagged commit after each edit of the registry that no new lock has followed. */
function changedAfterLock({ locks, lineage, graph }: Survey, tags: Commit[]): Set<string> {
  const tagged = new Set(tags.map(({ id }) => id));
  const stale = new Set<string>();
  if (tags.length === 0) return stale;
  const changing = (paths: string[]): Set<string> =>
    new Set(
      locks.repository.git.lines(["rev-list", "--full-history", "--stdin", ...literal(paths)], {
        input: `${[...tagged].join("\n")}\n`,
      }),
    );
  const ofLock = changing(lineage.paths);
  const ofRegistry = changing(lineage.paths.map((path) => registryBeside(locks, path)));
  for (const [id, { parents }] of graph.commits) {
    const inherits = parents.some((parent) => stale.has(parent) && !tagged.has(parent));
    if (!ofLock.has(id) && (ofRegistry.has(id) || inherits)) stale.add(id);
  }
  return stale;
}

/**
 * Where a branch was merged into other work and then fast-forwarded to it, as by `git pull` and
 * `git push`, its commits leave the first-parent line. Git's own subject for the merge shows which.
 *
 *     A ── mine ── M      M is "Merge branch 'main'", and B was the tip of main
 *     └─── B ──────┘
 */
export function withFormerTips(survey: Survey, tip: Commit): Commit[] {
  const { repository } = survey.locks;
  const branch = tip.name.endsWith("HEAD") ? mainBranch(repository) : tip.name;
  const name = branch?.replace(/^origin\//, "");
  const tips = new Set([tip.id]);
  for (const id of tips) {
    const args = ["rev-list", "--first-parent", "--merges", "--format=%P %s", id];
    for (const line of repository.git.lines([...args, ...literal(inputPaths(survey))])) {
      const [, former, merged] =
        /^\w+ (\w+) Merge (?:remote-tracking )?branch '(.+?)'/.exec(line) ?? [];
      if (former && [name, `origin/${name}`, `upstream/${name}`].includes(merged)) tips.add(former);
    }
  }
  return [...tips].map((id) => ({ id, name: tip.name }));
}

/**
 * The commits of a branch's first-parent line that changed the contract, from its first lock on.
 * A change of the protos alone is looked for only at the commits that are `doubted`.
 * With each snapshot come the commits, of those looked at, that have its contract.
 */
export function onBranch(survey: Survey, tip: Commit, doubted: string[]): Map<Snapshot, string[]> {
  const { locks, graph } = survey;
  const trunk = [...graph.firstParents(tip.id)].reverse();
  const args = ["rev-list", "--first-parent", tip.id, ...literal(inputPaths(survey))];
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
