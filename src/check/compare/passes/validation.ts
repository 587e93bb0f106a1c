// The pass over validation rules. Old agents go on enforcing those that they were built with.
// In: the comparison. Out: each sent field whose released rules changed, with the range that is new.

import { sameItems } from "../../../base/collections.js";
import { entriesByUse } from "../../../contract/contract.js";
import { type Field, integerRange } from "../../../contract/types.js";
import { type FieldUse, isPossible, useKey } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import type { Comparison } from "../comparison.js";

export function diffValidation({ pairs, after }: Comparison): Change[] {
  const changes: Change[] = [];
  for (const pair of pairs.filter(({ sent }) => sent)) {
    for (const [field, was] of pair.before.fields) {
      const is = pair.after.fields.get(field);
      // With no released rule, old agents reject nothing. Locks before format 3 hold no rules.
      if (!is || !was.rules || sameItems(was.rules, is.rules)) continue;
      const [old, now] = [was.rules, is.rules ?? []];
      const at = { type: pair.after.name, field };
      changes.push({
        kind: "rules-changed",
        use: { kind: "field", ...at },
        lost: old.filter((rule) => !now.includes(rule)),
        gained: now.filter((rule) => !old.includes(rule)),
        allowed: newlyAllowed(at, is, old, now).filter(
          (use) => isPossible(after, use) && !entriesByUse(after).has(useKey(use)),
        ),
      });
    }
  }
  return changes;
}

/** The numbers and counts that the `old` rules reject and those of `now` may accept. */
function newlyAllowed(
  at: { type: string; field: number },
  field: Field,
  old: string[],
  now: string[],
): FieldUse[] {
  const uses: FieldUse[] = [];
  const addBounds = (kind: "number" | "count", [low, high]: Limits, [min, max]: Limits): void => {
    // Limits the wrong way round allow what is outside them.
    if (low > high || min > max) return;
    if (min < low) uses.push({ kind, ...at, operator: "<", bound: String(low) });
    if (max > high) uses.push({ kind, ...at, operator: ">", bound: String(high) });
  };
  const range = integerRange(field);
  if (range) {
    addBounds("number", limitsOf(old, range), limitsOf(now, range));
    const listed = numbersOf(old, "in|const");
    for (const number of listed.length > 0 ? numbersOf(now, "in|const") : [])
      if (!listed.includes(number))
        uses.push({ kind: "number", ...at, operator: "=", bound: String(number) });
  }
  const counts = (rules: string[]): Limits => [
    0n,
    numbersOf(rules, "max_items|max_pairs")[0] ?? 2n ** 64n,
  ];
  addBounds("count", counts(old), counts(now));
  return uses;
}

/** Both ends are included. */
type Limits = [bigint, bigint];

function limitsOf(rules: string[], [min, max]: Limits): Limits {
  const [[gt], [gte = min], [lt], [lte = max]] = [
    numbersOf(rules, "gt"),
    numbersOf(rules, "gte"),
    numbersOf(rules, "lt"),
    numbersOf(rules, "lte"),
  ];
  return [gt === undefined ? gte : gt + 1n, lt === undefined ? lte : lt - 1n];
}

/** The whole numbers that rules of these names give. Those of a map's keys do not count. */
function numbersOf(rules: string[], names: string): bigint[] {
  const pattern = new RegExp(String.raw`^(?!map\.keys)[\w.]+\.(?:${names}) = (-?\d+)$`);
  return rules.flatMap((rule) => pattern.exec(rule)?.slice(1).map(BigInt) ?? []);
}
