// Decides which contract counts as released.
import { resolve } from "node:path";
import { readLock } from "../lock/file.js";
import type { Project, Released } from "../model/project.js";
import { isFile } from "../support/files.js";
import { relativePath } from "../support/paths.js";
import { nearest } from "../support/phrases.js";
import { InputError } from "../support/problems.js";
import { lockAt } from "./history.js";
import { findOtherLines } from "./other-lines.js";
import {
  type Commit,
  describeCommit,
  firstBranch,
  isTagPattern,
  listTags,
  mergeBase,
  openRepository,
  type Repository,
  resolveCommits,
} from "./repository.js";
import { GitError, readObjects } from "./run.js";
import { namedTarget, targetBranch, targetNames } from "./target.js";
import { differsFromHead } from "./working-tree.js";

const FETCH =
  "Fetch the full history: `fetch-depth: 0` for GitHub's actions/checkout, `GIT_DEPTH: 0` on GitLab, or `git fetch --unshallow --tags origin '+refs/heads/*:refs/remotes/origin/*'`. Or name the released lock with --against.";

/** `against` is a git ref, the path of a lock, or `none`. */
export function findReleased(project: Project, against?: string): Released {
  const { cwd, repository: root } = project.paths;
  if (against === "none") return { status: "none", label: "nothing (--against none)" };
  if (against !== undefined && isFile(resolve(cwd, against))) {
    const contract = readLock(resolve(cwd, against), project);
    if (contract) return { status: "found", contract, label: against };
  }
  if (root === undefined) {
    if (against === undefined) return lockOnDisk(project, "outside git");
    throw new InputError(
      `--against ${against}: there is no such lock file, and this is not a git repository.`,
    );
  }
  try {
    const repository = openRepository(
      root,
      against === undefined ? targetNames(project) : [against],
    );
    const released =
      against === undefined ? byDefault(repository, project) : byRef(repository, project, against);
    if (released.status !== "found" || released.commit === undefined) return released;
    const { commit } = released;
    const target = (): Commit | undefined =>
      against === undefined
        ? targetBranch(repository, project)
        : firstBranch(repository, [against]);
    return { ...released, sidelines: () => findOtherLines(repository, project, commit, target()) };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    if (against !== undefined) throw new InputError(`--against ${against}: ${error.message}`);
    return { status: "unavailable", reason: `Cannot read the released lock. ${error.message}` };
  }
}

export function lockOnDisk(
  project: Project,
  because: string,
): Exclude<Released, { status: "unavailable" }> {
  const contract = readLock(project.paths.lock, project);
  if (!contract)
    return { status: "none", label: `nothing (${because}, and there is no lock on disk)` };
  return { status: "found", contract, label: `the lock on disk (${because})` };
}

function byRef(repository: Repository, project: Project, ref: string): Released {
  const branch = firstBranch(repository, [ref]);
  if (branch) return atMergeBase(repository, project, branch);
  const [id] = resolveCommits(repository.git, [ref]);
  if (id !== undefined) return atCommit(repository, project, { id, name: ref });
  throw new InputError(
    `--against ${ref}: there is no such git ref or lock file.${refHint(repository, ref)}`,
  );
}

function refHint(repository: Repository, ref: string): string {
  if (repository.shallow) return ` This clone is shallow. ${FETCH}`;
  const refs = repository.git.lines(["for-each-ref", "--format=%(refname:strip=2)"]);
  const near = refs.find((name) => name === `origin/${ref}`) ?? nearest(ref, refs);
  return near ? ` Did you mean ${near}?` : " Fetch it first.";
}

function byDefault(repository: Repository, project: Project): Released {
  const { released } = project;
  const [head] = repository.heads;
  if (head === undefined) {
    // An orphan branch has no commits either, but its repository may have releases.
    const branch = targetBranch(repository, project);
    if (branch) return atCommit(repository, project, branch);
    return { status: "none", label: "nothing (first adoption: there are no commits)" };
  }
  if (released === undefined || !isTagPattern(released)) return byBranch(repository, project, head);
  const tagged = byTag(repository, project, released);
  if (tagged) return tagged;
  if (repository.shallow) return shallowClone(`a tag ${released} with a lock`);
  const fallback = byBranch(repository, project, head);
  if (fallback.status === "unavailable") return fallback;
  return { ...fallback, label: `${fallback.label}, as no earlier tag ${released} has a lock` };
}

function byBranch(repository: Repository, project: Project, head: string): Released {
  const { released } = project;
  const branch = targetBranch(repository, project);
  if (branch) return atMergeBase(repository, project, branch);
  const named = namedTarget(project);
  if (repository.shallow) return shallowClone(named ?? "the target branch");
  if (named === undefined) return atCommit(repository, project, { id: head, name: "HEAD" });
  if (named !== released) {
    return {
      status: "unavailable",
      reason: `The target branch ${named} is not in this clone. Run \`git fetch origin ${named}:refs/remotes/origin/${named}\`.`,
    };
  }
  const [id] = resolveCommits(repository.git, [`refs/tags/${named}`]);
  if (id !== undefined) return atCommit(repository, project, { id, name: named });
  const message = `There is no branch ${named}.${refHint(repository, named)}`;
  throw new InputError([{ ...project.sources.registry("released"), message }]);
}

function byTag(repository: Repository, project: Project, pattern: string): Released | undefined {
  const { git, root, heads } = repository;
  const merged = listTags(
    repository,
    pattern,
    heads.map((head) => `--merged=${head}`),
  );
  const isOwn = (tag: Commit): boolean => heads.length === 1 && tag.id === heads[0];
  const tags =
    merged.some(isOwn) && !differsFromHead(repository, project)
      ? merged.filter((tag) => !isOwn(tag))
      : merged;
  const [highest, ...lower] = tags;
  if (!highest) return undefined;
  const found = atCommit(repository, project, highest);
  if (found.status !== "none") return found;
  // The highest tag's history has no lock, but a lower tag on another line may have one.
  const path = relativePath(root, project.paths.lock);
  const other =
    lower[
      readObjects(
        git,
        lower.map(({ id }) => `${id}:${path}`),
      ).findIndex(Boolean)
    ];
  return other && atCommit(repository, project, other);
}

function atMergeBase(repository: Repository, project: Project, branch: Commit): Released {
  const id = mergeBase(repository, branch.id);
  if (id !== undefined) return atCommit(repository, project, { id, name: branch.name });
  if (repository.shallow) return shallowClone(`the merge base with ${branch.name}`);
  return {
    status: "unavailable",
    reason: `HEAD shares no history with ${branch.name}. Name the released commit or lock with --against.`,
  };
}

function atCommit(repository: Repository, project: Project, commit: Commit): Released {
  const contract = lockAt(repository, project, commit);
  if (contract)
    return { status: "found", contract, label: describeCommit(commit), commit: commit.id };
  if (repository.shallow) return shallowClone(`a lock in ${commit.name} or its history`);
  return {
    status: "none",
    label: `${describeCommit(commit)}, which never had a lock (first adoption)`,
  };
}

function shallowClone(missing: string): Released {
  return {
    status: "unavailable",
    reason: `Cannot find ${missing}, because this clone is shallow. ${FETCH}`,
  };
}
