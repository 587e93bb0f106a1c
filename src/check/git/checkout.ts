// Tells whether a checkout lacks releases, so that a check never passes for not having seen them.

import { relativePath } from "../../base/paths.js";
import { listed } from "../../base/phrases.js";
import type { Project } from "../../contract/project.js";
import {
  firstBranch,
  listTags,
  openRepository,
  type Repository,
  splitPatterns,
} from "./repository.js";
import { GitError, isCi } from "./run.js";
import { namedTarget, targetBranch, targetNames } from "./target.js";

interface Remote {
  name: string;
  /** False after `git clone --single-branch`. */
  hasEveryBranch: boolean;
  /** `--no-tags` after `git clone --no-tags`. */
  tagOption?: string;
}

/** Why this checkout cannot show every release, and how to mend it. Nothing where it can. */
export function lackOfReleases(project: Project): string | undefined {
  const root = project.paths.repository;
  if (root === undefined) return lackOfGit(project);
  try {
    return lackInClone(openRepository(root, targetNames(project)), project);
  } catch (error) {
    if (error instanceof GitError) return `Cannot read the released lock. ${error.message}`;
    throw error;
  }
}

function lackOfGit({ released, paths }: Project): string | undefined {
  const isNamed = "tags" in released || released.branch !== undefined || !released.history;
  if (!isNamed && !isCi()) return undefined;
  return `There is no .git here, so the releases cannot be read. Run capword in a clone: \`git clone <url>\`. On an image without git, actions/checkout makes no clone, so install git before that step. To compare with one lock alone, pass \`--against ${relativePath(paths.cwd, paths.lock)}\`.`;
}

/** A clone that looks whole is trusted, so that it works offline. For any other, the remote decides. */
function lackInClone(repository: Repository, project: Project): string | undefined {
  const remote = remoteOf(repository);
  if (!remote) return undefined;
  const patterns = "tags" in project.released ? project.released.tags : [];
  const doubtsTags = patterns.length > 0 && mayLackTags(repository, remote, patterns);
  const doubtsBranch = mayLackBranch(repository, remote, project);
  // A shallow clone has a message of its own, where its depth is not enough.
  if ((!doubtsTags && !doubtsBranch) || repository.shallow) return undefined;

  const mend = `\`${mendFor(remote, project, doubtsTags, doubtsBranch)}\``;
  try {
    const tags = doubtsTags ? missingTags(repository, remote, patterns) : [];
    const branch = doubtsBranch ? missingBranch(repository, remote, project) : undefined;
    const missing = [
      ...(branch === undefined ? [] : [`the branch ${branch}`]),
      ...(tags.length > 0
        ? [`the tag${tags.length > 1 ? "s" : ""} ${listed(tags, "and", 5)}`]
        : []),
    ];
    if (missing.length === 0) return undefined;
    return `This clone lacks ${listed(missing)}, so it cannot show every release. Run ${mend}.`;
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    return `This clone may lack releases, as it was not fetched with every branch and tag, and ${remote.name} cannot be asked. Where it can be reached, run ${mend}. Or name the released lock with --against.\n${error.message}`;
  }
}

/** origin, or else the first remote. */
function remoteOf({ git }: Repository): Remote | undefined {
  const settings = git
    .lines(["config", "-z", "--get-regexp", "^remote\\..+\\.(url|fetch|tagopt)$"], { allowed: [1] })
    .map((line) => /^remote\.(.+)\.(\w+)\n(.*)/.exec(line) ?? []);
  const names = settings.flatMap(([, name = "", key]) => (key === "url" ? [name] : []));
  const name = names.includes("origin") ? "origin" : names[0];
  if (name === undefined) return undefined;
  const values = (wanted: string): string[] =>
    settings.flatMap(([, of, key, value = ""]) => (of === name && key === wanted ? [value] : []));
  const refspecs = values("fetch");
  return {
    name,
    hasEveryBranch:
      refspecs.some((each) => /^\+?refs\/(heads\/)?\*:/.test(each)) &&
      !refspecs.some((each) => each.startsWith("^refs/heads/")),
    tagOption: values("tagopt").at(-1),
  };
}

