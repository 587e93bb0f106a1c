// Which messages an agent that announces no new word can still be sent.
import { derived } from "../../base/collections.js";
import { type Comparison, withStatus } from "./comparison.js";
import { covered, noneHolds } from "./conditions.js";
import type { TypePair } from "./pairs.js";
import type { MessageFilter } from "./search.js";

/** Admits the messages that the next contract lets through with no new word. */
export const withNoNewWord = derived(
  (comparison: Comparison): MessageFilter => ({
    clauses: (site) => [
      ...covered(site.after),
      ...noneHolds(withStatus(comparison, site.after, "new")),
    ],
    admitsNew: true,
  }),
);

export function reachesOldAgents(comparison: Comparison, pair: TypePair): boolean {
  return comparison.search(withNoNewWord(comparison), { pair, clauses: [] });
}
