// Gathers the releases of a project: its tags, every lock on a branch, or the lock of one commit.
import type { Contract } from "../model/contract.js";
import type { History, OtherLine, Release } from "../model/releases.js";
import { ensure, groupBy, uniqueBy } from "../support/collections.js";
import { failOn } from "../support/problems.js";
import { type Lineage, lineageAt, lineageBehind } from "./former-paths.js";
import { type GoneCommit, resolveGone } from "./gone.js";
import { follow, forkPoints, type Graph, linkReleases, readGraph } from "./graph.js";
import { type LockFile, type Locks, literal } from "./locks.js";
import { originFinder } from "./origin.js";
import { type Commit, describeCommit, FETCH, mergeBase } from "./repository.js";
import { GitError } from "./run.js";

const files = new WeakMap<Release, LockFile>();

function releaseOf(locks: Locks, file: LockFile, known: Partial<Release> = {}): Release {
  const release: Release = {
    name: file.commit.name,
    label: describeCommit(file.commit),
    commit: file.commit.id,
    time: 0,
    contract: () => locks.readSound(file),
    hasReverse: () => locks.hasReverse(file),
    parents: [],
    isOnThisLine: true,
    goneBy: [],
    bit: 0n,
    ancestors: 0n,
    ...known,
  };
  files.set(release, file);
  return release;
}

function filesOf(releases: Release[]): LockFile[] {
  return releases.flatMap((release) => files.get(release) ?? []);
}

/** Every tag that has a lock. `isJudged`: HEAD's own tags are what is judged, and not yet releases. */
export function historyOfTags(
  locks: Locks,
  tags: Commit[],
  target: Commit | undefined,
  isJudged: () => boolean,
): History {
  const { git, heads } = locks.repository;
  const gone = resolveGone(locks.repository, locks.project);
  const tips = [...new Set([...heads, ...tags.map(({ id }) => id)])];
  const graph = readGraph(git, [...tips, ...gone.flatMap(({ commit }) => commit ?? [])]);
  const line = graph.behind(heads);
  const goneBy = goneKeysIn(graph, gone, (each, { id, name }) =>
    each.tag ? each.tag === name : each.commit === id,
  );
  const lineage = lineageBehind(locks, tips);
  const locksOf = (commits: Commit[]): LockFile[][] =>
    locks.find(commits, lineage.paths).map(lineage.choose);
  const tagged = locksOf(tags.toReversed())
    .flat()
    .map((file) =>
      releaseOf(locks, file, {
        time: graph.commits.get(file.commit.id)?.time ?? 0,
        isOnThisLine: line.has(file.commit.id),
        goneBy: goneBy(file.commit),
      }),
    );
  const byCommit = groupBy(tagged, ({ commit }) => commit);
  const own = heads.length === 1 ? byCommit.get(heads[0] ?? "") : undefined;
  const atHead = own && isJudged() ? own : [];
  if (atHead.length > 0) byCommit.delete(heads[0] ?? "");

  const isRunning = ({ goneBy: keys }: Release): boolean => keys.length === 0;
  const forks = [
    ...forkPoints(
      graph,
      line,
      (id) => byCommit.get(id) && (byCommit.get(id)?.some(isRunning) ? "running" : "gone"),
    ),
  ];
  const atForks = new Map<string, Release[]>();
  for (const [index, found] of locksOf(
    forks.map(([, id]) => ({ id, name: id.slice(0, 7) })),
  ).entries()) {
    const shipped = byCommit.get(forks[index]?.[0] ?? "") ?? [];
    const [shippedAs, file] = [shipped.find(isRunning) ?? shipped[0], found.at(-1)];
    if (!shippedAs || !file) continue;
    const { name, label, time, goneBy: keys } = shippedAs;
    ensure(atForks, file.commit.id, () => []).push(
      releaseOf(locks, file, { name, label, time, goneBy: keys, shippedAs }),
    );
  }
  const { releases, nearestTo } = linkReleases(graph, (id, behind) => {
    const here = byCommit.get(id) ?? [];
    // Most lines leave from a release, which then says all that their fork would.
    const blobs = filesOf(
      [...here, ...behind].filter((each) => isRunning(each) && !each.shippedAs),
    ).map(({ blob }) => blob);
    return [
      ...here,
      ...(atForks.get(id) ?? []).filter((fork) => !blobs.includes(files.get(fork)?.blob ?? "")),
    ];
  });
  return {
    ...common(locks, lineage, releases, nearestTo(heads), target),
    atHead,
    gone: gone.map(({ key, commit, tag }) => ({
      key,
      isKnown: commit !== undefined,
      tags: [
        ...new Set([
          ...(tag ? [tag] : []),
          ...tags.filter((each) => goneBy(each).includes(key)).map(({ name }) => name),
        ]),
      ],
    })),
    runningTags: tags.filter((tag) => goneBy(tag).length === 0).map(({ name }) => name),
  };
}

