// The pass that says which commands a new word's list closes. If a new word covers `force` with
// [start], then `force` with stop is refused from now on. Where that is an error, promises.ts
// reports it.
// In: the next contract, and the comparison unless this is a first adoption. Out: for each use, the
// commands that are let through with it today, and will be refused.

import { groupBy } from "../../../base/collections.js";
import { type Contract, entriesByUse, type OwnedEntry } from "../../../contract/contract.js";
import { type Command, commandsIn, listOf } from "../../../contract/entries.js";
import { sentTypes } from "../../../contract/reach.js";
import { alternativesOf, decisionOf } from "../../../contract/semantics/decisions.js";
import { decide } from "../../../contract/semantics/lists.js";
import { possibleWith } from "../../../contract/semantics/travels-with.js";
import { isFieldUse, useKey } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import { type Comparison, differingSites, goalAt, tightens, withStatus } from "../comparison.js";
import { commandHolds, uncovered } from "../conditions.js";
import { LET_THROUGH } from "../search.js";
import type { Site } from "../sites.js";

export function closedAtAdoption(next: Contract): Change[] {
  return [...entriesByUse(next).values()].flatMap((entries) =>
    closedBy(
      next,
      entries,
      entries.filter(({ word }) => word !== undefined),
      () => true,
    ),
  );
}

type Closing = Change & { kind: "list-closes" };

/**
 * A word with `tightens` gets a note anyway, so what it closes is returned apart, in
 * `ofTightening`, for `withClosed` to add to that note.
 */
export function diffClosing(
  comparison: Comparison,
  reported: Set<Site>,
  promises: Change[],
): { changes: Change[]; ofTightening: Map<string, Closing[]> } {
  const refused = new Set(
    promises.flatMap((change) => {
      const isError =
        change.kind === "closed" ||
        (change.kind === "word-needed" && !change.newPattern && !tightens(comparison, change));
      return isError ? useKey(change.entry.use) : [];
    }),
  );
  const all = differingSites(comparison)
    .filter((site) => !reported.has(site) && !refused.has(useKey(site.use)))
    .flatMap((site) =>
      closedBy(comparison.after, site.after, withStatus(comparison, site.after, "new"), (command) =>
        comparison.search(
          LET_THROUGH,
          goalAt(comparison, site, LET_THROUGH, [
            ...commandHolds("after", command),
            ...uncovered(site.after),
          ]),
        ),
      ),
    );
  return {
    changes: all.filter((change) => !tightens(comparison, change)),
    ofTightening: groupBy(
      all.filter((change) => tightens(comparison, change)),
      ({ word }) => word,
    ),
  };
}

export function withClosed(change: Change, closing: Map<string, Closing[]>): Change {
  const closes =
    change.kind === "word-added" && closing.get(change.word)?.map(({ entry }) => entry);
  return closes ? { ...change, closes } : change;
}

function closedBy(
  next: Contract,
  entries: OwnedEntry[],
  fresh: OwnedEntry[],
  flowsToday: (command: Command) => boolean,
): Closing[] {
  const { word, entry: source } =
    fresh.find(({ entry }) => commandsIn(entry.with).length > 0) ?? {};
  const [sample] = commandsIn(source?.with);
  if (word === undefined || !source || !sample) return [];
  const { use, when } = source;
  if (isFieldUse(use) && !sentTypes(next).has(use.type)) return [];
  const closed = possibleWith(next, use, alternativesOf(next, decisionOf(next, sample))).filter(
    (command) => decide(entries, [command]).uncovered && flowsToday(command),
  );
  const entry = { use, with: listOf(closed), ...(when && { when }) };
  return closed.length > 0 ? [{ kind: "list-closes", word, source, entry }] : [];
}
