import type { FindingParts } from "../model/findings.js";
import { groupBy } from "../support/collections.js";
import { type Fleet, headcount, type Member } from "./roster.js";
import { sortVersions } from "./versions.js";
import type { Behind, WordViews } from "./views.js";

export interface WordRow {
  word: string;
  registry: boolean;
  released: boolean;
  /** How many agents announce it, silent ones included. */
  live: number;
  /** How many of those are silent. */
  silent: number;
  behind?: Behind;
  /** In the registry. */
  retired?: true;
  changed?: "means" | "covers";
}

export interface VersionRow {
  version: string;
  agents: number;
  silent: number;
  /** How many of its agents announce each word. */
  words: { word: string; live: number }[];
}

export interface Drift {
  /** Every agent in the exports, silent ones included. */
  agents: number;
  silent: number;
  words: WordRow[];
  versions: VersionRow[];
  findings: FindingParts[];
  retire?: { word: string; lacking: Member[] };
}

export function measureDrift(
  views: WordViews[],
  fleet: Fleet,
  findings: FindingParts[],
  retire?: string,
): Drift {
  const byVersion = groupBy(fleet.builds, ({ version }) => version);
  return {
    agents: headcount(fleet.builds),
    silent: headcount(fleet.builds, "silent"),
    words: views.map((view) => ({
      word: view.name,
      registry: view.registry !== undefined,
      released: view.released !== undefined,
      live: headcount(view.holders),
      silent: headcount(view.holders, "silent"),
      behind: view.behind,
      retired: view.registry?.retired !== undefined || undefined,
      changed: view.changed,
    })),
    versions: sortVersions(byVersion.keys()).map((version) => {
      const builds = byVersion.get(version) ?? [];
      const held = groupBy(
        builds.flatMap((build) => [...build.words].map((word) => ({ word, build }))),
        ({ word }) => word,
      );
      const words = [...held].map(([word, all]) => ({
        word,
        live: headcount(all.map(({ build }) => build)),
      }));
      return { version, agents: headcount(builds), silent: headcount(builds, "silent"), words };
    }),
    findings,
    retire: retire === undefined ? undefined : { word: retire, lacking: fleet.lacking(retire) },
  };
}
