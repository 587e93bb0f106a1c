// What the protos have renamed since the lock was written. Things are matched by number, and
// whatever could also be another change is left for a person.
import { ensure, known } from "../base/collections.js";
import { sameType } from "../check/compare/pairs.js";
import type { Contract } from "../contract/contract.js";
import { halvesAt, rootsOf } from "../contract/reach.js";
import { type Field, inRanges, lastName, type Types } from "../contract/types.js";

export interface Renames {
  /** One direction of the lock. */
  before: Contract;
  /** Every type that the protos declare now. */
  after: Types;
  /** The full name now of each message and enum of the lock that can be followed. */
  types: Map<string, string>;
}

type Sides = Pick<Renames, "before" | "after">;

/** `roots` has the full names of the roots that the registry names and the protos have. */
export function findRenames(before: Contract, after: Types, roots: string[]): Renames {
  const sides = { before, after };
  const found = new Map<string, Set<string>>();
  const visit = (was: string, is: string | undefined): void => {
    if (is === undefined || !isSameType(sides, was, is) || found.get(was)?.has(is)) return;
    ensure(found, was, () => new Set()).add(is);
    for (const field of before.messages.get(was)?.fields.values() ?? []) {
      const now = known(after.messages, is).fields.get(field.number);
      if (!now || !sameType(sides, field, now)) continue;
      if (field.kind !== "scalar") visit(field.type, now.type);
      const inner = field.embedded ?? field.bits;
      if (inner) visit(inner, now.embedded ?? now.bits ?? recognise(sides, inner));
      // These names are on the wire.
      for (const held of field.holds ?? []) visit(held, held);
    }
  };
  for (const { type, method, sent } of rootsOf(before)) {
    const now = halvesAt({ ...after, serves: before.serves }, method);
    if (method) visit(type, sent ? now?.sent : now?.received);
    else {
      const named = only(roots.filter((root) => isSameType(sides, type, root)));
      visit(type, named ?? recognise(sides, type));
    }
  }
  // Only a type that became one type, and shares it with no other, was renamed. Each half of a split
  // needs entries of its own, and an entry for a merged type would cover both of the old ones.
  const targets = [...found.values()].flatMap((names) => [...names]);
  const isMerged = (is: string): boolean => targets.indexOf(is) !== targets.lastIndexOf(is);
  const types = new Map<string, string>();
  for (const [was, [is, other]] of found) if (is && !other && !isMerged(is)) types.set(was, is);
  return { before, after, types };
}

/**
 * What a field of the lock's `type` is now. It is nothing if its number holds another type, or if
 * a name moved between numbers: two fields that swap names look just like two that swap numbers.
 */
export function fieldNow(renames: Renames, type: string, was: Field): Field | undefined {
  const { before, after, types } = renames;
  const now = after.messages.get(types.get(type) ?? "");
  const is = now?.fields.get(was.number);
  if (!now || !is || is.name === was.name) return is;
  const isSame =
    sameType(renames, was, is) &&
    was.label === is.label &&
    is.type === (types.get(was.type) ?? was.type);
  const hasMoved =
    [...now.fields.values()].some(({ name }) => name === was.name) ||
    [...known(before.messages, type).fields.values()].some(({ name }) => name === is.name);
  return isSame && !hasMoved ? is : undefined;
}

/** The name now of a value of the lock's enum `type`. As for fields, a swap is not followed. */
export function valueNow({ before, after, types }: Renames, type: string, name: string): string {
  const was = [...(before.enums.get(type)?.values ?? [])];
  const now = after.enums.get(types.get(type) ?? "")?.values;
  const number = was.find(([, names]) => names.includes(name))?.[0];
  if (!now || number === undefined || [...now.values()].flat().includes(name)) return name;
  const taken = was.flatMap(([other, names]) => (other === number ? [] : names));
  return now.get(number)?.find((each) => !taken.includes(each)) ?? name;
}

/** Under another name, it is the same only if the old name is gone and its numbers are kept. */
function isSameType(sides: Sides, was: string, is: string): boolean {
  const { before, after } = sides;
  const kind = before.enums.has(was) ? "enums" : "messages";
  if (!before[kind].has(was) || !after[kind].has(is)) return false;
  if (was === is) return true;
  if (after[kind].has(was) || before[kind].has(is)) return false;
  const { reserved } = known<string, { reserved: [number, number][] }>(after[kind], is);
  const now = namesIn(after, is);
  return [...namesIn(before, was).keys()].every((number) => {
    if (!now.has(number)) return inRanges(reserved, number);
    const old = before.messages.get(was)?.fields.get(number);
    const field = after.messages.get(is)?.fields.get(number);
    return !old || !field || sameType(sides, old, field);
  });
}

/** No number leads to a root or to what `protocol` puts in a field, so names have to tell. */
function recognise(sides: Sides, was: string): string | undefined {
  const { before, after } = sides;
  if (isSameType(sides, was, was)) return was;
  const fits = [...after.messages.keys(), ...after.enums.keys()].filter((is) =>
    isSameType(sides, was, is),
  );
  const keepsHalfTheNames = (is: string): boolean => {
    const [old, now] = [namesIn(before, was), namesIn(after, is)];
    const kept = [...old].filter(([number, name]) => now.get(number) === name);
    return kept.length > 0 && kept.length * 2 >= old.size;
  };
  return (
    only(fits.filter((is) => lastName(is) === lastName(was))) ??
    only(fits.filter(keepsHalfTheNames))
  );
}

/** A message's fields or an enum's values, by number. */
function namesIn({ messages, enums }: Types, type: string): Map<number, string | undefined> {
  const fields = messages.get(type)?.fields;
  return fields
    ? new Map([...fields].map(([number, { name }]) => [number, name]))
    : new Map([...known(enums, type).values].map(([number, [name]]) => [number, name]));
}

export function only<T>(items: T[]): T | undefined {
  return items.length === 1 ? items[0] : undefined;
}
