// The pass over what is new in released types.
// In: the new fields and enum values. Out: those that no entry names. If every message that can
// have one already needs a released word, the addition would widen that word, and `behind` names
// it.

import { derived, ensure, known } from "../../../base/collections.js";
import type { FieldUse } from "../../../contract/uses.js";
import { listedUses } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import { type Comparison, unconditional, withStatus } from "../comparison.js";
import { covered, noneHolds } from "../conditions.js";
import type { TypePair } from "../pairs.js";
import type { MessageFilter } from "../search.js";
import type { SideEntry, Site } from "../sites.js";
import type { NewMember } from "./wire.js";

export function diffAdditions(
  comparison: Comparison,
  members: NewMember[],
  reported: Set<Site>,
): Change[] {
  const clauses: MessageFilter["clauses"] = (site) => [
    ...covered(site.before),
    ...noneHolds(releasedWords(comparison, site)),
  ];
  const filters = { sent: { clauses }, received: { clauses, admitsReceived: true } };

  const wordBefore = ({ pair, use }: NewMember): string | undefined => {
    const settings = use.kind === "field" ? undefined : [{ field: use.field }];
    if (
      comparison.search(pair.sent ? filters.sent : filters.received, {
        pair,
        settings,
        clauses: [],
      })
    )
      return undefined;
    const own =
      settings && firstWord(comparison, comparison.sites.ofSetting(pair, { field: use.field }));
    return own ?? nearestWords(comparison).get(pair);
  };
  return members.flatMap((member) =>
    unnamedUses(comparison, member, reported).map(
      (use): Change => ({ kind: "addition", use, behind: wordBefore(member) }),
    ),
  );
}

function unnamedUses(
  comparison: Comparison,
  { pair, use }: NewMember,
  reported: Set<Site>,
): FieldUse[] {
  const isNamed = (each: FieldUse): boolean => {
    const site = comparison.sites.find(pair, each);
    return (
      site !== undefined &&
      (reported.has(site) ||
        withStatus(comparison, unconditional(site.after), "new", "harmless").length > 0)
    );
  };
  const field = known(pair.after.fields, use.field);
  // An old agent leaves a new field out of its reply. With explicit presence the platform can see
  // that, but otherwise it reads a zero or an empty list, which looks like an answer. required.ts
  // judges required fields.
  const isSafeReply = !pair.sent && (field.label === "explicit" || field.label === "required");
  if (isSafeReply || isNamed(use)) return [];
  const values = use.kind === "field" ? listedUses(comparison.after, use.type, field) : [];
  return values.some(isNamed) ? values.filter((value) => !isNamed(value)) : [use];
}

function releasedWords(comparison: Comparison, site: Site): SideEntry[] {
  return withStatus(comparison, site.before, "frozen", "edited");
}

function firstWord(comparison: Comparison, sites: Site[]): string | undefined {
  return sites.flatMap((site) => releasedWords(comparison, site))[0]?.word;
}

/** For each pair, the nearest released word on a field or root that leads to it. */
const nearestWords = derived((comparison: Comparison) => {
  const { sites } = comparison;
  const words = new Map<TypePair, string>();
  const children = new Map<TypePair, TypePair[]>();
  for (const pair of comparison.pairs) {
    for (const parent of pair.parents) ensure(children, parent.pair, () => []).push(pair);
    const word = firstWord(comparison, [
      ...pair.parents.flatMap((parent) =>
        sites.ofSetting(parent.pair, { field: parent.field, held: parent.held }),
      ),
      ...pair.roots.flatMap((root) => sites.ofRoot(root).toReversed()),
    ]);
    if (word !== undefined) words.set(pair, word);
  }
  for (const [pair, word] of words) {
    for (const child of children.get(pair) ?? []) if (!words.has(child)) words.set(child, word);
  }
  return words;
});
