// Resolves the items of `when`.

import type { Contract } from "../../contract/contract.js";
import type { Condition } from "../../contract/entries.js";
import { rootsOf, rootUses, surrounding } from "../../contract/reach.js";
import { shortName, spellShort } from "../../contract/spelling.js";
import { NameError } from "../../contract/use-kinds/kind.js";
import { hasInnerStar } from "../../contract/use-kinds/pattern.js";
import { isFieldUse, ownerOf, type Use, useKey } from "../../contract/uses.js";
import type { ContractScope } from "./spelling.js";
import { memberOf, resolveUse } from "./spelling.js";

/** These forms are new, so a star that looks like a glob's is refused outright. */
export function resolveStrictly(scope: ContractScope, spelling: string): Use {
  if (!hasInnerStar(spelling)) return resolveUse(scope, spelling);
  throw new NameError(
    `In ${spelling}, only a final * is special. For a glob, write ~ in place of =. For a plain star, write \\u002a.`,
  );
}

export function resolveCondition(scope: ContractScope, subject: Use, written: string): Condition {
  const { types } = scope;
  const [, not, spelling = ""] = /^\s*(not\s+)?(.*)$/s.exec(written) ?? [];
  // As in a `with` list, a bare name is a field of the use's own message.
  const bare = /^(count\s*\(\s*)?(\w+)(?![\w.]|\s*\()/.exec(spelling);
  const isOwn = bare && isFieldUse(subject) && memberOf(types, subject.type, bare[2] ?? "");
  const start = bare?.[1]?.length ?? 0;
  const use = resolveStrictly(
    scope,
    isOwn ? `${spelling.slice(0, start)}.${ownerOf(subject)}.${spelling.slice(start)}` : spelling,
  );
  if (!isAround(types, use, subject)) {
    throw new NameError(
      `${spellShort(types, use)} cannot be a condition of ${spellShort(types, subject)}, as ${shortName(types, ownerOf(use))} is not at or around it.`,
    );
  }
  return not ? { use, not: true } : { use };
}

function isAround(contract: Contract, condition: Use, subject: Use): boolean {
  const around = isFieldUse(subject) ? surrounding(contract, subject.type) : undefined;
  const isOf = (uses: Use[], use: Use): boolean =>
    uses.some((each) => useKey(each) === useKey(use));
  const roots = rootsOf(contract).filter(
    (root) => around?.has(root.type) ?? isOf(rootUses(root), subject),
  );
  if (!isFieldUse(condition)) return roots.some((root) => isOf(rootUses(root), condition));
  return around?.has(condition.type) ?? roots.some(({ type }) => type === condition.type);
}
