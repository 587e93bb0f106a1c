// The pass over the fields and enum values of the paired types.
// In: the comparison. Out: changes of number and of shape, the new members, and the sites whose
// entries only followed a name to another number.

import { ensure, known, sameItems } from "../../../base/collections.js";
import { commandsIn } from "../../../contract/entries.js";
import {
  type EnumType,
  inRanges,
  type MessageType,
  settingValues,
} from "../../../contract/types.js";
import { type FieldUse, isFieldUse, type Use } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import type { Comparison } from "../comparison.js";
import { diffDeclared } from "../declared.js";
import { diffNumbers, type NumberDiff, type Numbering } from "../numbers.js";
import { sameType, type TypePair } from "../pairs.js";
import { reachesOldAgents } from "../reaches.js";
import { reshapedField } from "../reshaped.js";
import { changedAspects, pairOneofs } from "../shapes.js";
import type { Site } from "../sites.js";
import { diffMasks } from "./masks.js";

/** A new field or enum value of a type that the released contract reached. */
export interface NewMember {
  pair: TypePair;
  use: FieldUse;
}

export function diffWire(comparison: Comparison): {
  changes: Change[];
  members: NewMember[];
  renumbered: Set<Site>;
} {
  const { changes, named: masked } = diffMasks(comparison);
  const members: NewMember[] = [];
  const enumDiffs = new Map<string, NumberDiff>();
  const renumbered = new Map<string, Set<number>>();

  for (const pair of comparison.pairs) {
    // A request that became external, or ceased to be, is one change of its method.
    if (pair.before.external || pair.after.external || isUntouched(comparison, pair)) continue;
    const type = pair.after.name;
    const useOf = (field: number): FieldUse => ({ kind: "field", type, field });
    const {
      moved,
      added,
      changes: found,
    } = diffNumbers(numbering(pair.before), numbering(pair.after), useOf);
    const isMasked = masked.has(pair);
    changes.push(...found.filter(({ kind }) => !isMasked || kind !== "renamed"));
    members.push(...added.map((field) => ({ pair, use: useOf(field) })));
    const oneofs = pairOneofs(pair);
    for (const [field, was] of pair.before.fields) {
      const is = pair.after.fields.get(field);
      if (moved.has(field)) continue;
      if (!is) {
        const isNeeded = was.label === "required" && reachesOldAgents(comparison, pair);
        // If the number is not reserved, `diffNumbers` has already reported it.
        if (pair.sent && (isNeeded || inRanges(pair.after.reserved, field)))
          changes.push({ kind: "field-dropped", type, name: was.name, isNeeded });
        continue;
      }
      const aspects = changedAspects(comparison, was, is, oneofs);
      if (isMasked && was.name !== is.name)
        aspects.push({ of: "name in a FieldMask's paths", from: was.name, to: is.name });
      if (aspects.length > 0)
        changes.push(...reshapedField(comparison, pair, useOf(field), aspects));
      if (sameType(comparison, was, is)) {
        const declared = diffDeclared(comparison, pair, was, is);
        changes.push(...declared.changes);
        if (pair.sent) members.push(...declared.added.map((use) => ({ pair, use })));
      }
      if (is.kind !== "enum" || !sameType(comparison, was, is)) continue;
      const values = ensure(enumDiffs, `${was.type} ${is.type}`, () => {
        const diff = diffNumbers(
          known(comparison.before.enums, was.type),
          known(comparison.after.enums, is.type),
          () => undefined,
        );
        changes.push(...diff.changes);
        return diff;
      });
      if (values.moved.size > 0) moved.add(field);
      const setting =
        values.added.length > 0 && pair.sent
          ? new Set(settingValues(comparison.after, is))
          : undefined;
      for (const value of values.added.filter((each) => setting?.has(each))) {
        members.push({ pair, use: { kind: "value", type, field, value } });
      }
    }
    if (moved.size > 0) renumbered.set(type, moved);
  }
  return { changes, members, renumbered: new Set(sitesFollowing(comparison, renumbered)) };
}

/**
 * Whether nothing in the pair changed. That is true of nearly every pair, and quicker to test than
 * each aspect.
 */
function isUntouched(comparison: Comparison, { before, after }: TypePair): boolean {
  if (before.fields.size !== after.fields.size || !sameRanges(before, after)) return false;
  for (const was of before.fields.values()) {
    const is = after.fields.get(was.number);
    const isSame =
      is !== undefined &&
      was.name === is.name &&
      was.label === is.label &&
      was.oneof === is.oneof &&
      was.default === is.default &&
      (was.embedded ?? is.embedded ?? was.holds ?? is.holds ?? was.bits ?? is.bits) === undefined &&
      sameType(comparison, was, is) &&
      (was.kind !== "enum" ||
        isSameEnum(
          known(comparison.before.enums, was.type),
          known(comparison.after.enums, is.type),
        ));
    if (!isSame) return false;
  }
  return true;
}

function isSameEnum(was: EnumType, is: EnumType): boolean {
  if (was.values.size !== is.values.size || !sameRanges(was, is)) return false;
  for (const [number, names] of was.values)
    if (!sameItems(names, is.values.get(number))) return false;
  return true;
}

function sameRanges(was: EnumType | MessageType, is: EnumType | MessageType): boolean {
  return (
    was === is ||
    (was.reserved.length === is.reserved.length &&
      was.reserved.every((range, index) => sameItems(range, is.reserved[index])))
  );
}

function numbering({ name, fields, reserved }: MessageType): Numbering {
  return {
    name,
    reserved,
    values: new Map([...fields].map(([number, field]) => [number, [field.name]])),
  };
}

/**
 * The sites that differ only because a field was renumbered. If `force` moves from 3 to 4, its word
 * seems to lose 3 and gain 4. The renumbering is reported, so these are not.
 */
function sitesFollowing({ sites }: Comparison, renumbered: Map<string, Set<number>>): Site[] {
  const hasMoved = (use: Use): boolean =>
    isFieldUse(use) && renumbered.get(use.type)?.has(use.field) === true;
  return (renumbered.size > 0 ? sites.all : []).filter(
    (site) =>
      hasMoved(site.use) || site.after.some(({ entry }) => commandsIn(entry.with).some(hasMoved)),
  );
}