/**
 * A CI runner often runs `git init` and fetches what it likes, which leaves no trace in the
 * settings. actions/checkout is known to fetch either every branch and tag, or a shallow clone.
 */
function isFetchedByRunner(): boolean {
  return isCi() && !process.env.GITHUB_ACTIONS;
}

/** By default git fetches only the tags of the branches that it fetches, which leaves out a hotfix's. */
function mayLackTags(repository: Repository, remote: Remote, patterns: string[]): boolean {
  if (remote.tagOption === "--tags") return false;
  if (remote.tagOption === "--no-tags" || !remote.hasEveryBranch) return true;
  if (!isFetchedByRunner()) return false;
  const refs = ["for-each-ref", "--count=2", "--format=%(refname)", `refs/remotes/${remote.name}/`];
  return repository.git.lines(refs).length < 2 || listTags(repository, patterns).length === 0;
}

function mayLackBranch(repository: Repository, remote: Remote, project: Project): boolean {
  const target = targetBranch(repository, project);
  if (remote.hasEveryBranch) return !target && isFetchedByRunner();
  // Without origin/HEAD, main is only a guess at the remote's default branch.
  return !target || (namedTarget(project) === undefined && target.name !== "origin/HEAD");
}

function missingTags(repository: Repository, remote: Remote, patterns: string[]): string[] {
  const onRemote = (some: string[]): string[] =>
    some.length === 0
      ? []
      : askRemote(
          repository,
          remote,
          some.map((each) => `refs/tags/${each}`),
        ).flatMap((line) => /\trefs\/tags\/([^^]+)$/.exec(line)?.[1] ?? []);
  const { included, excluded } = splitPatterns(patterns);
  const here = new Set(listTags(repository, included).map(({ name }) => name));
  const absent = onRemote(included).filter((name) => !here.has(name));
  const unwanted = new Set(absent.length > 0 ? onRemote(excluded) : []);
  return absent.filter((name) => !unwanted.has(name));
}

function missingBranch(
  repository: Repository,
  remote: Remote,
  project: Project,
): string | undefined {
  const named = namedTarget(project);
  if (named !== undefined)
    return askRemote(repository, remote, [`refs/heads/${named}`]).length > 0 ? named : undefined;
  const [name] = askRemote(repository, remote, ["HEAD"]).flatMap(
    (line) => /^ref: refs\/heads\/(.+)\tHEAD$/.exec(line)?.[1] ?? [],
  );
  if (name === undefined) return undefined;
  // With no target branch, HEAD stands in for it. That is right where HEAD is the branch's tip.
  const used = targetBranch(repository, project)?.id ?? repository.heads[0];
  const wanted = firstBranch(repository, [`${remote.name}/${name}`, name]);
  return wanted && wanted.id === used ? undefined : name;
}

function askRemote({ git }: Repository, { name }: Remote, refs: string[]): string[] {
  return git.lines(["ls-remote", "--symref", "--", name, ...refs], { seconds: 15 });
}

/** It also changes the settings, so that later fetches keep the clone whole and nobody need ask. */
function mendFor(remote: Remote, project: Project, tags: boolean, branch: boolean): string {
  // The target branch is looked for under origin alone.
  const name = branch ? "origin" : quoted(remote.name);
  return [
    branch && remote.name !== name && `git remote rename ${quoted(remote.name)} origin`,
    !remote.hasEveryBranch && `git remote set-branches ${name} '*'`,
    tags && `git config remote.${name}.tagOpt --tags`,
    `git fetch ${name}`,
    branch && namedTarget(project) === undefined && "git remote set-head origin --auto",
  ]
    .filter(Boolean)
    .join(" && ");
}

function quoted(name: string): string {
  return /^[\w./-]+$/.test(name) ? name : `'${name.replaceAll("'", "'\\''")}'`;
}
