// Decides what counts as released.
import { resolve } from "node:path";
import { readLock } from "../lock/file.js";
import type { Project, Released } from "../model/project.js";
import { type History, runningNearest } from "../model/releases.js";
import { isFile } from "../support/files.js";
import { counted, nearest } from "../support/phrases.js";
import { InputError } from "../support/problems.js";
import { lackOfReleases } from "./checkout.js";
import { historyOfBranch, historyOfCommit, historyOfTags } from "./history.js";
import { type Locks, openLocks } from "./locks.js";
import {
  type Commit,
  describeCommit,
  FETCH,
  firstBranch,
  listTags,
  mergeBase,
  openRepository,
  type Repository,
  resolveCommits,
} from "./repository.js";
import { GitError, objectIds } from "./run.js";
import { namedTarget, targetBranch, targetNames } from "./target.js";
import { differsFromHead, ignoredLock } from "./working-tree.js";

/** `against` is a git ref, the path of a lock, or `none`. `isEdited`: the project is not as it is on disk. */
export function findReleased(project: Project, against?: string, isEdited = false): Released {
  const { cwd, repository: root } = project.paths;
  if (against === "none") return { status: "none", label: "nothing (--against none)" };
  if (against !== undefined && isFile(resolve(cwd, against))) {
    const contract = readLock(resolve(cwd, against), project);
    if (contract) return { status: "found", contract, label: against };
  }
  const reason = against === undefined ? lackOfReleases(project) : undefined;
  if (reason !== undefined) return { status: "unavailable", reason };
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
    const locks = openLocks(repository, project);
    return against === undefined ? byDefault(locks, isEdited) : byRef(locks, against);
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

function byRef(locks: Locks, ref: string): Released {
  const { repository } = locks;
  const branch = firstBranch(repository, [ref]);
  if (branch) return atMergeBase(locks, branch, true);
  const [id] = resolveCommits(repository.git, [ref]);
  if (id !== undefined) return atCommit(locks, { id, name: ref }, undefined, true);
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

function byDefault(locks: Locks, isEdited: boolean): Released {
  const released = byRegistry(locks, isEdited);
  const reason =
    released.status === "unavailable" || locks.isTracked ? undefined : ignoredLock(locks);
  return reason === undefined ? released : { status: "unavailable", reason };
}

function byRegistry(locks: Locks, isEdited: boolean): Released {
  const { repository, project } = locks;
  if (!("tags" in project.released)) return byBranch(locks, project.released.history);
  const released = project.released.tags;
  if (repository.shallow)
    return shallowClone(`a tag ${released} with a lock, or be sure of them all`);
  const matching = listTags(repository, released);
  const ids = objectIds(
    repository.git,
    matching.map(({ id }) => `${id}^{commit}`),
  );
  const tags = matching.flatMap(({ name }, index) =>
    ids[index] ? [{ name, id: ids[index] }] : [],
  );
  const because = `as no earlier tag ${released} has a lock`;
  if (tags.length === 0)
    return explained(
      byBranch(locks, true),
      `${because} (no tag in this clone matches, so the branch's history counts; git fetch --tags may bring them)`,
    );

  const target = targetBranch(repository, project);
  const history = historyOfTags(
    locks,
    tags,
    target,
    () => !isEdited && !differsFromHead(repository, project),
  );
  if (history.nearest.length > 0) return fromHistory(history, "release");
  // Until this line has a release, the branch stands in for one. Other lines' tags still count.
  const branch = explained(byBranch(locks, false), because);
  if (branch.status === "unavailable" || !branch.history) return branch;
  const { atHead, gone, runningTags } = history;
  const releases = [...branch.history.releases, ...history.releases];
  return { ...branch, history: { ...branch.history, releases, atHead, gone, runningTags } };
}

function explained(released: Released, because: string): Released {
  return released.status === "unavailable"
    ? released
    : { ...released, label: `${released.label}, ${because}` };
}

function byBranch(locks: Locks, withHistory = false): Released {
  const { repository, project } = locks;
  const [head] = repository.heads;
  const named = namedTarget(project);
  const branch = targetBranch(repository, project);
  if (!branch && head === undefined)
    return { status: "none", label: "nothing (first adoption: there are no commits)" };
  if ((withHistory || !branch) && repository.shallow)
    return shallowClone(branch ? `every lock of ${branch.name}` : (named ?? "the target branch"));
  if (branch && !withHistory) return atMergeBase(locks, branch, false);
  const tip = branch ?? (named === undefined && head ? { id: head, name: "HEAD" } : undefined);
  if (tip && !withHistory) return atCommit(locks, tip, undefined, false);
  if (tip) {
    if (mergeBase(repository, tip.id) === undefined) return unrelated(tip);
    const history = historyOfBranch(locks, tip);
    return fromHistory(history, "lock", `${describeCommit(tip)}, ${NEVER}`);
  }
  if (!("branch" in project.released && project.released.branch)) {
    return {
      status: "unavailable",
      reason: `The target branch ${named} is not in this clone. Run \`git fetch origin ${named}:refs/remotes/origin/${named}\`.`,
    };
  }
  const [id] = resolveCommits(repository.git, [`refs/tags/${named}`]);
  if (id !== undefined && !withHistory)
    return atCommit(locks, { id, name: `${named}` }, undefined, false);
  const message = `There is no branch ${named}.${refHint(repository, `${named}`)}`;
  throw new InputError([{ ...project.sources.registry("released"), message }]);
}

function atMergeBase(locks: Locks, branch: Commit, isAlone: boolean): Released {
  const { repository } = locks;
  const id = mergeBase(repository, branch.id);
  if (id !== undefined) return atCommit(locks, { id, name: branch.name }, branch, isAlone);
  return repository.shallow
    ? shallowClone(`the merge base with ${branch.name}`)
    : unrelated(branch);
}

function atCommit(
  locks: Locks,
  commit: Commit,
  target: Commit | undefined,
  isAlone: boolean,
): Released {
  const history = historyOfCommit(locks, commit, target, isAlone);
  if (history.releases.length === 0 && locks.repository.shallow)
    return shallowClone(`a lock in ${commit.name} or its history`);
  return fromHistory(history, "lock", `${describeCommit(commit)}, ${NEVER}`);
}

const NEVER = "which never had a lock (first adoption)";

function fromHistory(history: History, noun: string, never = NEVER): Released {
  const [release] = runningNearest(history.nearest);
  const contract = release?.contract();
  if (!release || !contract) {
    const label =
      history.nearest.length > 0 ? "nothing (every release behind HEAD is gone)" : never;
    return { status: "none", label, history };
  }
  const running = history.releases.filter(
    ({ goneBy, shippedAs }) => goneBy.length === 0 && !shippedAs,
  );
  const others = running.length > 1 ? ` and ${counted(running.length - 1, `other ${noun}`)}` : "";
  return {
    status: "found",
    contract,
    label: release.label + others,
    history,
  };
}

function unrelated({ name }: Commit): Released {
  return {
    status: "unavailable",
    reason: `HEAD shares no history with ${name}. Name the released commit or lock with --against.`,
  };
}

function shallowClone(missing: string): Released {
  return {
    status: "unavailable",
    reason: `Cannot find ${missing}, because this clone is shallow. ${FETCH}`,
  };
}
