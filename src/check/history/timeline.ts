// One direction's view of a history: the releases that agents may run, each with its contract.

import { type Contract, emptyContract } from "../../contract/contract.js";
import type { Project } from "../../contract/project.js";
import {
  type History,
  isBehind,
  latest,
  type Position,
  type Release,
  type Tip,
} from "../../contract/releases.js";
import type { Change } from "../compare/changes.js";
import { errorsBetween } from "../compare/errors.js";

/** A release that is not gone, or a fork. */
export interface Running extends Position, Pick<Release, "name" | "label" | "commit" | "line"> {
  contract: Contract;
  /** The nearest running releases behind it. */
  parents: Running[];
  /** For a fork, what the other line shipped. */
  draftOf?: Contract;
}

export interface Timeline {
  /** The project, or its reverse. */
  project: Project;
  /** The working tree's contract, and that of the other direction. */
  tree: Contract;
  opposite?: Contract;
  /** Each comes after those behind it. */
  running: Running[];
  nearest: Running[];
  /** The contracts of HEAD's own tags, where they are what is being judged. */
  atHead: Contract[];
  /** The gone releases of this line. */
  gone: (Position & { contract(): Contract | undefined })[];
  tip(): Tip | undefined;
  everyLock(): Contract[];
}

const NOTHING = emptyContract();

/** A registry that has lost its `reverse` still answers to the releases that had one. */
export function reverseProject(project: Project): Project {
  const { sources } = project;
  return (
    project.reverse ?? {
      ...project,
      contract: NOTHING,
      isReverse: true,
      sources: { ...sources, registry: () => sources.registry() },
    }
  );
}

/**
 * The forward timeline and, where the project or a release has a `reverse`, that one too.
 * `ignored` is a key of `gone` to do without.
 */
export function timelinesOf(project: Project, history: History, ignored?: string): Timeline[] {
  const isGone = ({ goneBy }: Release): boolean => goneBy.some((key) => key !== ignored);
  const lockOf = asBuilt(history.releases.filter((each) => !isGone(each)));

  const timeline = (side: Project, opposite: Contract | undefined): Timeline => {
    const turned = (lock: Contract | undefined): Contract | undefined =>
      side.isReverse ? lock?.reverse : lock;
    const running: Running[] = [];
    const standingFor = new Map<Release, Running[]>();
    const nearestTo = (releases: Release[]): Running[] =>
      latest(releases.flatMap((each) => standingFor.get(each) ?? []));
    for (const release of history.releases) {
      const parents = nearestTo(release.parents);
      const lock = isGone(release) ? undefined : lockOf(release);
      // Until a line's first lock with a `reverse`, that direction has no release.
      const contract = turned(lock) ?? (lock && parents.length > 0 ? NOTHING : undefined);
      const draftOf = contract && release.draftOf && (turned(lockOf(release.draftOf)) ?? NOTHING);
      const own = contract ? [{ ...release, contract, parents, draftOf }] : [];
      standingFor.set(release, contract ? own : parents);
      running.push(...own);
    }
    return {
      project: side,
      tree: side.contract,
      opposite,
      running,
      nearest: nearestTo(history.nearest),
      atHead: history.atHead.flatMap((each) => turned(each.contract()) ?? []),
      gone: history.releases
        .filter((each) => each.line === "this" && isGone(each))
        .map((each) => ({ ...each, contract: () => turned(each.contract()) })),
      tip() {
        const tip = history.tip();
        const contract = turned(tip?.contract);
        return tip && contract && { ...tip, contract, inherited: turned(tip.inherited) };
      },
      everyLock: () => history.everyLock().flatMap((lock) => turned(lock) ?? []),
    };
  };
  const forward = timeline(project, project.contract.reverse);
  const hasReverse = project.reverse ?? forward.running.some(({ contract }) => contract.reverse);
  return hasReverse ? [forward, timeline(reverseProject(project), project.contract)] : [forward];
}

/**
 * Gives each release's contract. Where one lock has an error against the last, either may just be
 * stale, so both are built from their registries and protos.
 */
function asBuilt(releases: Release[]): (release: Release) => Contract | undefined {
  const doubted = new Set<Release>();
  const contractOf = (release: Release): Contract | undefined =>
    (doubted.has(release) ? release.built() : undefined) ?? release.contract();
  const fails = (from: Contract | undefined, to: Contract | undefined): boolean =>
    !!from && !!to && (errorsBetween(from, to).length > 0 || fails(from.reverse, to.reverse));
  // One that turns out to be stale may now fail against its other neighbour.
  for (let count = -1; count < doubted.size; ) {
    count = doubted.size;
    for (const release of releases)
      for (const parent of release.parents.filter((each) => releases.includes(each)))
        if (fails(contractOf(parent), contractOf(release))) doubted.add(parent).add(release);
  }
  return contractOf;
}

export function onThisLine({ running }: Timeline): Running[] {
  return running.filter(({ line }) => line === "this");
}

/** The releases of this line up to and including this one, oldest first. */
export function upTo<T extends Position>(releases: T[], last: Position): T[] {
  return releases.filter((each) => each.bit === last.bit || isBehind(each, last));
}

/** Changes, and the release that they are against. */
export interface Against {
  release: Running;
  changes: Change[];
}
