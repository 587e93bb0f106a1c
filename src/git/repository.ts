import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { type Git, gitIn, readObjects } from "./run.js";

export interface Repository {
  /** Runs at the root of the working tree. */
  git: Git;
  root: string;
  shallow: boolean;
  /** HEAD and, during a merge, MERGE_HEAD. Empty before the first commit. */
  heads: string[];
}

/** A commit, and the name by which it was found. */
export interface Commit {
  id: string;
  name: string;
}

export function openRepository(root: string): Repository {
  const git = gitIn(root);
  const [shallow, mergeHead = "", head] = git.lines(
    [
      "rev-parse",
      "--is-shallow-repository",
      "--git-path",
      "MERGE_HEAD",
      "--quiet",
      "--verify",
      "HEAD",
    ],
    { allowed: [1] },
  );
  const merging = existsSync(resolve(root, mergeHead)) ? resolveCommits(git, ["MERGE_HEAD"]) : [];
  const heads = [head, ...merging].filter((id) => id !== undefined);
  return { git, root, shallow: shallow === "true", heads };
}

export function resolveCommits(git: Git, names: string[]): (string | undefined)[] {
  return readObjects(
    git,
    names.map((name) => `${name}^{commit}`),
  ).map((object) => object?.id);
}

/** The tip of the first of these branches that exists. Each may be local or remote. */
export function firstBranch({ git }: Repository, names: string[]): Commit | undefined {
  const refs = names.flatMap((name) =>
    (/^refs\/(heads|remotes)\//.test(name)
      ? [name]
      : [`refs/heads/${name}`, `refs/remotes/${name}`]
    ).map((ref) => ({ ref, name })),
  );
  const ids = resolveCommits(
    git,
    refs.map(({ ref }) => ref),
  );
  const index = ids.findIndex((id) => id !== undefined);
  const [id, name] = [ids[index], refs[index]?.name];
  return id === undefined || name === undefined ? undefined : { id, name };
}

export function mergeBase({ git, heads }: Repository, tip: string): string | undefined {
  if (heads.length === 0 || heads.includes(tip)) return tip;
  return git.lines(["merge-base", tip, ...heads], { allowed: [1] })[0];
}

/** The tags that match, highest version first. `filters` are options of `git tag`. */
export function listTags({ git }: Repository, pattern: string, filters: string[] = []): Commit[] {
  const format = "--format=%(refname:strip=2) %(objectname) %(*objectname)";
  // With this suffix, v1.0.0-rc.1 sorts below v1.0.0.
  const args = [
    "-c",
    "versionsort.suffix=-",
    "tag",
    "--list",
    "--no-column",
    "--sort=-v:refname",
    format,
  ];
  return git.lines([...args, ...filters, "--", pattern]).map((line) => {
    const [name = "", object = "", peeled] = line.split(" ");
    return { name, id: peeled || object };
  });
}

export function isTagPattern(released: string): boolean {
  return /[*?[]/.test(released);
}

export function describeCommit({ name, id }: Commit): string {
  return `${name} (${id.slice(0, 7)})`;
}
