// Puts a project's releases in their places in the commit graph.

import { groupBy, uniqueBy } from "../../base/collections.js";
import { type History, isGone, type Line, type Release } from "../../contract/releases.js";
import { lineageAt, lineageBehind } from "./former-paths.js";
import { withFormerTips } from "./former-tips.js";
import { goneFinder, resolveGone } from "./gone.js";
import { follow, linkReleases, readGraph } from "./graph.js";
import { draftsTip, forksOf, lineFinder } from "./lines.js";
import type { Locks } from "./locks.js";
import { lookups } from "./lookups.js";
import { type Commit, describeCommit } from "./repository.js";
import { atTags, onBranch, type Selection, type Survey } from "./selection.js";
import { readerOf, type Snapshot } from "./snapshots.js";
import { defaultBranch } from "./target.js";

function releaseOf(locks: Locks, snapshot: Snapshot, line: Line, goneBy: string[]): Release {
  const { commit, label } = snapshot;
  return {
    ...{ name: commit.name, label, commit: commit.id, line, goneBy },
    ...{ parents: [], bit: 0n, ancestors: 0n },
    ...readerOf(locks, snapshot),
  };
}

/** `isJudged`: HEAD's own tags are what is judged, and not yet releases. */
export function historyOf(
  locks: Locks,
  selection: Selection,
  target: Commit | undefined,
  isJudged: () => boolean,
): History {
  const { repository, project } = locks;
  const { tags, branches } = selection;
  const gone = resolveGone(locks, project.contract);
  const ofTarget = target && locks.at(target, locks.path);
  const goneOnTarget = resolveGone(locks, ofTarget && locks.read(ofTarget));
  const goneCommits = [...gone, ...goneOnTarget].flatMap(({ commit }) => commit ?? []);
  const main = defaultBranch(repository);
  const tips = [...tags, ...branches.map(({ tip }) => tip)].map(({ id }) => id);
  // Before its first commit, a branch starts from the one that is released.
  const heads = repository.heads.length > 0 ? repository.heads : tips.slice(-1);
  const known = [target?.id ?? [], main?.id ?? []].flat();
  const graph = readGraph(repository.git, [...heads, ...tips, ...known, ...goneCommits]);
  const lineage = lineageBehind(locks, [...new Set([...heads, ...tips])]);
  const survey: Survey = { locks, lineage, graph, behindHead: graph.behind(heads) };

  const tagged = atTags(survey, tags);
  const ofHead = tagged.filter(({ commit }) => heads.length === 1 && commit.id === heads[0]);
  const judged = ofHead.length > 0 && isJudged() ? ofHead : [];
  const lineOf = lineFinder(survey, tagged, judged, target, main);
  const goneBy = goneFinder(gone, goneOnTarget, survey);

  const snapshots = new Map<Release, Snapshot>();
  const add = (snapshot: Snapshot, keys: string[]): Release => {
    const release = releaseOf(locks, snapshot, lineOf(snapshot.commit.id), keys);
    snapshots.set(release, snapshot);
    return release;
  };
  const ofTags = tagged
    .filter((snapshot) => !judged.includes(snapshot))
    .map((snapshot) => add(snapshot, goneBy.ofTag(snapshot.commit)));
  const ofBranches = uniqueBy(
    branches.flatMap(({ tip, history }) => {
      const base = [...graph.firstParents(tip.id)].find((id) => survey.behindHead.has(id));
      const all = (history ? withFormerTips(survey, tip) : [tip]).flatMap((each) => [
        ...onBranch(survey, each, [base ?? [], goneCommits].flat()),
      ]);
      return history ? all : all.filter(([{ commit }]) => lineOf(commit.id) === "this").slice(-1);
    }),
    ([{ commit, lock }]) => `${commit.id} ${lock?.path}`,
  ).map(([snapshot, commits]) => add(snapshot, goneBy.ofBranch(commits)));
  const forks = forksOf(survey, ofTags).map(([snapshot, draftOf]): Release => {
    const fork = add(snapshot, draftOf.goneBy);
    // HEAD's own tag was no draft.
    const isTagged = judged.some(({ commit }) => commit.id === fork.commit);
    return Object.assign(fork, { draftOf: isTagged ? undefined : draftOf });
  });

  const byCommit = groupBy([...ofTags, ...ofBranches, ...forks], ({ commit }) => commit);
  const blobOf = (release: Release): string | undefined => snapshots.get(release)?.lock?.blob;
  const { releases, nearestTo } = linkReleases(graph, (id, behind) => {
    const here = byCommit.get(id) ?? [];
    // Most lines leave from a release, which then says all that their fork would.
    const blobs = [...here, ...behind].filter((each) => !isGone(each) && !forks.includes(each));
    return here.filter(
      (each) => !forks.includes(each) || !blobs.map(blobOf).includes(blobOf(each)),
    );
  });
  const nearest = nearestTo(heads);
  for (const [release, snapshot] of snapshots)
    if (nearest.includes(release) && !ofBranches.includes(release)) snapshot.isDoubted = true;
  locks.fetch(
    [...snapshots].flatMap(([release, { lock }]) => (lock && !isGone(release) ? lock : [])),
  );

  // What a branch with history has gained since HEAD left it is among the releases.
  const hasHistory = branches.some(({ tip, history }) => history && tip.id === target?.id);
  return {
    ...lookups(locks, lineage, target),
    ...(hasHistory && {
      tip: () => undefined,
      rebased() {
        const tip = target && draftsTip(survey, target);
        const landed = tip && { tags, branches: [...branches, { tip, history: true }] };
        return landed && historyOf(locks, landed, target, isJudged);
      },
    }),
    releases,
    nearest,
    atHead: judged
      .map((snapshot) => releaseOf(locks, snapshot, "this", goneBy.ofTag(snapshot.commit)))
      .filter((release) => !isGone(release)),
    gone: gone.map(({ key, commit, tag }) => {
      const named = tags.filter((each) => goneBy.ofTag(each).includes(key)).map(({ name }) => name);
      return { key, isKnown: commit !== undefined, tags: [...new Set([tag ?? [], named].flat())] };
    }),
    runningTags: tags.filter((tag) => goneBy.ofTag(tag).length === 0).map(({ name }) => name),
  };
}

/** One commit alone, as for `--against`. It needs no history, unless the commit lacks a lock. */
export function historyOfCommit(locks: Locks, commit: Commit, target?: Commit): History {
  const own = locks.at(commit, locks.path);
  if (own) locks.isTracked = true;
  const lineage = own ? lineageAt(locks, commit) : lineageBehind(locks, [commit.id]);
  const present = lineage.choose(locks.find([commit], lineage.paths).flat());
  // A lock that was deleted still counts.
  const files =
    present.length > 0
      ? present
      : lineage.choose(uniqueBy(locks.versions([commit.id], lineage.paths), ({ path }) => path));
  const at = { commit: { ...commit, name: commit.id.slice(0, 7) }, label: describeCommit(commit) };
  const releases = files.map((lock) =>
    releaseOf(locks, { ...at, lock, isDoubted: true }, "this", []),
  );
  for (const [index, release] of releases.entries())
    follow(release, releases.slice(0, index), index);
  return {
    ...lookups(locks, lineage, target),
    ...{ releases, nearest: releases.slice(-1), atHead: [], gone: [], runningTags: [] },
  };
}
