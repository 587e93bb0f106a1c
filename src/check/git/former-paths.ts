// Finds where a project's lock used to be, so that moving the registry is never a first adoption.
// A lock at another path is ours if its registry has left, and it shares words or roots with us.

import { basename, join, posix } from "node:path";
import { isFile } from "../../base/files.js";
import { InputError } from "../../base/problems.js";
import type { Contract } from "../../contract/contract.js";
import { sendingServices } from "../../contract/contract.js";
import { LOCK_NAME, REGISTRY_NAME } from "../../contract/project.js";
import { type Outline, readOutline } from "../../load/registry/outline.js";
import { type LockFile, type Locks, literal } from "./locks.js";
import type { Commit } from "./repository.js";
import { GitError } from "./run.js";
import { isSameFile } from "./spelling.js";

const ANY_LOCK = ["--", `:(glob)**/${LOCK_NAME}`];

export interface Lineage {
  /** The former paths, and then the present one. */
  paths: string[];
  /** Those of one commit's locks that are the project's. */
  choose(files: LockFile[]): LockFile[];
}

interface FormerPath {
  path: string;
  /** How many of our words and roots its last lock has. */
  shared: number;
  /** Whether a lock there is ours, given whether its commit also has one at the present path. */
  isOurs(file: LockFile, isBesideOwn: boolean): boolean;
}

/** Looks through all the history of these commits. */
export function lineageBehind(locks: Locks, tips: string[]): Lineage {
  const { git } = locks.repository;
  const commits = git
    .bytes(["rev-list", "--full-history", "--stdin", ...ANY_LOCK], {
      input: `${tips.join("\n")}\n`,
    })
    .toString();
  const names = ["diff-tree", "--stdin", "-r", "-z", "--root", "--name-only", "--no-commit-id"];
  const paths = commits === "" ? [] : git.lines([...names, ...ANY_LOCK], { input: commits });
  return lineageOf(locks, paths, (path) => locks.versions(["--full-history", ...tips], [path]));
}

/** Looks only at this commit's tree, which is enough where it has the lock at its present path. */
export function lineageAt(locks: Locks, commit: Commit): Lineage {
  const paths = locks.repository.git.lines([
    "ls-files",
    "-z",
    `--with-tree=${commit.id}`,
    ...ANY_LOCK,
  ]);
  return lineageOf(locks, paths, (path) => locks.find([commit], [path]).flat());
}

/** `versionsAt` gives the locks that a path has had, newest first. */
function lineageOf(
  locks: Locks,
  paths: string[],
  versionsAt: (path: string) => LockFile[],
): Lineage {
  const former = [...new Set(paths)]
    .filter((path) => path !== locks.path && !isSparse(locks, path))
    .flatMap((path) => {
      const registry = outlineBeside(locks, path);
      const versions = versionsAt(path);
      return (registry ? behindStub(locks, registry, versions) : abandoned(locks, versions)) ?? [];
    })
    .sort((a, b) => b.shared - a.shared);
  return {
    paths: [...former.map(({ path }) => path), locks.path],
    choose(files) {
      const own = files.filter(({ path }) => path === locks.path);
      const earlier = former.flatMap(({ path, isOurs }) =>
        files.filter((file) => file.path === path && isOurs(file, own.length > 0)),
      );
      return [...earlier.slice(0, 1), ...own];
    },
  };
}

/** A path with no registry now. It was ours, or that of another project which has been deleted. */
function abandoned(locks: Locks, versions: LockFile[]): FormerPath | undefined {
  const last = versions.find(locks.read);
  const contract = last && locks.read(last);
  const shared = sharedNames(locks, contract);
  if (!last || shared === 0) return undefined;
  // Where one commit has both locks, either we began as a copy of the other, or it was a
  // neighbour that had a root in common. A copy has at least half of the original's names.
  //
  //   old/ ── old/ and new/ ── new/      all three commits hold our releases
  const isOriginal = shared * 2 >= namesIn(contract).length;
  return { path: last.path, shared, isOurs: (_, isBesideOwn) => isOriginal || !isBesideOwn };
}

/**
 * A path that still has a registry. A project keeps its released words, so a registry that has
 * none of those in its first lock is a stub, or a newcomer in the folder that we left.
 */
function behindStub(locks: Locks, registry: Outline, versions: LockFile[]): FormerPath | undefined {
  const wordsOf = (file: LockFile): string[] => [...(readOther(locks, file)?.words.keys() ?? [])];
  const wasLeft = (file: LockFile): boolean => {
    const words = wordsOf(file);
    if (words.some((word) => registry.hasWord(word))) return false;
    // Two living projects may well share a root, so beside one only a word shows a move.
    return registry.hasProtocol
      ? words.some((word) => locks.project.contract.words.has(word))
      : sharedNames(locks, readOther(locks, file)) > 0;
  };
  const first = versions.findLast((file) => wordsOf(file).length > 0) ?? versions.at(-1);
  const last = first && wasLeft(first) ? versions.find(wasLeft) : undefined;
  return (
    last && {
      path: last.path,
      shared: sharedNames(locks, locks.read(last)),
      // Once we have a lock of our own, the one beside the stub is no longer kept up.
      isOurs: (file, isBesideOwn) => !isBesideOwn && (!locks.read(file) || wasLeft(file)),
    }
  );
}

/** Another project may use a newer capword, whose locks this one refuses to read. */
function readOther(locks: Locks, file: LockFile): Contract | undefined {
  try {
    return locks.read(file);
  } catch (error) {
    if (error instanceof GitError || !(error instanceof InputError)) throw error;
    return undefined;
  }
}

function namesIn(contract: Contract | undefined): string[] {
  return contract
    ? [...contract.words.keys(), ...contract.sends, ...sendingServices(contract)]
    : [];
}

function sharedNames({ project }: Locks, contract: Contract | undefined): number {
  const ours = new Set(namesIn(project.contract));
  return namesIn(contract).filter((name) => ours.has(name)).length;
}

function registryPaths({ project }: Locks, lock: string): string[] {
  return [REGISTRY_NAME, basename(project.paths.registry)].map((name) =>
    posix.join(posix.dirname(lock), name),
  );
}

/** The registry on disk in the folder of this lock, unless it is our own by another path. */
function outlineBeside(locks: Locks, lock: string): Outline | undefined {
  const path = registryPaths(locks, lock)
    .map((each) => join(locks.repository.root, each))
    .find((each) => isFile(each) && !isSameFile(each, locks.project.paths.registry));
  return path === undefined ? undefined : readOutline(path);
}

/** A sparse checkout keeps some registries off the disk, and git marks them with S. They have not left. */
function isSparse(locks: Locks, lock: string): boolean {
  return locks.repository.git
    .lines(["ls-files", "-z", "-t", ...literal(registryPaths(locks, lock))])
    .some((line) => line.startsWith("S "));
}
