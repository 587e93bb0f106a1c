// The registry, the released lock and the fleet, side by side for each word.

import { ensure } from "../../base/collections.js";
import type { Change } from "../../check/compare/changes.js";
import type { Contract, Word } from "../../contract/contract.js";
import type { GoneBuilds } from "./gone.js";
import { conditionOf, type LackOf, lacksOf } from "./lacks.js";
import type { Claim, Cohort, Fleet, FutureRecords } from "./roster.js";
import { hasWord } from "./word-list.js";

export interface WordViews {
  name: string;
  registry?: Word;
  released?: Word;
  /** What the registry changed of the released promise, with no exception that allows it. */
  changed?: "means" | "covers";
  /** The builds that announce it, broken ones included. */
  holders(): Cohort[];
  /** Whether a host or a build may go without it. */
  isConditional: boolean;
  lackOf: LackOf;
  behind?: Behind;
}

/** What the rules of `capword drift` read. */
export interface FleetViews {
  words: WordViews[];
  builds: Cohort[];
  gone: GoneBuilds[];
  future?: FutureRecords;
  /** The words of the other direction that the fleet announces. */
  strays: WordViews[];
  /** The word of `--retire`, which every agent must announce. */
  retiring?: string;
  /** The words of `--word`, each with whether it keeps a share below `--min`. */
  asked?: Map<string, boolean>;
  /** The records of shared ids that could turn the answer to no. */
  doubts: Claim[];
  /** Whether to leave out a note that others imply. */
  isBrief?: boolean;
}

/** `releases` are newest first, and `changes` are what the registry changes of them. */
export function wordViews(
  contract: Contract,
  releases: Contract[],
  changes: Change[],
  { builds }: Fleet,
): WordViews[] {
  // Most builds have most of the registry's words, so to keep those lists would double the memory.
  const others = new Map<string, Cohort[]>();
  for (const build of builds) {
    for (const word of build.words)
      if (!contract.words.has(word)) ensure(others, word, () => []).push(build);
  }
  const changed = new Map<string, WordViews["changed"]>();
  for (const change of changes) {
    if ("provisional" in change && !change.provisional)
      changed.set(change.word, change.kind === "means-changed" ? "means" : "covers");
  }
  const names = new Set([
    ...contract.words.keys(),
    ...(releases[0]?.words.keys() ?? []),
    ...others.keys(),
  ]);
  return [...names].sort().map((name) => {
    const view: WordViews = {
      name,
      registry: contract.words.get(name),
      released: releases.find(({ words }) => words.has(name))?.words.get(name),
      changed: changed.get(name),
      holders: () =>
        contract.words.has(name)
          ? builds.filter(({ words }) => hasWord(words, name))
          : (others.get(name) ?? []),
      isConditional: conditionOf(contract, name) !== undefined,
      lackOf: lacksOf(contract, name),
    };
    view.behind = behind(view, builds);
    return view;
  });
}

/** The view that has to catch up, if one has. `both` is the registry and the release. */
export type Behind = "registry" | "release" | "both" | "fleet";

function behind(
  { registry, released, changed, holders, lackOf }: WordViews,
  builds: Cohort[],
): Behind | undefined {
  if (!released && holders().length > 0) return registry ? "release" : "both";
  if (!released) return undefined;
  if (!registry || changed) return "registry";
  return registry.retired === undefined && builds.some((build) => isBehind(lackOf, build))
    ? "fleet"
    : undefined;
}

/** Whether an update would help. It would not help a host that cannot have the word. */
export function isBehind(lackOf: LackOf, build: Cohort): boolean {
  const lack = lackOf(build);
  return lack !== undefined && lack.cause !== "conditional";
}
