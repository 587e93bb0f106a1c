// Reads one project's locks from git's objects.

import { ensure, known } from "../../base/collections.js";
import { InputError, type Problem } from "../../base/problems.js";
import { decodeText } from "../../base/text.js";
import type { Contract } from "../../contract/contract.js";
import { parseLock, refuseNewerLock } from "../../contract/lock/reader.js";
import { formatLock } from "../../contract/lock/writer.js";
import type { Project } from "../../contract/project.js";
import type { Commit, Repository } from "./repository.js";
import { objectIds, readObjects, unreadable } from "./run.js";
import { pathInGit } from "./spelling.js";

/** One version of a lock. */
export interface LockFile {
  commit: Commit;
  /** From the repository's root. */
  path: string;
  blob: string;
}

export interface Locks {
  repository: Repository;
  project: Project;
  /** Where the project's lock is now. */
  path: string;
  /** Set once a commit is seen to have the lock, which shows that git does not ignore it. */
  isTracked?: true;
  /** For each commit, its locks at these paths. Throws where git cannot tell if there is one. */
  find(commits: Commit[], paths: string[]): LockFile[][];
  /** The lock that one commit has at this path. */
  at(commit: Commit, path: string): LockFile | undefined;
  /** Every version of these paths, newest first. `walk` are the arguments of `git rev-list`. */
  versions(walk: string[], paths: string[]): LockFile[];
  /** Loads many locks with one git process, where `read` would start one for each. */
  fetch(files: LockFile[]): void;
  /** Gives nothing for a lock whose text is damaged. Throws where git cannot give the text. */
  read(file: LockFile): Contract | undefined;
  /** What is wrong with a damaged lock. */
  damage(file: LockFile): Problem[];
}

export function literal(paths: string[]): string[] {
  return ["--", ...paths.map((path) => `:(literal)${path}`)];
}

export function openLocks(repository: Repository, project: Project): Locks {
  const { git } = repository;
  const contents = new Map<string, Buffer>();
  const parsed = new Map<string, Contract | InputError>();

  // `cat-file` says "missing" both where a commit has no such file and where git has lost it.
  // `rev-list` tells them apart: it fails on a lost object, and lists a corrupt one.
  const confirmAbsent = (commits: Commit[], path: string): void => {
    if (commits.length === 0) return;
    const input = commits.map(({ id }) => `${id}^{tree}\n`).join("");
    const objects = git.lines(["rev-list", "--objects", "--stdin", ...literal([path])], { input });
    if (objects.some((line) => line.replace(/^\w+ /, "") === path)) throw unreadable(path);
  };
  const find: Locks["find"] = (commits, paths) => {
    const ids = objectIds(
      git,
      commits.flatMap(({ id }) => paths.map((path) => `${id}:${path}`)),
    );
    for (const [column, path] of paths.entries())
      confirmAbsent(
        commits.filter((_, row) => ids[row * paths.length + column] === undefined),
        path,
      );
    return commits.map((commit, row) =>
      paths.flatMap((path, column) => {
        const blob = ids[row * paths.length + column];
        return blob === undefined ? [] : [{ commit, path, blob }];
      }),
    );
  };
  const fetch: Locks["fetch"] = (files) => {
    const blobs = [...new Set(files.map(({ blob }) => blob))].filter((blob) => !contents.has(blob));
    for (const object of readObjects(git, blobs))
      if (object) contents.set(object.id, object.content);
    const lost = files.find(({ blob }) => !contents.has(blob));
    if (lost) throw unreadable(`${lost.commit.name}:${lost.path}`);
  };
  const parse = (file: LockFile): Contract | InputError =>
    ensure(parsed, file.blob, () => {
      const name = `${file.commit.name}:${file.path}`;
      fetch([file]);
      const content = known(contents, file.blob);
      refuseNewerLock(content.toString("latin1", 0, 1000), name);
      try {
        const text = decodeText(content, name);
        const isOwn = text === formatLock(project.contract);
        return isOwn ? project.contract : parseLock(text, name);
      } catch (error) {
        if (error instanceof InputError) return error;
        throw error;
      }
    });
  const read: Locks["read"] = (file) => {
    const result = parse(file);
    return result instanceof InputError ? undefined : result;
  };
  const versions: Locks["versions"] = (walk, paths) => {
    const ids = git.lines(["rev-list", ...walk, ...literal(paths)]);
    return find(
      ids.map((id) => ({ id, name: id.slice(0, 7) })),
      paths,
    ).flat();
  };

  return {
    repository,
    project,
    path: pathInGit(repository, project.paths.lock),
    find,
    fetch,
    read,
    versions,
    at(commit, path) {
      const [object] = readObjects(git, [`${commit.id}:${path}`]);
      if (object) contents.set(object.id, object.content);
      else confirmAbsent([commit], path);
      return object && { commit, path, blob: object.id };
    },
    damage(file) {
      const result = parse(file);
      return result instanceof InputError ? result.problems : [];
    },
  };
}
