// What git knows of the releases, as data. history/ decides what the working tree owes to each.
import type { Place, Problem } from "../base/problems.js";
import type { Contract } from "./contract.js";

/** Where a release stands, seen from HEAD. */
export type Line =
  /** HEAD descends from it. */
  | "this"
  /** HEAD will meet it with no backport: it is on the branch that HEAD is to be merged into. */
  | "ahead"
  /** It is on the main branch, and HEAD is on a line of its own. */
  | "main"
  | "hotfix";

/** A place in the commit graph: its own bit, and those of every release behind it. */
export interface Position {
  bit: bigint;
  ancestors: bigint;
}

export interface Release extends Position {
  /** What `gone` would call it: its tag, or its commit's short id. */
  name: string;
  label: string;
  commit: string;
  line: Line;
  /** The nearest releases behind it. The one along first parents comes first. */
  parents: Release[];
  /** The keys of `gone` that take it in. */
  goneBy: string[];
  /** Its lock or, where that may be stale or is damaged, `built`. Absent if neither can be read. */
  contract(): Contract | undefined;
  /** What its registry and protos give, which takes longer to read than a lock. */
  built(): Contract | undefined;
  /** Why its lock, or its registry and protos, could not be read. */
  problems(): Problem[];
  /**
   * Set on a fork: the lock at the commit where another line left this one. It was only a draft of
   * that line's release, but is all of that release that this line has.
   *
   *     v1.0 ── fork ── HEAD
   *               └─── v1.1
   */
  draftOf?: Release;
}

export function isBehind(earlier: Position, later: Pick<Position, "ancestors">): boolean {
  return (later.ancestors & earlier.bit) !== 0n;
}

/** Whether `release` is `first`, or descends from it. */
export function isSince(first: Position, release: Position): boolean {
  return first === release || isBehind(first, release);
}

/** Those that no other of them descends from. */
export function latest<T extends Position>(releases: T[]): T[] {
  const distinct = [...new Set(releases)];
  const behind = distinct.reduce((all, { ancestors }) => all | ancestors, 0n);
  return distinct.filter(({ bit }) => (behind & bit) === 0n);
}

export function isGone({ goneBy }: Release): boolean {
  return goneBy.length > 0;
}

/** The tip of the branch that HEAD is to be merged into. Nothing there is released yet. */
export interface Tip {
  label: string;
  contract: Contract;
  /** The lock at the merge base. */
  inherited?: Contract;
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
  /** HEAD's own tags, where they are what is being judged. */
  atHead: Release[];
  /** Absent unless the target branch has moved on, to a lock that is not among the releases. */
  tip(): Tip | undefined;
  /** Every lock that was ever committed behind HEAD, released or not. */
  everyLock(): Contract[];
  /** Empty where `gone` does not apply, as with `--against`. */
  gone: GoneKey[];
  /** The names of the release tags that are not gone. */
  runningTags: string[];
  /** The releases that count only because the merge base's `released` still names them. */
  droppedOut?: Release[];
  /** The history if this branch's own commits were to land as they are, and so become releases. */
  rebased?(): History | undefined;
  /** The commit of the target branch that brought in a fault against the release at `commit`. */
  originOf(
    commit: string,
    isAtFault: (lock: Contract) => boolean,
    place: Place,
  ): string | undefined;
}
