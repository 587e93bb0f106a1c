// Refuses an entry that would make later edits too hard to judge, while it can still be changed.

import { groupBy, uniqueBy } from "../base/collections.js";
import { failOn, type Problem } from "../base/problems.js";
import { allEntries, type Contract } from "../contract/contract.js";
import type { Entry } from "../contract/entries.js";
import type { Project } from "../contract/project.js";
import { isWithinLimits } from "../contract/semantics/samples.js";
import { spellShort } from "../contract/spelling.js";
import { fieldOf } from "../contract/types.js";
import { type FieldUse, isFieldUse, localKey, useKey, wholeOf } from "../contract/uses.js";

interface Mention {
  entry: Entry;
  use: FieldUse;
  isCondition: boolean;
}

function mentionsIn(contract: Contract): Mention[] {
  return allEntries(contract).flatMap(({ entry }) =>
    [entry, ...(entry.when ?? [])].flatMap(({ use }, index) =>
      isFieldUse(use) ? [{ entry, use, isCondition: index > 0 }] : [],
    ),
  );
}

/** What a release already has is left alone, as it may be older than the limits. */
export function holdLimits({ contract, sources }: Project, released: Contract | undefined): void {
  // The key has no type's name, so that a rename is nothing new.
  const key = ({ use, isCondition }: Mention): string => `${isCondition} ${localKey(use)}`;
  const old = new Set(released ? mentionsIn(released).map(key) : []);
  const detailed = mentionsIn(contract).filter(({ use }) => use.kind !== "field");
  const problems: Problem[] = [];
  for (const mentions of groupBy(detailed, ({ use }) => useKey(wholeOf(use))).values()) {
    const last = mentions.findLast((each) => !old.has(key(each)));
    if (!last) continue;
    const usesOf = (isCondition: boolean): FieldUse[] =>
      uniqueBy(
        mentions.filter((each) => each.isCondition === isCondition).map(({ use }) => use),
        localKey,
      );
    if (isWithinLimits(contract, fieldOf(contract, last.use), usesOf(false), usesOf(true)))
      continue;
    problems.push({
      ...sources.entry(last.entry),
      message: `With this entry, the uses of ${spellShort(contract, wholeOf(last.use))} combine in too many ways for later edits to be judged. Name fewer of its bits, or of its globs that start with a star, under "when": as the "use" of an entry, they cost little.`,
    });
  }
  failOn(problems);
}