/** Every lock on the first-parent line of `branch`. */
export function historyOfBranch(locks: Locks, branch: Commit): History {
  const { releases, nearest, lineage, gone } = locksOnLine(locks, branch);
  // What the branch has gained since HEAD left it is among the releases.
  return { ...common(locks, lineage, releases, nearest, branch), tip: () => undefined, gone };
}

function locksOnLine(
  locks: Locks,
  branch: Commit,
): Pick<History, "releases" | "nearest" | "gone"> & { lineage: Lineage } {
  const { git, heads } = locks.repository;
  const gone = resolveGone(locks.repository, locks.project);
  const graph = readGraph(git, [
    ...heads,
    branch.id,
    ...gone.flatMap(({ commit }) => commit ?? []),
  ]);
  const lineage = lineageBehind(locks, [branch.id]);
  const [line, trunk] = [
    graph.behind(heads.length > 0 ? heads : [branch.id]),
    graph.firstParents(branch.id),
  ];
  const changes = git.lines([
    "rev-list",
    "--first-parent",
    "--reverse",
    branch.id,
    ...literal(lineage.paths),
  ]);
  // A lock is named by any commit of the line that has it: the one that brought it, or a later one.
  const brought = new Set(changes);
  const bringer = ({ commit = "" }: GoneCommit): string | undefined =>
    trunk.has(commit) ? [...graph.firstParents(commit)].find((id) => brought.has(id)) : undefined;
  const bringers = new Map(gone.map((each) => [each, bringer(each)]));
  const goneBy = goneKeysIn(graph, gone, (each, { id }) => bringers.get(each) === id);
  const found = locks.find(
    changes.map((id) => ({ id, name: id.slice(0, 7) })),
    lineage.paths,
  );
  const byCommit = groupBy(found.flatMap(lineage.choose), ({ commit }) => commit.id);
  const { releases, nearestTo } = linkReleases(graph, (id) =>
    (byCommit.get(id) ?? []).map((file) =>
      releaseOf(locks, file, {
        label: describeCommit({ id, name: branch.name }),
        time: graph.commits.get(id)?.time ?? 0,
        isOnThisLine: line.has(id),
        goneBy: goneBy(file.commit),
      }),
    ),
  );
  return {
    releases,
    lineage,
    nearest: nearestTo(heads.length > 0 ? heads : [branch.id]),
    gone: gone.map(({ key, commit, tag }) => ({
      key,
      isKnown: commit !== undefined,
      tags: tag ? [tag] : [],
    })),
  };
}

