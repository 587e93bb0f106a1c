// The pass over the names that JSON puts on the wire.
// In: the comparison, and the changes of the wire pass. Out: those, with each rename that JSON shows
// made an error, and the changes of JSON names.

import { known, uniqueBy } from "../../../base/collections.js";
import { type EnumType, jsonName } from "../../../contract/types.js";
import type { Change } from "../changes.js";
import type { Comparison } from "../comparison.js";
import type { Pairing, TypePair } from "../pairs.js";

type NameChange = Extract<Change, { kind: "json-renamed" }>;

export function withJsonNames(comparison: Comparison, wire: Change[]): Change[] {
  const { before, after } = comparison;
  // Released agents go on speaking JSON, even if this change drops the key.
  const isWire = Boolean(before.json || after.json);
  const found = [...pairsInJson(comparison)].flatMap((pair) => namesOf(comparison, pair, isWire));
  const key = ({ type, was }: { type: string; was: string }): string => `${type} ${was}`;
  const names = uniqueBy(found, key).filter(({ isJsonName }) => isWire || isJsonName);
  const reported = new Set(names.map(key));
  return [
    ...wire.filter((change) => change.kind !== "renamed" || !reported.has(key(change))),
    ...names,
    ...(before.json && !after.json ? [{ kind: "json-dropped" } as const] : []),
  ];
}

/** A message that is only `embedded` stays binary, since JSON holds its bytes as base64. */
export function pairsInJson({ pairs, roots }: Pairing): Set<TypePair> {
  const found = new Set(roots.map(({ pair }) => pair));
  for (let size = 0; size < found.size; ) {
    size = found.size;
    for (const child of pairs) {
      const isSpelled = child.parents.some(
        ({ pair, field }) => found.has(pair) && pair.before.fields.get(field)?.kind === "message",
      );
      if (isSpelled) found.add(child);
    }
  }
  return found;
}

function namesOf(sides: Comparison, { before, after }: TypePair, isWire: boolean): NameChange[] {
  const changes: NameChange[] = [];
  for (const [number, was] of before.fields) {
    const is = after.fields.get(number);
    if (!is) continue;
    const use = { kind: "field", type: after.name, field: number } as const;
    const at = {
      kind: "json-renamed",
      type: after.name,
      number,
      name: is.name,
      use,
      isWire,
    } as const;
    if (was.name !== is.name) {
      const hasMoved = [...after.fields.values()].some(({ name }) => name === was.name);
      if (!hasMoved) changes.push({ ...at, was: was.name });
    } else if (was.json !== is.json) changes.push({ ...at, was: jsonName(was), isJsonName: true });
    if (isWire && was.kind === "enum" && is.kind === "enum")
      changes.push(
        ...valueNames(known(sides.before.enums, was.type), known(sides.after.enums, is.type)),
      );
  }
  return changes;
}

/** JSON writes a value's first name, so an alias keeps the wire only if it comes after that. */
function valueNames(before: EnumType, after: EnumType): NameChange[] {
  return [...before.values].flatMap(([number, [was = ""]]) => {
    const [name = was] = after.values.get(number) ?? [];
    if (name === was) return [];
    const hasMoved = [...after.values].some(([to, names]) => to !== number && names.includes(was));
    if (hasMoved) return [];
    return [{ kind: "json-renamed", type: after.name, number, name, was, isWire: true }];
  });
}
