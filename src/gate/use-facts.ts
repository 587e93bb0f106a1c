// The `use` lines of the gate's data.
import { allEntries, type Contract, type OwnedEntry } from "../model/contract.js";
import { commandsIn, entryKey } from "../model/entries.js";
import { type Root, rootUses, sentTypes } from "../model/reach.js";
import { spell } from "../model/spelling.js";
import { fieldOf, valueName } from "../model/types.js";
import type { Bound } from "../model/use-kinds/bound.js";
import type { Glob } from "../model/use-kinds/kind.js";
import { isFieldUse, type Use, useKey } from "../model/uses.js";
import { groupBy, known, sortedBy, uniqueBy } from "../support/collections.js";
import { fact } from "./lines.js";

export function useFacts(contract: Contract, roots: Root[]): string[] {
  const ofRoots = new Set(roots.flatMap(rootUses).map(useKey));
  const isSent = (use: Use): boolean =>
    isFieldUse(use) ? sentTypes(contract).has(use.type) : ofRoots.has(useKey(use));
  const canCount = ({ entry: { use, when = [] } }: OwnedEntry): boolean =>
    isSent(use) && when.every((condition) => condition.not || isSent(condition.use));

  const entryFact = ({ word, entry }: OwnedEntry): string => {
    const commands = commandsIn(entry.with)
      .filter(isSent)
      .map((command) => fact(useTerms(contract, command)));
    const conditions = (entry.when ?? [])
      .filter(({ use }) => isSent(use))
      .map(({ use, not }) => fact([not ? "unless" : "when", ...useTerms(contract, use)]));
    const list = entry.with ? [fact(["with"], commands)] : [];
    return fact(word ? ["needs", word] : ["harmless"], [...list, ...conditions]);
  };

  const entries = sortedBy(allEntries(contract).filter(canCount), ({ entry }) => entryKey(entry));
  const byUse = groupBy(entries, ({ entry }) => useKey(entry.use));
  const uses = uniqueBy(
    entries.map(({ entry }) => entry.use),
    useKey,
  );
  return sortedBy(uses, useKey).map((use) =>
    fact(["use", ...useTerms(contract, use)], known(byUse, useKey(use)).map(entryFact)),
  );
}

const BOUNDS: Record<Bound["operator"], string> = {
  "=": "is",
  "!=": "not",
  "<": "below",
  "<=": "at-most",
  ">": "above",
  ">=": "at-least",
};

function globTerms(keyword: string, glob: Glob | undefined): string[] {
  return glob ? [keyword, ...glob.map((part) => `'${part}'`)] : [];
}

export function useTerms(contract: Contract, use: Use): string[] {
  if (!isFieldUse(use)) return [use.kind, spell(contract, use)];
  const field = fieldOf(contract, use);
  const start = [use.kind, `${use.type}.${field.name}`];
  switch (use.kind) {
    case "field":
      return start;
    case "value":
      return [...start, valueName(contract, field, use.value)];
    case "string":
    case "key":
      return [...start, use.prefix ? "starts" : "is", `'${use.text}'`];
    case "text":
      return [
        ...start,
        ...globTerms("key", use.key),
        ...globTerms(use.not ? "unlike" : "like", use.glob),
      ];
    case "number":
    case "count":
      return [...start, BOUNDS[use.operator], use.bound];
    case "bit":
      return [...start, String(use.bit)];
    case "held":
      return [...start, use.message];
  }
}
