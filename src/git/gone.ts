// Finds the commits that the keys of `gone` name.
import type { Project } from "../model/project.js";
import { InputError } from "../support/problems.js";
import type { Graph } from "./graph.js";
import { type Commit, firstBranch, type Repository, resolveCommits } from "./repository.js";

export interface GoneCommit {
  key: string;
  /** Absent where this clone does not have it. */
  commit?: string;
  /** Where the key is a tag's name. */
  tag?: string;
  /** It takes in all that is behind the commit too. */
  isRange: boolean;
}

export function resolveGone(repository: Repository, project: Project): GoneCommit[] {
  const keys = [...(project.contract.gone?.keys() ?? [])];
  const names = keys.map((key) => key.replace(/^\.\./, ""));
  // One process answers all that is asked below.
  resolveCommits(
    repository.git,
    names.flatMap((name) => [
      `refs/tags/${name}`,
      `refs/heads/${name}`,
      `refs/remotes/${name}`,
      `refs/remotes/origin/${name}`,
      name,
    ]),
  );
  return keys.map((key, index) => {
    const name = names[index] ?? "";
    const isRange = key !== name;
    const [tagged, any] = resolveCommits(repository.git, [`refs/tags/${name}`, name]);
    if (tagged !== undefined) return { key, isRange, commit: tagged, tag: name };
    const isId = /^[0-9a-f]{7,}$/i.test(name) && any?.startsWith(name.toLowerCase());
    if (isId) return { key, isRange, commit: any };
    if (any === undefined && !firstBranch(repository, [`origin/${name}`])) return { key, isRange };
    const message = `${name} is not a tag, or a commit id of at least 7 digits. A branch moves, and would take in releases that are not made yet.`;
    throw new InputError([{ ...project.sources.registry("gone", key), message }]);
  });
}

/** Gives the keys that take in a release. */
export function goneFinder(
  gone: GoneCommit[],
  graph: Graph,
): {
  ofTag(tag: Commit): string[];
  /** Any of the commits that have a branch's release names it. The one that brought it is first. */
  ofBranch(commits: string[]): string[];
} {
  const ranges = new Map(
    gone.map((each) => [each, each.isRange && graph.behind(each.commit ? [each.commit] : [])]),
  );
  const keysOf = (id: string, isNamed: (key: GoneCommit) => boolean): string[] =>
    [...ranges].flatMap(([each, range]) =>
      (range ? range.has(id) : isNamed(each)) ? each.key : [],
    );
  return {
    ofTag: ({ id, name }) => keysOf(id, ({ tag, commit }) => (tag ? tag === name : commit === id)),
    ofBranch: (ids) => keysOf(`${ids[0]}`, ({ commit }) => ids.some((id) => id === commit)),
  };
}
