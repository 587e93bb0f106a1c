// What git knows of the releases, as data. history/ decides what the working tree owes to each.
import type { Place, Problem } from "../support/problems.js";
import type { Contract } from "./contract.js";

export interface Release {
  /** What `gone` would call it: its tag, or its commit's short id. */
  name: string;
  label: string;
  commit: string;
  /** When it was committed, in seconds. */
  time: number;
  /** Read on first use. There is none where its lock is damaged, and no sound one is behind it. */
  contract(): Contract | undefined;
  /** Whether that contract has a `reverse`. */
  hasReverse(): boolean;
  /** The nearest releases behind it. The one along first parents comes first. */
  parents: Release[];
  /** Whether HEAD descends from it. */
  isOnThisLine: boolean;
  /** The keys of `gone` that take it in. */
  goneBy: string[];
  /**
   * Set on the lock at the commit where another line left this one. That line's release is this
   * lock with some changes, so this line answers to it through this lock.
   */
  shippedAs?: Release;
  /** Its own bit, and those of every release behind it. */
  bit: bigint;
  ancestors: bigint;
}

export function isBehind(earlier: Release, later: Release): boolean {
  return (later.ancestors & earlier.bit) !== 0n;
}

/** These releases, with those behind it in place of each one that `isPassed`. */
export function runningNearest(
  releases: Release[],
  isPassed: (release: Release) => boolean = (release) => release.goneBy.length > 0,
): Release[] {
  const seen = new Set(releases);
  const found: Release[] = [];
  for (const release of seen) {
    if (!isPassed(release) && release.contract()) found.push(release);
    else for (const parent of release.parents) seen.add(parent);
  }
  return found;
}

/** A lock that HEAD does not descend from. */
export interface OtherLine {
  label: string;
  contract: Contract;
  /** What that line and this one both started from, where that is not released. */
  inherited?: Contract;
  isTag?: true;
}

export interface GoneKey {
  key: string;
  /** Whether this clone has what it names. */
  isKnown: boolean;
  /** The names of the tags that it takes in. */
  tags: string[];
}

export interface History {
  /** Each comes after those behind it. */
  releases: Release[];
  /** The nearest ones behind HEAD. */
  nearest: Release[];
  /** With a plain branch, the locks before `releases`, oldest first. They may be drafts. */
  drafts(): Release[];
  /** HEAD's own tags, where they are what is being judged. */
  atHead: Release[];
  /** The target branch's tip, where it has moved on. */
  tip(): OtherLine | undefined;
  /** Every lock that was ever committed behind HEAD, released or not. */
  everyLock(): Contract[];
  /** Damaged locks, in whose place the one behind was read. */
  passedOver(): Problem[];
  /** Absent where `gone` does not apply, as with `--against`. */
  gone?: GoneKey[];
  /** The names of the release tags that are not gone. */
  runningTags: string[];
  /** The commit of the target branch that brought in a fault against `release`, if one did. */
  originOf(
    release: Release,
    isAtFault: (lock: Contract) => boolean,
    place: Place,
  ): string | undefined;
}
