import { derived, sortedBy } from "../../base/collections.js";
import { type Git, gitIn, readObjects } from "./run.js";

export interface Repository {
  /** Runs at the root of the working tree. */
  git: Git;
  root: string;
  shallow: boolean;
  /** HEAD and, during a merge, MERGE_HEAD. Empty before the first commit. */
  heads: string[];
}

/** What to do about a shallow clone. */
export const FETCH =
  "Fetch the full history: `fetch-depth: 0` for GitHub's actions/checkout, `GIT_DEPTH: 0` on GitLab, or `git fetch --unshallow --tags origin '+refs/heads/*:refs/remotes/origin/*'`. Or name the released lock with --against.";

/** A commit, and the name by which it was found. */
export interface Commit {
  id: string;
  name: string;
}

/** `branches` are looked up along with HEAD, which saves a process if they are asked for later. */
export function openRepository(root: string, branches: string[] = []): Repository {
  const git = gitIn(root);
  const heads = resolveCommits(git, ["HEAD", "MERGE_HEAD", ...branches.flatMap(refsOf)]).slice(
    0,
    2,
  );
  return {
    git,
    root,
    heads: heads.filter((id) => id !== undefined),
    get shallow() {
      return git.lines(["rev-parse", "--is-shallow-repository"])[0] === "true";
    },
  };
}

const resolved = derived((_: Git) => new Map<string, string | undefined>());
const commits = derived((_: Git) => new Map<string, Buffer>());

export function resolveCommits(git: Git, names: string[]): (string | undefined)[] {
  const ids = resolved(git);
  const unknown = names.filter((name) => !ids.has(name));
  const objects = readObjects(
    git,
    unknown.map((name) => `${name}^{commit}`),
  );
  for (const [index, name] of unknown.entries()) ids.set(name, objects[index]?.id);
  for (const object of objects) if (object) commits(git).set(object.id, object.content);
  return names.map((name) => ids.get(name));
}

/** A revision such as main~2 is one commit, not a branch. */
function refsOf(branch: string): string[] {
  if (/[~^:]|@\{/.test(branch)) return [];
  return /^refs\/(heads|remotes)\//.test(branch)
    ? [branch]
    : [`refs/heads/${branch}`, `refs/remotes/${branch}`];
}

/** The tip of the first of these branches that exists. Each may be local or remote. */
export function firstBranch({ git }: Repository, names: string[]): Commit | undefined {
  const refs = names.flatMap((name) => refsOf(name).map((ref) => ({ ref, name })));
  const ids = resolveCommits(
    git,
    refs.map(({ ref }) => ref),
  );
  const index = ids.findIndex((id) => id !== undefined);
  const [id, name] = [ids[index], refs[index]?.name];
  return id === undefined || name === undefined ? undefined : { id, name };
}

function parentsOf(git: Git, id: string): string[] {
  const lines = /^tree \w+\n((?:parent \w+\n)*)/.exec(`${commits(git).get(id)}`)?.[1];
  return lines?.match(/\w{40,}/g) ?? [];
}

export function mergeBase({ git, heads }: Repository, tip: string): string | undefined {
  // A host checks a pull request out as a merge into its target's tip, which spares a process.
  const isAtOrAfterTip = (head: string): boolean => [head, ...parentsOf(git, head)].includes(tip);
  if (heads.length === 0 || heads.some(isAtOrAfterTip)) return tip;
  return git.lines(["merge-base", tip, ...heads], { allowed: [1] })[0];
}

export function splitPatterns(patterns: string[]): { included: string[]; excluded: string[] } {
  return {
    included: patterns.filter((each) => !each.startsWith("!")),
    excluded: patterns.filter((each) => each.startsWith("!")).map((each) => each.slice(1)),
  };
}

/** The tags that match a pattern, and none that starts with `!`. The highest version comes first. */
export function listTags({ git }: Repository, patterns: string[]): Commit[] {
  const format = "--format=%(refname:strip=2) %(objectname) %(*objectname)";
  const matching = (some: string[]): string[] =>
    some.length > 0 ? git.lines(["tag", "--list", "--no-column", format, "--", ...some]) : [];
  const { included, excluded } = splitPatterns(patterns);
  const unwanted = new Set(matching(excluded));
  const tags = matching(included)
    .filter((line) => !unwanted.has(line))
    .map((line) => {
      const [name = "", object = "", peeled] = line.split(" ");
      return { name, id: peeled || object };
    });
  return sortedBy(tags, ({ name }) => versionKey(name)).reverse();
}

/**
 * Orders v1.9.0, v1.10.0-rc.1, v1.10.0. Git's own version sort will not do, since no option
 * undoes a user's `versionsort.suffix`.
 */
function versionKey(name: string): string {
  const padded = name.replace(/\d+/g, (digits) => digits.padStart(32, "0"));
  // No tag has a space or a tab, and both sort below all that a tag may have.
  return `${padded.replaceAll("-", "\t")} ${name}`;
}

export function describeCommit({ name, id }: Commit): string {
  return `${name} (${id.slice(0, 7)})`;
}
