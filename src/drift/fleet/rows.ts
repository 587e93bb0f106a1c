import { groupBy } from "../../base/collections.js";
import type { FindingParts } from "../../contract/findings.js";
import { type Cohort, type Fleet, headcount, type Member, memberOf } from "./roster.js";
import type { Behind, WordViews } from "./views.js";

export interface WordRow {
  word: string;
  registry: boolean;
  released: boolean;
  /** How many agents have it: they announce it, and are in no broken range. Unseen ones count. */
  live: number;
  /** How many of those are unseen. */
  silent: number;
  /** How many more announce it, and are in a broken range. */
  broken?: number;
  /** How many lack it because it is conditional, and not because they are old. */
  conditional?: number;
  /** Those of `broken` whose version has no number, and so may be in any range. */
  unjudged?: { agents: number; examples: { id: string; version: string }[] };
  behind?: Behind;
  /** In the registry. */
  retired?: true;
  changed?: "means" | "covers";
}

export interface VersionRow {
  version: string;
  agents: number;
  silent: number;
  /** How many of its agents have each word. */
  words: { word: string; live: number }[];
  /** The words that its agents announce, and that are broken in it. */
  broken?: string[];
}

export interface Drift {
  /** Every agent in the exports, unseen ones included. */
  agents: number;
  silent: number;
  words: WordRow[];
  versions: VersionRow[];
  /** In a brief report, how many smaller versions have no row. */
  versionsLeftOut?: number;
  findings: FindingParts[];
  retire?: { word: string; lacking: Member[] };
}

function unjudgedAmong(holders: Cohort[]): WordRow["unjudged"] {
  const builds = holders.filter(({ semver }) => !semver);
  if (builds.length === 0) return undefined;
  const examples = builds.slice(0, 3).map(({ example, version }) => ({ id: example.id, version }));
  return { agents: headcount(builds), examples };
}

export function wordRow(view: WordViews, builds: Cohort[]): WordRow {
  const { name, registry, released, lackOf } = view;
  const holders = view.holders();
  const working = registry?.broken ? holders.filter((build) => !lackOf(build)) : holders;
  const unable = view.isConditional
    ? builds.filter((build) => lackOf(build)?.cause === "conditional")
    : [];
  return {
    word: name,
    registry: registry !== undefined,
    released: released !== undefined,
    live: headcount(working),
    silent: headcount(working, "unseen"),
    broken: headcount(holders) - headcount(working) || undefined,
    conditional: headcount(unable) || undefined,
    unjudged: registry?.broken && unjudgedAmong(holders),
    behind: view.behind,
    retired: registry?.retired !== undefined || undefined,
    changed: view.changed,
  };
}

/** Oldest first. With `most`, only the versions that have the most agents. */
export function versionRows(
  views: WordViews[],
  { builds }: Fleet,
  most?: number,
): Pick<Drift, "versions" | "versionsLeftOut"> {
  const byVersion = groupBy(
    builds.toSorted((a, b) => a.rank - b.rank),
    ({ version }) => version,
  );
  const byName = new Map(views.map((view) => [view.name, view]));
  const all = [...byVersion].map(([version, group]) => ({
    version,
    group,
    agents: headcount(group),
  }));
  const largest = new Set(all.toSorted((a, b) => b.agents - a.agents).slice(0, most));
  const versions = all
    .filter((each) => largest.has(each))
    .map(({ version, group, agents }) => {
      const held = new Map<string, number>();
      const broken = new Set<string>();
      for (const build of group) {
        for (const word of build.words) {
          const view = byName.get(word);
          if (view?.registry?.broken && view.lackOf(build)) broken.add(word);
          else if (view) held.set(word, (held.get(word) ?? 0) + build.recent + build.unseen);
        }
      }
      const words = [...held].map(([word, live]) => ({ word, live }));
      return {
        version,
        agents,
        silent: headcount(group, "unseen"),
        words,
        broken: broken.size > 0 ? [...broken] : undefined,
      };
    });
  return { versions, versionsLeftOut: all.length - versions.length || undefined };
}

export function lackingAgents({ lackOf }: WordViews, fleet: Fleet): Member[] {
  const members: Member[] = [];
  for (const agent of fleet.agents()) if (lackOf(agent.build)) members.push(memberOf(agent));
  // It may be another agent with the same id.
  for (const claim of fleet.claims)
    if (claim.standing === "left out" && lackOf(claim.build)) members.push(memberOf(claim));
  return members;
}
