// What the registry declares of a field: the bits of a number, and the types in an `Any`.
// In: a released field whose type is as it was. Out: changes to those, and the new bits and types.

import { known } from "../../base/collections.js";
import { bitsEnum, type Field, knownBits } from "../../contract/types.js";
import { type FieldUse, isPossible, listedUses } from "../../contract/uses.js";
import type { Change } from "./changes.js";
import type { Comparison } from "./comparison.js";
import { diffNumbers } from "./numbers.js";
import type { TypePair } from "./pairs.js";
import { redeclared } from "./reshaped.js";
import type { Aspect } from "./shapes.js";

export function diffDeclared(
  comparison: Comparison,
  pair: TypePair,
  was: Field,
  is: Field,
): { changes: Change[]; added: FieldUse[] } {
  const { before, after } = comparison;
  if (!(was.bits ?? is.bits ?? was.holds ?? is.holds)) return { changes: [], added: [] };
  const use: FieldUse = { kind: "field", type: pair.after.name, field: is.number };
  const listed = listedUses(after, pair.after.name, is);
  const added = listed.filter((each) => !isPossible(before, { ...each, type: pair.before.name }));

  if (was.bits !== undefined && is.bits !== undefined) {
    const { changes } = diffNumbers(
      known(before.enums, was.bits),
      known(after.enums, is.bits),
      () => undefined,
    );
    return { changes, added };
  }
  if (was.bits ?? is.bits) {
    const aspect: Aspect = { of: "bits", from: was.bits ?? "none", to: is.bits ?? "none" };
    // Where the release has the enum for another reason, it shows which values are new.
    const old = bitsEnum(before, is) ? knownBits(before, is) : -1n;
    return {
      changes: redeclared(comparison, pair, use, aspect, {
        isOnlyDescribed: is.bits !== undefined,
      }),
      added: listed.filter(
        (each) => each.kind === "bit" && ((old >> BigInt(each.bit)) & 1n) === 0n,
      ),
    };
  }
  const hidden = was.holds?.filter((name) => !is.holds?.includes(name)) ?? [];
  if (was.holds && hidden.length === 0) return { changes: [], added };
  const aspect: Aspect = {
    of: "listed types",
    from: was.holds?.join(", ") ?? "any",
    to: is.holds?.join(", ") ?? "any",
  };
  const shown = was.holds ? [] : is.holds;
  return {
    changes: redeclared(comparison, pair, use, aspect, {
      isOnlyDescribed: is.holds !== undefined,
      hidden,
      shown,
    }),
    added,
  };
}
