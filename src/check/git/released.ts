// Decides what counts as released.
import { posix, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { uniqueBy } from "../../base/collections.js";
import { isFile } from "../../base/files.js";
import { counted, nearest } from "../../base/phrases.js";
import { failOn, InputError } from "../../base/problems.js";
import { readLock } from "../../contract/lock/file.js";
import type { Project, Released, ReleasedBy } from "../../contract/project.js";
import { type History, isGone, type Release } from "../../contract/releases.js";
import { releasedAt } from "./built.js";
import { lackOfReleases } from "./checkout.js";
import { lineageAt } from "./former-paths.js";
import { historyOf, historyOfCommit } from "./history.js";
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
import type { Selection } from "./selection.js";
import { registryBeside } from "./snapshots.js";
import { namedTarget, nearestTarget, targetBranch, targetNames } from "./target.js";
import { differsFromHead, ignoredLock } from "./working-tree.js";

export type Available = Exclude<Released, { status: "unavailable" }>;

/** This checkout cannot show what is released. `check` exits 2, and `generate` goes on. */
class Unavailable extends Error {}

/** `against` is a git ref, the path of a lock, or `none`. `isEdited`: the project is not as it is on disk. */
export function findReleased(project: Project, against?: string, isEdited = false): Released {
  if (against !== undefined) return findNamed(project, against, "--against");
  const reason = lackOfReleases(project);
  if (reason !== undefined) return { status: "unavailable", reason };
  const { repository: root } = project.paths;
  if (root === undefined) return lockOnDisk(project, "outside git");
  try {
    return byDefault(openLocks(openRepository(root, targetNames(project)), project), isEdited);
  } catch (error) {
    if (error instanceof Unavailable) return { status: "unavailable", reason: error.message };
    if (!(error instanceof GitError)) throw error;
    return { status: "unavailable", reason: `Cannot read the released lock. ${error.message}` };
  }
}

/** The git ref, the lock or the `none` that was given to `option`. */
export function findNamed(project: Project, name: string, option: string): Released {
  const { cwd, repository: root } = project.paths;
  const given = `${option} ${name}`;
  if (name === "none") return { status: "none", label: `nothing (${given})` };
  const contract = isFile(resolve(cwd, name)) && readLock(resolve(cwd, name), project);
  if (contract) return { status: "found", contract, label: name };
  if (root === undefined)
    throw new InputError(`${given}: there is no such lock file, and this is not a git repository.`);
  try {
    return byRef(openLocks(openRepository(root, [name]), project), name, given);
  } catch (error) {
    if (error instanceof Unavailable) return { status: "unavailable", reason: error.message };
    throw error instanceof GitError ? new InputError(`${given}: ${error.message}`) : error;
  }
}

export type MergeBase = Available & {
  /** Whether the project is just as its target branch has it, as in the run that follows a push. */
  isOnTarget(): boolean;
};

/** The project where this branch left its target. Absent where this clone cannot show that. */
export function findMergeBase(project: Project): MergeBase | undefined {
  const { repository: root } = project.paths;
  if (root === undefined) return undefined;
  try {
    const repository = openRepository(root);
    const target = nearestTarget(repository, project);
    if (!target) return undefined;
    const isOnTarget = (): boolean =>
      mergeBase(repository, target.id) === repository.heads[0] &&
      !differsFromHead(repository, project);
    return { ...atMergeBase(openLocks(repository, project), target), isOnTarget };
  } catch (error) {
    if (error instanceof Unavailable || error instanceof InputError) return undefined;
    throw error;
  }
}

export function lockOnDisk(project: Project, because: string): Available {
  const contract = readLock(project.paths.lock, project);
  if (!contract)
    return { status: "none", label: `nothing (${because}, and there is no lock on disk)` };
  return { status: "found", contract, label: `the lock on disk (${because})` };
}

function byRef(locks: Locks, ref: string, given: string): Released {
  const { repository } = locks;
  const branch = firstBranch(repository, [ref]);
  if (branch) return atMergeBase(locks, branch);
  const [id] = resolveCommits(repository.git, [ref]);
  if (id !== undefined) return atCommit(locks, { id, name: ref });
  throw new InputError(
    `${given}: there is no such git ref or lock file.${refHint(repository, ref)}`,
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
  const reason = locks.isTracked ? undefined : ignoredLock(locks);
  return reason === undefined ? released : { status: "unavailable", reason };
}

function byRegistry(locks: Locks, isEdited: boolean): Released {
  const { repository, project } = locks;
  const { released } = project;
  const target = targetBranch(repository, project);
  if (!target && repository.heads.length === 0)
    return { status: "none", label: "nothing (first adoption: there are no commits)" };
  const former = formerSelection(locks);
  if ("history" in released && !released.history && target && !former)
    return atMergeBase(locks, target);

  const gather = (selection: Selection): History =>
    historyOf(locks, selection, target, () => !isEdited && !differsFromHead(repository, project));
  let selection = selectionOf(locks, released);
  let history = gather(selection);
  let because = "";
  // Until this line has a tag, the branch stands in for one. Other lines' tags still count.
  if ("tags" in released && history.nearest.length === 0) {
    const hasTags = selection.tags.length > 0;
    selection = { ...selectionOf(locks, { history: !hasTags }), tags: selection.tags };
    history = gather(selection);
    because = `, as no ${hasTags ? "earlier " : ""}tag ${released.tags.join(", ")} has a lock`;
  }
  if (former) {
    const own = history.releases;
    history = gather({
      tags: uniqueBy([...selection.tags, ...former.tags], ({ name }) => name),
      branches: [...selection.branches, ...former.branches],
    });
    const isKept = ({ commit, contract }: Release): boolean =>
      own.some((each) => each.commit === commit || each.contract() === contract());
    history.droppedOut = history.releases.filter((each) => isRunning(each) && !isKept(each));
  }
  const found = fromHistory(history, selection.branches[0]?.tip ?? selection.tags[0]);
  return { ...found, label: found.label + because };
}

function selectionOf({ repository, project }: Locks, released: ReleasedBy): Selection {
  const tagsAmong = (found: Commit[]): Commit[] => {
    const ids = objectIds(
      repository.git,
      found.map(({ id }) => `${id}^{commit}`),
    );
    return found.flatMap(({ name }, index) => (ids[index] ? [{ name, id: ids[index] }] : []));
  };
  if ("tags" in released) {
    if (repository.shallow)
      throw tooShallow(`a tag ${released.tags.join(", ")} with a lock, or be sure of them all`);
    return { tags: tagsAmong(listTags(repository, released.tags)), branches: [] };
  }
  const named = namedTarget({ ...project, released });
  const [head] = repository.heads;
  const branch = targetBranch(repository, { ...project, released });
  if (repository.shallow)
    throw tooShallow(`every lock of ${branch?.name ?? named ?? "the target branch"}`);
  const tip = branch ?? (named === undefined && head ? { id: head, name: "HEAD" } : undefined);
  if (tip && mergeBase(repository, tip.id) === undefined) throw unrelated(tip);
  if (tip) return { tags: [], branches: [{ tip, history: released.history }] };
  if (released.branch === undefined)
    throw new Unavailable(
      `The target branch ${named} is not in this clone. Run \`git fetch origin ${named}:refs/remotes/origin/${named}\`.`,
    );
  const tags = tagsAmong(listTags(repository, [released.branch]));
  // A branch that only the merge base names may have been renamed since.
  if (tags.length > 0 || released !== project.released) return { tags, branches: [] };
  const message = `There is no branch ${named}.${refHint(repository, released.branch)}`;
  throw new InputError([{ ...project.sources.registry("released"), message }]);
}

/** What the merge base's `released` names, where this branch has edited that key. */
function formerSelection(locks: Locks): Selection | undefined {
  const { repository, project } = locks;
  // The edited key must not choose the merge base that it is compared with.
  const target =
    targetBranch(repository, { ...project, released: { history: true } }) ??
    targetBranch(repository, project);
  const id = target ? mergeBase(repository, target.id) : repository.heads[0];
  if (id === undefined) return undefined;
  // After a push the merge base is HEAD itself, and the edit is that of its last commit.
  const [parent] = id === repository.heads[0] ? resolveCommits(repository.git, [`${id}^`]) : [];
  const released = [id, parent ?? []]
    .flat()
    .map((each) => releasedIn(locks, { id: each, name: each.slice(0, 7) }))
    .find((each) => each && !isDeepStrictEqual(each, project.released));
  if (!released) return undefined;
  const lack = lackOfReleases({ ...project, released });
  if (lack !== undefined) throw new Unavailable(lack);
  return selectionOf(locks, released);
}

/** That commit's `released`, although its registry may have moved or been renamed since. */
function releasedIn(locks: Locks, commit: Commit): ReleasedBy | undefined {
  const { repository, project } = locks;
  const at = (path: string): ReleasedBy | undefined =>
    releasedAt(repository, project, commit, path);
  const inPlace = at(registryBeside(locks, locks.path));
  const [lock] = inPlace ? [] : locks.find([commit], lineageAt(locks, commit).paths).flat();
  if (!lock) return inPlace;
  const renamed = repository.git
    .lines(["ls-tree", "-z", "--name-only", commit.id, `${posix.dirname(lock.path)}/`])
    .filter((path) => /\.ya?ml$/.test(path) && !isFile(resolve(repository.root, path)));
  return [registryBeside(locks, lock.path), ...renamed].map(at).find(Boolean);
}

function atMergeBase(locks: Locks, branch: Commit): Available {
  const { repository } = locks;
  const id = mergeBase(repository, branch.id);
  if (id !== undefined) return atCommit(locks, { id, name: branch.name }, branch);
  throw repository.shallow ? tooShallow(`the merge base with ${branch.name}`) : unrelated(branch);
}

function atCommit(locks: Locks, commit: Commit, target?: Commit): Available {
  const history = historyOfCommit(locks, commit, target);
  if (history.releases.length === 0 && locks.repository.shallow)
    throw tooShallow(`a lock in ${commit.name} or its history`);
  // `gone` does not apply to one commit, so one that cannot be read is bad input.
  failOn(history.releases.flatMap((each) => (each.contract() ? [] : each.problems())));
  return fromHistory(history, commit);
}

function isRunning(release: Release): boolean {
  return !isGone(release) && !release.draftOf;
}

/** `source` is the branch or tag that the releases were looked for in. */
function fromHistory(history: History, source: Commit | undefined): Available {
  const behind = new Set(history.nearest);
  for (const release of behind) {
    const contract = isGone(release) ? undefined : release.contract();
    if (contract) {
      const count = history.releases.filter(isRunning).length - 1;
      const others = count > 0 ? ` and ${counted(count, "other release")}` : "";
      return { status: "found", contract, label: release.label + others, history };
    }
    for (const parent of release.parents) behind.add(parent);
  }
  const label =
    behind.size > 0 || !source
      ? "nothing (no release behind HEAD is left)"
      : `${describeCommit(source)}, which never had a lock (first adoption)`;
  return { status: "none", label, history };
}

function unrelated({ name }: Commit): Unavailable {
  return new Unavailable(
    `HEAD shares no history with ${name}. Name the released commit or lock with --against.`,
  );
}

function tooShallow(missing: string): Unavailable {
  return new Unavailable(`Cannot find ${missing}, because this clone is shallow. ${FETCH}`);
}
