import type { Project } from "../../contract/project.js";
import { type Commit, firstBranch, mergeBase, type Repository } from "./repository.js";

/** Where CI systems name a pull request's target branch. */
export const TARGET_VARIABLES = [
  "GITHUB_BASE_REF",
  "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
  "BITBUCKET_PR_DESTINATION_BRANCH",
  "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
  "SYSTEM_PULLREQUEST_TARGETBRANCH",
  "CHANGE_TARGET",
];

const DEFAULT_BRANCHES = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];

/** The branch that the registry or the CI names. */
export function namedTarget({ released }: Project): string | undefined {
  if ("branch" in released && released.branch !== undefined) return released.branch;
  return TARGET_VARIABLES.map((name) => process.env[name])
    .find(Boolean)
    ?.replace(/^refs\/heads\//, "");
}

/** The names under which to look for the branch that this work will be merged into. */
export function targetNames(project: Project): string[] {
  const named = namedTarget(project);
  if (named === undefined) return DEFAULT_BRANCHES;
  return named === "HEAD" ? [] : [`origin/${named}`, named];
}

export function targetBranch(repository: Repository, project: Project): Commit | undefined {
  return firstBranch(repository, targetNames(project));
}

/**
 * The branch that this work left. Where CI names none, a branch under `released` may be that one,
 * or only one that the default branch is merged into now and then. The later merge base tells.
 */
export function nearestTarget(repository: Repository, project: Project): Commit | undefined {
  const withoutBranch = { ...project, released: { history: true } };
  const usual = targetBranch(repository, withoutBranch);
  if (namedTarget(withoutBranch) !== undefined) return usual;
  const released = targetBranch(repository, project);
  if (!usual || !released || usual.id === released.id) return released ?? usual;
  const base = mergeBase(repository, usual.id);
  const isInReleased = !base || mergeBase({ ...repository, heads: [base] }, released.id) === base;
  return isInReleased ? released : usual;
}

export function defaultBranch(repository: Repository): Commit | undefined {
  return firstBranch(repository, DEFAULT_BRANCHES);
}

/** The branch that a project with no tags most likely releases from. */
export function mainBranch(repository: Repository): string | undefined {
  const pointee = (ref: string): string | undefined =>
    repository.git.lines(["symbolic-ref", "--quiet", ref], { allowed: [1, 128] })[0];
  const name =
    pointee("refs/remotes/origin/HEAD") ?? defaultBranch(repository)?.name ?? pointee("HEAD");
  return name?.replace(/^(refs\/heads\/|(refs\/remotes\/)?origin\/)/, "");
}
