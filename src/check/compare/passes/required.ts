// The pass over the fields that have become `required`, which no message can leave out.
// In: the comparison. Out: the replies that old agents could no longer give, and the messages that
// were let through and now cannot avoid a new word or a refusal.

import { uniqueBy } from "../../../base/collections.js";
import { receivedTypes } from "../../../contract/reach.js";
import type { FieldUse, Setting } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import { type Comparison, ofNewWords, tightens, unconditional, withStatus } from "../comparison.js";
import { type Clause, someHolds, uncovered } from "../conditions.js";
import { sameType, type TypePair } from "../pairs.js";
import { commandsMeeting } from "../restate.js";
import { type Goal, LET_THROUGH } from "../search.js";
import { settingsOf } from "../settings.js";
import type { Site } from "../sites.js";

export function diffRequired(comparison: Comparison): Change[] {
  const changes: Change[] = [];
  for (const pair of comparison.pairs) {
    if (pair.before.external) continue;
    for (const is of pair.after.fields.values()) {
      if (is.label !== "required") continue;
      const field = is.number;
      const was = pair.before.fields.get(field);
      if (!was && isReply(comparison, pair)) changes.push(...inReply(comparison, pair, field));
      // promises.ts judges a field that released messages could already set.
      if (!pair.sent || (was && sameType(comparison, was, is))) continue;
      const ways = settingsOf(comparison, pair, field, true).map((setting) =>
        costOf(comparison, pair, setting),
      );
      // Senders can pick any value that needs no new word and is not refused. If there is no such
      // value, report what happens to the first.
      if (ways.every((cost) => cost.length > 0)) changes.push(...(ways[0] ?? []));
    }
  }
  // After a merge of types, a field is met once for each released type.
  return uniqueBy(changes, (change) => JSON.stringify(change));
}

function isReply({ before, after }: Comparison, pair: TypePair): boolean {
  return receivedTypes(before).has(pair.before.name) && receivedTypes(after).has(pair.after.name);
}

/** The gate never sees a reply, so a word is no excuse. */
function inReply(comparison: Comparison, pair: TypePair, field: number): Change[] {
  const use: FieldUse = { kind: "field", type: pair.after.name, field };
  const entries = comparison.sites.find(pair, use)?.after ?? [];
  const isExcused = withStatus(comparison, unconditional(entries), "harmless").length > 0;
  return isExcused ? [] : [{ kind: "reply-required", use }];
}

/** What happens to the messages that were let through, once they must have this setting. */
function costOf(comparison: Comparison, pair: TypePair, setting: Setting): Change[] {
  const goal = (clauses: Clause[]): Goal => ({ pair, clauses });
  const at = (site: Site): Change[] => {
    const fresh = ofNewWords(comparison, site.after);
    const needed = fresh
      .filter((owned) => comparison.search(LET_THROUGH, goal(someHolds([owned]))))
      .map(
        ({ word, entry }): Change => ({
          kind: "word-needed",
          word,
          source: entry,
          entry,
          newPattern: false,
          isRequired: true,
        }),
      );
    const [first] = site.after;
    const closing = goal(uncovered(site.after));
    const isExplained = needed.length > 0 || fresh.some((owned) => tightens(comparison, owned));
    if (!first || isExplained || !comparison.search(LET_THROUGH, closing)) return needed;
    const entry = commandsMeeting(comparison, site, LET_THROUGH, closing);
    return [
      { kind: "closed", word: first.word, source: first.entry, entry, was: [], isRequired: true },
    ];
  };
  return comparison.sites.ofSetting(pair, setting).flatMap(at);
}
