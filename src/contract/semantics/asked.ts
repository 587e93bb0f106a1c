// Which uses of each field matter to a verdict: those that lists and conditions ask about, and
// those that can need a word.

import { derived, groupBy, uniqueBy } from "../../base/collections.js";
import { allEntries, type Contract, entriesByUse } from "../contract.js";
import { commandsIn } from "../entries.js";
import { sentTypes } from "../reach.js";
import { type FieldUse, isFieldUse, type Use, useKey } from "../uses.js";

function byField(uses: Use[]): Map<string, FieldUse[]> {
  const distinct = uniqueBy(uses.filter(isFieldUse), useKey);
  return groupBy(distinct, ({ type, field }) => `${type} ${field}`);
}

const asked = derived((contract: Contract) => {
  const sent = new Set(sentTypes(contract));
  return byField(
    allEntries(contract)
      .filter(({ entry: { use } }) => !isFieldUse(use) || sent.has(use.type))
      .flatMap(({ entry }) => [...commandsIn(entry.with), ...(entry.when ?? []).map((c) => c.use)]),
  );
});

const judged = derived((contract: Contract) =>
  byField(
    [...entriesByUse(contract).values()].flatMap((entries) => {
      const isFree = entries.some(({ entry }) => !entry.with && !entry.when);
      return entries
        .filter(({ word, entry }) => word !== undefined || (entry.with && !isFree))
        .map(({ entry }) => entry.use);
    }),
  ),
);

/** The uses of this field that are a condition, or a command in a `with` list. */
export function askedUses(contract: Contract, type: string, field: number): FieldUse[] {
  return asked(contract).get(`${type} ${field}`) ?? [];
}

/** The uses of this field that can need a word, or be uncovered. */
export function judgedUses(contract: Contract, type: string, field: number): FieldUse[] {
  return judged(contract).get(`${type} ${field}`) ?? [];
}
