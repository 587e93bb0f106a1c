// Finds the commits that the keys of `gone` name.

import { InputError } from "../../base/problems.js";
import type { Contract } from "../../contract/contract.js";
import type { Locks } from "./locks.js";
import { type Commit, firstBranch, resolveCommits } from "./repository.js";
import type { Survey } from "./selection.js";

export interface GoneCommit {
  key: string;
  /** Absent where this clone does not have it. */
  commit?: string;
  /** Where the key is a tag's name. */
  tag?: string;
  /** It takes in all that is behind the commit too. */
  isRange: boolean;
}

/** `contract` is the project's own, or that of another commit. */
export function resolveGone({ repository, project }: Locks, contract?: Contract): GoneCommit[] {
  const keys = [...(contract?.gone?.keys() ?? [])];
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

/** Gives the keys that take in a release. Those of `elsewhere` count only off HEAD's line. */
export function goneFinder(
  gone: GoneCommit[],
  elsewhere: GoneCommit[],
  { graph, behindHead }: Survey,
): {
  ofTag(tag: Commit): string[];
  /** Any of the commits that have a branch's release names it. The one that brought it is first. */
  ofBranch(commits: string[]): string[];
} {
  const ranges = new Map(
    [...gone, ...elsewhere].map((each) => [
      each,
      each.isRange && graph.behind(each.commit ? [each.commit] : []),
    ]),
  );
  const keysOf = (id: string, isNamed: (key: GoneCommit) => boolean): string[] =>
    [...ranges]
      .filter(([each]) => gone.includes(each) || !behindHead.has(id))
      .flatMap(([each, range]) => ((range ? range.has(id) : isNamed(each)) ? each.key : []));
  return {
    ofTag: ({ id, name }) => keysOf(id, ({ tag, commit }) => (tag ? tag === name : commit === id)),
    ofBranch: (ids) => keysOf(`${ids[0]}`, ({ commit }) => ids.some((id) => id === commit)),
  };
}
