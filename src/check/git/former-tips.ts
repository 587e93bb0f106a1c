// Where a branch was merged into other work and then fast-forwarded to it, as by `git pull` and
// `git push`, its commits leave the first-parent line. Git's own subject for the merge shows which.
//
//     A ── mine ── M      M is "Merge branch 'main'", and B was the tip of main
//     └─── B ──────┘
import type { Commit, Repository } from "./repository.js";
import { changing, projectPaths, type Survey } from "./selection.js";
import { mainBranch } from "./target.js";

const MERGE = /^(\w+) Merge (?:remote-tracking )?branch '(.+?)'(?: of (\S+))?/;

/** The tip, and each former one that brought a change of the project. */
export function withFormerTips(survey: Survey, tip: Commit): Commit[] {
  const merges = mergesOf(survey.locks.repository, tip);
  if (merges.size === 0) return [tip];
  const changed = changing(survey, [tip.id], projectPaths(survey));
  const seen = new Set<string>();
  const starts = [tip.id];
  const tips = new Set(starts);
  for (const start of starts) {
    for (let id: string | undefined = start; id !== undefined && !seen.has(id); ) {
      const [first, second]: string[] = survey.graph.commits.get(id)?.parents ?? [];
      if (second !== undefined && merges.has(id)) starts.push(second);
      if (changed.has(id)) tips.add(start);
      seen.add(id);
      id = first;
    }
  }
  return [...tips].map((id) => ({ id, name: tip.name }));
}

/** The commits that merged this branch into something. */
function mergesOf(repository: Repository, tip: Commit): Set<string> {
  const { git } = repository;
  const branch = tip.name.endsWith("HEAD") ? mainBranch(repository) : tip.name;
  const name = branch?.replace(/^origin\//, "");
  const origin = (): string | undefined =>
    git.lines(["config", "remote.origin.url"], { allowed: [1] })[0];
  return new Set(
    git.lines(["rev-list", "--merges", "--format=%H %s", tip.id]).flatMap((line) => {
      const [, id, merged, url] = MERGE.exec(line) ?? [];
      const isOurs = merged === name || merged === `origin/${name}`;
      // A contributor's fork has a main of its own.
      return id && isOurs && (!url || projectIn(url) === projectIn(origin())) ? id : [];
    }),
  );
}

/** `owner/project`, which is the same over ssh and https. */
function projectIn(url = ""): string {
  return url
    .replace(/(\.git)?\/*$/, "")
    .split(/[/:]/)
    .slice(-2)
    .join("/");
}
