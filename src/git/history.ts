// Finds a project's lock in a commit, following it through a move or a deletion.
import { existsSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { parseLock } from "../lock/reader.js";
import type { Contract } from "../model/contract.js";
import { LOCK_NAME, type Project, REGISTRY_NAME } from "../model/project.js";
import { derived, ensure } from "../support/collections.js";
import { relativePath } from "../support/paths.js";
import { decodeText } from "../support/text.js";
import type { Commit, Repository } from "./repository.js";
import { type Git, GitError, type GitObject, readObjects } from "./run.js";

export function lockAt(
  repository: Repository,
  project: Project,
  commit: Commit,
): Contract | undefined {
  const { git, root } = repository;
  const own = relativePath(root, project.paths.lock);
  const read = (path: string, revisions: string[]): Contract | undefined => {
    const object = readObjects(
      git,
      revisions.map((revision) => `${revision}:${path}`),
    ).find(Boolean);
    return object && toContract(object, project, `${commit.name}:${path}`);
  };
  const present = read(own, [commit.id]);
  if (present) return present;

  const orphans = everLocks(git, commit).filter(
    (path) => path !== own && !hasRegistry(repository, path, project),
  );
  const lastOf = (path: string): Contract | undefined => {
    const [last] = git.lines(["rev-list", "-1", commit.id, "--", `:(literal)${path}`]);
    if (last === undefined) return undefined;
    const contract = read(path, [last, `${last}^`, `${last}^2`]);
    if (!contract)
      throw new GitError(`${path} is in the history of ${commit.name}, but git cannot read it.`);
    return contract;
  };
  return (
    closest(
      project.contract,
      orphans.map((path) => read(path, [commit.id])),
    ) ??
    lastOf(own) ??
    closest(project.contract, orphans.map(lastOf))
  );
}

const parsed = derived((_: Project) => new Map<string, Contract>());

export function toContract({ id, content }: GitObject, project: Project, file: string): Contract {
  return ensure(parsed(project), id, () => parseLock(decodeText(content, file), file));
}

/** Every path that has held a lock in a commit's history. */
function everLocks(git: Git, commit: Commit): string[] {
  const locks = ["--", `:(glob)**/${LOCK_NAME}`];
  const input = git.bytes(["rev-list", commit.id, ...locks]).toString();
  if (input === "") return [];
  const names = ["diff-tree", "--stdin", "-r", "-z", "--root", "--name-only", "--no-commit-id"];
  return [...new Set(git.lines([...names, ...locks], { input }))];
}

/** A lock whose registry is still beside it belongs to another project of the same repository. */
function hasRegistry({ git, root }: Repository, lock: string, project: Project): boolean {
  const paths = [REGISTRY_NAME, basename(project.paths.registry)].map((name) =>
    posix.join(posix.dirname(lock), name),
  );
  if (paths.some((path) => existsSync(join(root, path)))) return true;
  // S marks a file that a sparse checkout keeps off the disk.
  return git
    .lines(["ls-files", "-z", "-t", "--", ...paths.map((path) => `:(literal)${path}`)])
    .some((line) => line.startsWith("S "));
}

/** The contract that has the most words and roots in common with ours, if any has one. */
function closest(ours: Contract, others: (Contract | undefined)[]): Contract | undefined {
  const names = (contract: Contract): string[] => [
    ...contract.words.keys(),
    ...contract.sends,
    ...contract.calls,
  ];
  const wanted = new Set(names(ours));
  return others
    .map((other) => ({
      other,
      shared: other ? names(other).filter((name) => wanted.has(name)).length : 0,
    }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared)[0]?.other;
}
