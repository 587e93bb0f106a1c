// States a contract as the gate's data: the registry's entries, and the types that are sent.
// What the entries mean is the runtime's business. No line depends on a count or a position, so
// that an addition to the contract only adds lines.

import { allEntries, type Contract, liveWords, unwrapped } from "../model/contract.js";
import { commandsIn, entryKey } from "../model/entries.js";
import { type Root, rootName, rootsOf, rootUses, sentTypes } from "../model/reach.js";
import { shortName, spell } from "../model/spelling.js";
import { childOf, type Field, fieldOf, type Label, valueName } from "../model/types.js";
import { isFieldUse, ownerOf, type Use, useKey } from "../model/uses.js";
import { isExternal, isLeaf } from "../model/well-known.js";
import { ensure, groupBy, known, sortedBy, uniqueBy } from "../support/collections.js";
import { InputError } from "../support/problems.js";
import { escaped, fact } from "./lines.js";

export function gateData(contract: Contract): string {
  const roots = sortedBy(
    rootsOf(contract).filter((root) => root.sent),
    rootName,
  );
  const messages = [...sentTypes(contract)].sort();
  const enums = new Set<string>();
  const messageFacts = messages.map((name) => messageFact(contract, name, enums));
  return [
    ...liveWords(contract).map(({ name, since = "" }) =>
      fact(["word", name], unwrapped(since) ? [fact(["since", unwrapped(since)])] : []),
    ),
    ...useFacts(contract, roots),
    ...roots.map(({ type, method }) =>
      fact(method ? ["calls", method.replace("/", "."), type] : ["sends", type]),
    ),
    ...ambiguousEndings(contract, roots).map((ending) => fact(["ambiguous", ending])),
    ...messageFacts,
    ...[...enums].sort().map((name) => enumFact(contract, name)),
  ].join("\n");
}

function useFacts(contract: Contract, roots: Root[]): string[] {
  const ofRoots = new Set(roots.flatMap(rootUses).map(useKey));
  const isSent = (use: Use): boolean =>
    isFieldUse(use) ? sentTypes(contract).has(use.type) : ofRoots.has(useKey(use));
  const entries = sortedBy(
    allEntries(contract).filter(({ entry }) => isSent(entry.use)),
    ({ entry }) => entryKey(entry),
  );
  const byUse = groupBy(entries, ({ entry }) => useKey(entry.use));
  const uses = uniqueBy(
    entries.map(({ entry }) => entry.use),
    useKey,
  );
  return sortedBy(uses, useKey).map((use) => {
    const lines = known(byUse, useKey(use)).map(({ word, entry }) => {
      const commands = commandsIn(entry.with)
        .filter(isSent)
        .map((command) => fact(useTerms(contract, command)));
      return fact(word ? ["needs", word] : ["harmless"], entry.with && [fact(["with"], commands)]);
    });
    return fact(["use", ...useTerms(contract, use)], lines);
  });
}

function useTerms(contract: Contract, use: Use): string[] {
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
    default:
      throw new InputError(`The gate cannot match ${spell(contract, use)}.`);
  }
}

/** The endings that are too short to name a root or a service in a refusal. */
function ambiguousEndings(contract: Contract, roots: Root[]): string[] {
  const endings = [...new Set(roots.flatMap(rootUses).map(ownerOf))].flatMap((name) => {
    const parts = shortName(contract, name).split(".");
    return parts.slice(1).map((_, index) => parts.slice(index + 1).join("."));
  });
  return [...new Set(endings)].sort();
}

const KEYS: Record<Label, string> = {
  implicit: "field",
  explicit: "optional",
  required: "optional",
  repeated: "repeated",
  map: "map",
};

/** Adds the enums that its fields have to `enums`. */
function messageFact(contract: Contract, name: string, enums: Set<string>): string {
  const fields = [...known(contract.messages, name).fields.values()];
  const oneofs = new Map<string, string[]>();
  // Fields and values are most of the data, so their lines are written without `fact`.
  let text = `${isLeaf(contract, name) ? "leaf" : "message"} ${escaped(name)}`;
  for (const field of fields.sort((a, b) => a.number - b.number)) {
    const key = field.key ? `${escaped(field.key)} ` : "";
    const terms = `${field.number} ${escaped(field.name)} ${key}${typeTerms(contract, field)}`;
    if (field.oneof) ensure(oneofs, field.oneof, () => []).push(`\n    arm ${terms}`);
    else text += `\n  ${KEYS[field.label]} ${terms}`;
    if (field.kind === "enum") enums.add(field.type);
  }
  for (const oneof of [...oneofs.keys()].sort())
    text += `\n  oneof ${escaped(oneof)}${known(oneofs, oneof).join("")}`;
  return text;
}

function typeTerms(contract: Contract, field: Field): string {
  if (isExternal(contract, field.type)) return "external";
  const child = childOf(field);
  if (child !== undefined) return `${field.group ? "group" : "message"} ${escaped(child)}`;
  return field.kind === "enum" ? `enum ${escaped(field.type)}` : field.type;
}

function enumFact(contract: Contract, name: string): string {
  const { values } = known(contract.enums, name);
  const lines = [...values.keys()]
    .sort((a, b) => a - b)
    .map((number) => `\n  value ${number} ${escaped(values.get(number)?.[0] ?? String(number))}`);
  return `enum ${escaped(name)}${lines.join("")}`;
}
