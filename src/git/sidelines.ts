// Locks that the merge base does not show: at the target branch's tip, and at tags off to one side.
import { relativePath } from "../load/text-file.js";
import { uniqueBy } from "../model/collections.js";
import { InputError } from "../model/problems.js";
import type { Project, Sideline } from "../model/project.js";
import { toContract } from "./history.js";
import {
  type Commit,
  describeCommit,
  isTagPattern,
  listTags,
  mergeBase,
  type Repository,
} from "./repository.js";
import { GitError, readObjects } from "./run.js";

export function findSidelines(
  repository: Repository,
  project: Project,
  target: () => Commit | undefined,
): Sideline[] {
  try {
    return [...atTip(repository, project, target()), ...atTags(repository, project)];
  } catch (error) {
    throw error instanceof GitError
      ? new InputError(`Cannot look for collisions. ${error.message}`)
      : error;
  }
}

function atTip(repository: Repository, project: Project, tip: Commit | undefined): Sideline[] {
  const base = tip && mergeBase(repository, tip.id);
  if (!tip || base === undefined || base === tip.id) return [];
  const path = relativePath(repository.root, project.paths.lock);
  const [theirs, shared] = readObjects(repository.git, [`${tip.id}:${path}`, `${base}:${path}`]);
  if (!theirs || theirs.id === shared?.id) return [];
  const contract = toContract(theirs, project, `${tip.name}:${path}`);
  return [
    {
      label: describeCommit(tip),
      contract,
      inherited: shared && toContract(shared, project, `${base.slice(0, 7)}:${path}`),
    },
  ];
}

function atTags(repository: Repository, project: Project): Sideline[] {
  const { released } = project;
  if (released === undefined || !isTagPattern(released) || repository.heads.length === 0) return [];
  const tags = listTags(
    repository,
    released,
    repository.heads.map((head) => `--no-merged=${head}`),
  ).reverse();
  const path = relativePath(repository.root, project.paths.lock);
  const locks =
    tags.length > 0
      ? readObjects(
          repository.git,
          tags.map(({ id }) => `${id}:${path}`),
        )
      : [];
  const found = tags.flatMap((tag, index) => {
    const lock = locks[index];
    return lock ? [{ tag, lock }] : [];
  });
  return uniqueBy(found, ({ lock }) => lock.id).map(({ tag, lock }) => ({
    label: describeCommit(tag),
    contract: toContract(lock, project, `${tag.name}:${path}`),
  }));
}
