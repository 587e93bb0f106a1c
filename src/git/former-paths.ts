// Where a project's lock used to be. A lock that has lost its registry may be ours from before a
// move, or that of another project which was deleted. Its words and roots tell which.
import { existsSync } from "node:fs";
import { basename, join, posix } from "node:path";
import type { Contract } from "../model/contract.js";
import { LOCK_NAME, REGISTRY_NAME } from "../model/project.js";
import { realPath } from "../support/files.js";
import { type LockFile, type Locks, literal } from "./locks.js";
import type { Commit } from "./repository.js";

const ANY_LOCK = ["--", `:(glob)**/${LOCK_NAME}`];

export interface Lineage {
  /** The former paths, and then the present one. */
  paths: string[];
  /** Those of one commit's locks that are the project's. */
  choose(files: LockFile[]): LockFile[];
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
  return lineageOf(locks, paths, (path) =>
    locks.versions(["--full-history", ...tips], [path]).find(locks.read),
  );
}

/** Looks only at this commit's tree, which is enough where it has the lock at its present path. */
export function lineageAt(locks: Locks, commit: Commit): Lineage {
  const paths = locks.repository.git.lines([
    "ls-files",
    "-z",
    `--with-tree=${commit.id}`,
    ...ANY_LOCK,
  ]);
  return lineageOf(locks, paths, (path) => locks.at(commit, path));
}

function lineageOf(
  locks: Locks,
  paths: string[],
  lastAt: (path: string) => LockFile | undefined,
): Lineage {
  const ours = new Set(namesIn(locks.project.contract));
  const orphans = [...new Set(paths)]
    .filter((path) => path !== locks.path && !hasRegistry(locks, path))
    .map((path) => {
      const last = lastAt(path);
      const names = namesIn(last && locks.readSound(last));
      const shared = names.filter((name) => ours.has(name)).length;
      return { path, shared, isAlike: shared * 2 >= names.length };
    })
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared);
  return {
    paths: [...orphans.map(({ path }) => path), locks.path],
    choose(files) {
      const own = files.filter(({ path }) => path === locks.path);
      const former = orphans.flatMap(({ path, isAlike }) =>
        isAlike || own.length === 0 ? files.filter((file) => file.path === path) : [],
      );
      // Beside our own, it is the original of a copy.
      return [...former.slice(0, 1), ...own];
    },
  };
}

function namesIn(contract: Contract | undefined): string[] {
  return contract ? [...contract.words.keys(), ...contract.sends, ...contract.calls] : [];
}

/** A lock whose registry is still beside it belongs to another project of the same repository. */
function hasRegistry({ repository, project }: Locks, lock: string): boolean {
  const paths = [REGISTRY_NAME, basename(project.paths.registry)].map((name) =>
    posix.join(posix.dirname(lock), name),
  );
  const isThere = (path: string): boolean => {
    const full = join(repository.root, path);
    // A link that was left in the old place leads to this very project.
    return existsSync(full) && realPath(full) !== realPath(project.paths.registry);
  };
  if (paths.some(isThere)) return true;
  // S marks a file that a sparse checkout keeps off the disk.
  return repository.git
    .lines(["ls-files", "-z", "-t", ...literal(paths)])
    .some((line) => line.startsWith("S "));
}
