// Ids with records under several values of `--by`. An agent may have moved, or two may share an id.
import { compareText, groupBy } from "../../base/collections.js";
import type { Lack } from "./lacks.js";
import type { Claim, Fleet } from "./roster.js";

/** An empty cell is null. */
type Value = string | null;

export interface SharedIds {
  count: number;
  /** The first few, each with two of its values. */
  examples: { id: string; values: Value[] }[];
  /** The values that have records, and are in no agent's latest one. */
  emptied: Value[];
  /** For each value, how many of its records lack a word and are not their id's latest. */
  leftOut: { value: Value; lacks: { word: string; agents: number }[] }[];
  /** The values that are not below `--min` as they are counted, and may be. */
  inDoubt?: Value[];
}

const MOST_EXAMPLES = 3;

export function sortedValues(groups: Iterable<string | undefined>): Value[] {
  return [...groups].map((group) => group ?? null).sort((a, b) => compareText(a ?? "", b ?? ""));
}

export function sharedIdsOf(
  fleet: Fleet,
  lacksOf: (claim: Claim) => Lack[],
): SharedIds | undefined {
  if (fleet.claims.length === 0) return undefined;
  const byId = groupBy(fleet.claims, ({ id }) => id);
  const emptied = new Set(fleet.claims.map(({ group }) => group));
  for (const { group } of fleet.agents()) emptied.delete(group);
  const examples = [...byId].slice(0, MOST_EXAMPLES).map(([id, claims]) => ({
    id,
    values: claims.slice(0, 2).map(({ group }) => group ?? null),
  }));
  const lacking = fleet.claims.filter(
    (each) => each.standing === "left out" && lacksOf(each).length > 0,
  );
  const leftOut = [...groupBy(lacking, ({ group }) => group ?? null)]
    .map(([value, claims]) => ({ value, lacks: countByWord(claims.flatMap(lacksOf)) }))
    .sort((a, b) => compareText(a.value ?? "", b.value ?? ""));
  return { count: byId.size, examples, emptied: sortedValues(emptied), leftOut };
}

function countByWord(lacks: Lack[]): { word: string; agents: number }[] {
  return [...groupBy(lacks, ({ word }) => word)]
    .map(([word, all]) => ({ word, agents: all.length }))
    .sort((a, b) => compareText(a.word, b.word));
}

/**
 * A value's count at its worst: each record that lacks a word is an agent of its own, and a ready
 * agent that may have moved away has done so.
 */
export function atWorst(
  { agents, ready }: { agents: number; ready: number },
  claims: Claim[],
  isReady: (claim: Claim) => boolean,
): { agents: number; ready: number } {
  const hidden = claims.filter((each) => each.standing === "left out" && !isReady(each)).length;
  const moved = claims.filter((each) => each.standing === "maybe latest" && isReady(each)).length;
  return { agents: agents + hidden - moved, ready: ready - moved };
}
