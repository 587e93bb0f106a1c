// Locks that the merge base does not show: at the target branch's tip, and at tags off to one side.

import type { OtherLine, Project } from "../model/project.js";
import { uniqueBy } from "../support/collections.js";
import { relativePath } from "../support/paths.js";
import { toContract } from "./history.js";
import {
  type Commit,
  describeCommit,
  isTagPattern,
  listTags,
  mergeBase,
  type Repository,
} from "./repository.js";
import { readObjects } from "./run.js";

/** `released` is the released commit. */
export function findOtherLines(
  repository: Repository,
  project: Project,
  released: string,
  target: Commit | undefined,
): OtherLine[] {
  return [...atTip(repository, project, target), ...atTags(repository, project, released)];
}

function atTip(repository: Repository, project: Project, tip: Commit | undefined): OtherLine[] {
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

/** Also those merged since the released commit, whose words would otherwise be new again. */
function atTags(repository: Repository, project: Project, commit: string): OtherLine[] {
  const { released } = project;
  if (released === undefined || !isTagPattern(released)) return [];
  const tags = listTags(repository, released, [`--no-merged=${commit}`]).reverse();
  const path = relativePath(repository.root, project.paths.lock);
  const locks = readObjects(
    repository.git,
    tags.map(({ id }) => `${id}:${path}`),
  );
  const found = tags.flatMap((tag, index) => {
    const lock = locks[index];
    return lock ? [{ tag, lock }] : [];
  });
  return uniqueBy(found, ({ lock }) => lock.id).map(({ tag, lock }) => ({
    label: describeCommit(tag),
    isTag: true,
    contract: toContract(lock, project, `${tag.name}:${path}`),
  }));
}
