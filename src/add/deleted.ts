// Tells what was deleted from the protos from what was renamed, or is misspelt. A name is deleted if
// the lock knows it, today's protos do not, and nothing has its number.
import type { Pairing } from "../check/compare/pairs.js";
import type { Contract } from "../contract/contract.js";
import { commandsIn, type Entry } from "../contract/entries.js";
import { isFieldUse, isPossible, type Use } from "../contract/uses.js";
import { type EntryData, resolveEntry } from "../load/registry/entries.js";
import type { Registry } from "../load/registry/validate.js";

/** The lock's types are `pairing.before`, and today's are `pairing.after`. */
export interface Versions {
  pairing: Pairing;
  /** One direction of the registry. It passes over what cannot be resolved. */
  registry: Registry;
}

export function isDeleted({ before, after, of, roots }: Pairing, use: Use): boolean {
  if (use.kind === "root") return !roots.some((root) => root.before.type === use.type);
  if (use.kind === "service") return !after.services.has(use.service);
  if (!isFieldUse(use)) return !after.services.get(use.service)?.methods.has(use.method);
  return (of.before.get(use.type) ?? []).every(({ after: type }) => {
    const field = type.fields.get(use.field);
    if (!field) return true;
    if (use.kind === "value") return !after.enums.get(field.type)?.values.has(use.value);
    return isPossible(before, use) && !isPossible(after, { ...use, type: type.name });
  });
}

/** The entry without what was deleted: nothing, if no message can have it any more. */
export function whatIsLeft(versions: Versions, entry: EntryData): EntryData | undefined {
  const { pairing, registry } = versions;
  const { use, with: list, when } = entry;
  const namesDeleted = (part: EntryData, usesOf: (entry: Entry) => Use[]): boolean => {
    const resolve = (types: Contract): Entry | undefined =>
      resolveEntry(registry, { types, declared: types }, { use, ...part }, ["harmless"]);
    const was = resolve(pairing.before);
    if (!was || resolve(pairing.after)) return false;
    return usesOf(was).some((each) => isDeleted(pairing, each));
  };
  if (namesDeleted({}, (was) => [was.use])) return undefined;
  const lost = (when ?? []).filter((item) =>
    namesDeleted({ when: [item] }, (was) => (was.when ?? []).map((condition) => condition.use)),
  );
  // No message has what was deleted, so `not` of it always holds, and the others never do.
  if (lost.some((item) => !/^\s*not\s/.test(item ?? ""))) return undefined;
  const conditions = when?.filter((item) => !lost.includes(item));
  return {
    use,
    with: Array.isArray(list)
      ? list.filter((item) => !namesDeleted({ with: [item] }, (was) => commandsIn(was.with)))
      : list,
    when: conditions?.length ? conditions : undefined,
  };
}
