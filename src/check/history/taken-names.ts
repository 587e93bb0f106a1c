// In JSON a field or a value goes by its name, so a name stays taken while any release has it.
// The chain cannot see that, because a deletion reserves only the number.
//
//   v1 ── v2 ── HEAD      v1 has `force = 3`, v2 deletes it, and HEAD adds `force = 4`

import { uniqueBy } from "../../base/collections.js";
import { inRanges, jsonName, type MessageType } from "../../contract/types.js";
import type { Change } from "../compare/changes.js";
import { enumPairs } from "../compare/counterparts.js";
import type { Numbering } from "../compare/numbers.js";
import { pairTypes } from "../compare/pairs.js";
import { pairsInJson } from "../compare/passes/json-names.js";
import type { Running, Timeline } from "./timeline.js";

type NameReused = Extract<Change, { kind: "name-reused" }>;

/** `chained` is what the chain found. A name that it saw move is not reported again. */
export function takenNames({ tree, nearest, running }: Timeline, chained: Change[]): Change[] {
  if (!tree.json && !nearest.some(({ contract }) => contract.json)) return [];
  const found = running
    .filter(({ draftOf }) => !draftOf)
    .reverse()
    .flatMap((release) => {
      const pairing = pairTypes(release.contract, tree);
      return [...pairsInJson(pairing)].flatMap((pair) => [
        ...reusedNames(release, spellings(pair.before), spellings(pair.after)).map(
          (change): NameReused => ({
            ...change,
            use: { kind: "field", type: change.type, field: change.number },
          }),
        ),
        ...enumPairs(pairing, pair)
          .filter(({ field }) => pair.after.fields.get(field)?.kind === "enum")
          .flatMap(({ before, after }) => reusedNames(release, before, after)),
      ]);
    });
  const hasMoved = ({ type, number }: NameReused): boolean =>
    chained.some((each) => each.kind === "name-moved" && each.type === type && each.to === number);
  return uniqueBy(found, ({ type, number }) => `${type} ${number}`).filter(
    (change) => !hasMoved(change),
  );
}

/** A parser takes a field under its own name and under its JSON name. */
function spellings({ name, fields, reserved }: MessageType): Numbering {
  const values = new Map(
    [...fields].map(([number, field]) => [number, [field.name, jsonName(field)]]),
  );
  return { name, reserved, values };
}

function reusedNames({ label }: Running, before: Numbering, after: Numbering): NameReused[] {
  const released = new Map(
    [...before.values].flatMap(([number, names]) => names.map((name) => [name, number] as const)),
  );
  // Over many releases, one root may have replaced another, and the two then pair by mistake.
  // A type that was only renamed still reserves the number that it deleted.
  const isSameType = (from: number): boolean =>
    before.name === after.name || inRanges(after.reserved, from);
  return [...after.values].flatMap(([number, names]) =>
    names.flatMap((taken): NameReused[] => {
      const from = released.get(taken) ?? number;
      if (from === number || before.values.get(number)?.includes(taken) || !isSameType(from))
        return [];
      const [name = taken] = names;
      return [{ kind: "name-reused", type: after.name, name, number, taken, from, where: label }];
    }),
  );
}
