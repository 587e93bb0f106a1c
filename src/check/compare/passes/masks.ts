// The pass over `FieldMask`s, whose paths put the names of fields on the wire.
// In: the comparison. Out: the pairs whose fields a released mask can name, and the masks that are
// now about another message, or none.

import { groupBy } from "../../../base/collections.js";
import { FIELD_MASK } from "../../../contract/types.js";
import type { FieldUse } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import type { Comparison } from "../comparison.js";
import type { TypePair } from "../pairs.js";
import { redeclared } from "../reshaped.js";
import type { Aspect } from "../shapes.js";

export function diffMasks(comparison: Comparison): { changes: Change[]; named: Set<TypePair> } {
  const changes: Change[] = [];
  const named = new Set<TypePair>();
  for (const pair of comparison.pairs)
    for (const was of pair.before.fields.values()) {
      const is = was.type === FIELD_MASK ? pair.after.fields.get(was.number) : undefined;
      if (is?.type !== FIELD_MASK) continue;
      // Where the release does not say what the mask is about, it was about what it is now.
      const targets = (comparison.of.after.get(is.masks ?? "") ?? []).filter(
        ({ before }) => was.masks === undefined || before.name === was.masks,
      );
      for (const target of targets) named.add(target);
      if (was.masks === undefined || targets.length > 0) continue;
      const use: FieldUse = { kind: "field", type: pair.after.name, field: is.number };
      const to = is.masks ?? "none that protocol.embedded names";
      const aspect: Aspect = { of: "masked message", from: was.masks, to };
      const how = { isOnlyDescribed: false, hidden: [was.masks] };
      changes.push(...redeclared(comparison, pair, use, aspect, how));
    }
  if (named.size === 0) return { changes, named };

  const ways = comparison.pairs.flatMap((child) => child.parents.map((way) => ({ ...way, child })));
  const waysFrom = groupBy(ways, ({ pair }) => pair.id);
  for (const pair of named)
    for (const { held, child } of waysFrom.get(pair.id) ?? []) if (!held) named.add(child);
  return { changes, named };
}