/** The lock of one commit. Unless it is `alone`, `gone` applies, and earlier locks can be looked at. */
export function historyOfCommit(
  locks: Locks,
  commit: Commit,
  target: Commit | undefined,
  isAlone: boolean,
): History {
  const own = locks.at(commit, locks.path);
  if (own) locks.isTracked = true;
  const lineage = own ? lineageAt(locks, commit) : lineageBehind(locks, [commit.id]);
  if (!isAlone && locks.project.contract.gone) {
    const { releases: all, nearest, gone } = locksOnLine(locks, commit);
    const last = Math.max(
      0,
      all.findLastIndex(({ goneBy }) => goneBy.length === 0),
    );
    return {
      ...common(locks, lineage, all.slice(last), nearest, target),
      gone,
      drafts: () => all.slice(0, last),
    };
  }
  const present =
    lineage.paths.length === 1 && own
      ? [own]
      : lineage.choose(locks.find([commit], lineage.paths).flat());
  // A lock that was deleted still counts.
  const chosen =
    present.length > 0
      ? present
      : lineage.choose(uniqueBy(locks.versions([commit.id], lineage.paths), ({ path }) => path));
  const releases = chosen.map((file) =>
    releaseOf(locks, file, { name: commit.id.slice(0, 7), label: describeCommit(commit) }),
  );
  for (const [index, release] of releases.entries())
    follow(release, releases.slice(0, index), index);
  const drafts = (): Release[] => {
    const earlier = isAlone
      ? []
      : locks.versions(["--first-parent", commit.id], lineage.paths).slice(1);
    locks.fetch(earlier);
    return earlier.toReversed().map((file) => releaseOf(locks, file, { label: file.commit.name }));
  };
  return {
    ...common(locks, lineage, releases, releases.slice(-1), target),
    drafts,
    ...(!isAlone && { gone: [] }),
  };
}

/** The keys that take in a commit. `isNamed` answers for those that are no range. */
function goneKeysIn(
  graph: Graph,
  gone: GoneCommit[],
  isNamed: (key: GoneCommit, commit: Commit) => boolean,
): (commit: Commit) => string[] {
  const ranges = new Map(
    gone.map((each) => [each, each.isRange && graph.behind([each.commit ?? ""])]),
  );
  return (commit) =>
    [...ranges].flatMap(([each, range]) =>
      (range ? range.has(commit.id) : isNamed(each, commit)) ? each.key : [],
    );
}

function common(
  locks: Locks,
  { paths }: Lineage,
  releases: Release[],
  nearest: Release[],
  target: Commit | undefined,
): History {
  const { repository } = locks;
  const { heads } = repository;
  locks.fetch(filesOf(releases.filter(({ goneBy }) => goneBy.length === 0)));
  const needed = filesOf(nearest.filter(({ goneBy }) => goneBy.length === 0));
  const damage = needed.flatMap((file) => (locks.readSound(file) ? [] : locks.damage(file)));
  if (damage.length > 0 && repository.shallow)
    throw new GitError(
      `${damage[0]?.file} is damaged, and this clone is too shallow to have a sound one behind it. ${FETCH}`,
    );
  failOn(damage);
  const base = (): string | undefined => (target ? mergeBase(repository, target.id) : heads[0]);
  let everyLock: Contract[] | undefined;
  return {
    releases,
    nearest,
    drafts: () => [],
    atHead: [],
    runningTags: [],
    passedOver: () => needed.flatMap(locks.damage),
    originOf: originFinder(locks, paths, base),
    tip: () => target && tipOf(locks, target, base()),
    everyLock() {
      if (everyLock) return everyLock;
      const all = heads.length > 0 ? locks.versions(["--full-history", ...heads], paths) : [];
      locks.fetch(all);
      everyLock = uniqueBy(all, ({ blob }) => blob).flatMap((file) => locks.read(file) ?? []);
      return everyLock;
    },
  };
}

function tipOf(locks: Locks, tip: Commit, base: string | undefined): OtherLine | undefined {
  if (base === undefined || base === tip.id) return undefined;
  const [[theirs] = [], [shared] = []] = locks.find(
    [tip, { id: base, name: base.slice(0, 7) }],
    [locks.path],
  );
  const contract = theirs?.blob === shared?.blob ? undefined : theirs && locks.readSound(theirs);
  return (
    contract && {
      label: describeCommit(tip),
      contract,
      inherited: shared && locks.readSound(shared),
    }
  );
}
