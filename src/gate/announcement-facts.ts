// The `announcements` line of the gate's data: the little of what is received that `wordsOf` reads.
import { type Contract, liveWords } from "../model/contract.js";
import { reachable, rootName, rootsOf, surrounding } from "../model/reach.js";
import { childrenOf, type Field } from "../model/types.js";
import { useKey } from "../model/uses.js";
import { isExternal } from "../model/well-known.js";
import { groupBy, known, sortedBy, uniqueBy } from "../support/collections.js";
import { fact } from "./lines.js";
import { typeFacts } from "./type-facts.js";
import { useTerms } from "./use-facts.js";

export function announcementFacts(contract: Contract): string[] {
  const words = liveWords(contract).flatMap(({ name, announced }) =>
    announced ? [{ name, use: announced }] : [],
  );
  if (words.length === 0) return [];
  const around = new Set(words.flatMap(({ use }) => [...surrounding(contract, use.type)]));
  const roots = sortedBy(
    rootsOf(contract).filter(({ sent, type }) => !sent && around.has(type)),
    rootName,
  );
  const rootTypes = [...new Set(roots.map(({ type }) => type))].sort();

  const stated = new Map<string, Field[]>();
  for (const name of reachable(contract, rootTypes)) {
    if (!around.has(name)) continue;
    const all = [...known(contract.messages, name).fields.values()];
    const read = all.filter(
      (field) =>
        childrenOf(field).some((child) => around.has(child)) ||
        words.some(({ use }) => use.type === name && use.field === field.number),
    );
    const fields = all
      .filter((field) => read.some((each) => isSameChoice(each, field)))
      .map(({ bits: _, holds = [], ...field }) => {
        const leading = holds.filter((type) => around.has(type));
        return leading.length > 0 ? { ...field, holds: leading } : field;
      });
    stated.set(name, fields);
  }
  const children = [...stated.values()]
    .flat()
    .flatMap((field) => (isExternal(contract, field.type) ? [] : childrenOf(field)));

  const byUse = groupBy(words, ({ use }) => useKey(use));
  const uses = uniqueBy(
    words.map(({ use }) => use),
    useKey,
  );
  const lines = [
    ...sortedBy(uses, useKey).map((use) =>
      fact(
        ["use", ...useTerms(contract, use)],
        known(byUse, useKey(use)).map(({ name }) => fact(["announces", name])),
      ),
    ),
    ...rootTypes.map((type) => fact(["receives", type])),
    ...roots.flatMap(({ type, method }) =>
      method ? [fact(["returns", method.replace("/", "."), type])] : [],
    ),
    ...typeFacts(contract, new Set([...stated.keys(), ...children]), (name) => stated.get(name)),
  ];
  return [fact(["announcements"], lines)];
}

function isSameChoice(a: Field, b: Field): boolean {
  return a === b || (a.oneof !== undefined && a.oneof === b.oneof);
}
