// The commit graph, and the places of the releases in it.
import { isGone, latest, type Release } from "../../contract/releases.js";
import type { Git } from "./run.js";

export interface Graph {
  /** Each commit comes after its parents. */
  commits: Map<string, { parents: string[]; time: number }>;
  /** These commits, and all that they descend from. */
  behind(ids: string[]): Set<string>;
  /** A commit and its first parents. */
  firstParents(id: string): Set<string>;
}

export function readGraph(git: Git, tips: string[]): Graph {
  const args = ["rev-list", "--date-order", "--reverse", "--parents", "--timestamp", "--stdin"];
  const commits: Graph["commits"] = new Map();
  for (const line of git.lines(args, { input: `${tips.join("\n")}\n` })) {
    const [time, id = "", ...parents] = line.split(" ");
    commits.set(id, { parents, time: Number(time) });
  }
  const walk = (ids: string[], most: number): Set<string> => {
    const found = new Set(ids);
    for (const id of found)
      for (const parent of commits.get(id)?.parents.slice(0, most) ?? []) found.add(parent);
    return found;
  };
  return {
    commits,
    behind: (ids) => walk(ids, Number.POSITIVE_INFINITY),
    firstParents: (id) => walk([id], 1),
  };
}

/** Gives a release its place after these. */
export function follow(release: Release, parents: Release[], index: number): void {
  release.parents = parents;
  release.bit = 1n << BigInt(index);
  release.ancestors = parents.reduce((all, { bit, ancestors }) => all | bit | ancestors, 0n);
}

/**
 * Links each release to the nearest ones behind it. `at` gives a commit's releases, in order, once
 * it is told which are behind that commit.
 */
export function linkReleases(
  graph: Graph,
  at: (commit: string, behind: Release[]) => Release[],
): { releases: Release[]; nearestTo(commits: string[]): Release[] } {
  const releases: Release[] = [];
  const nearest = new Map<string, Release[]>();
  const nearestTo = (commits: string[]): Release[] =>
    commits.length === 1
      ? (nearest.get(commits[0] ?? "") ?? [])
      : latest(commits.flatMap((id) => nearest.get(id) ?? []));
  for (const [id, { parents }] of graph.commits) {
    let behind = nearestTo(parents);
    for (const release of at(id, behind)) {
      follow(release, behind, releases.push(release) - 1);
      behind = [release];
    }
    nearest.set(id, behind);
  }
  return { releases, nearestTo };
}

/**
 * For each release that is not in `line`, the last commit of `line` that it descends
 * from. One that descends from that commit only through a running release is left out.
 */
export function forkPoints(
  graph: Graph,
  line: Set<string>,
  releaseAt: (commit: string) => Release | undefined,
): Map<Release, string> {
  const order = new Map([...graph.commits.keys()].map((id, index) => [id, index]));
  const pending = new Map<string, string>();
  const forks = new Map<Release, string>();
  for (const [id, { parents }] of graph.commits) {
    if (line.has(id)) continue;
    const [fork] = parents
      .flatMap((parent) => (line.has(parent) ? parent : (pending.get(parent) ?? [])))
      .sort((a, b) => (order.get(b) ?? 0) - (order.get(a) ?? 0));
    if (fork === undefined) continue;
    const release = releaseAt(id);
    if (release) forks.set(release, fork);
    if (!release || isGone(release)) pending.set(id, fork);
  }
  return forks;
}
