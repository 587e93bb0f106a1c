// A `FieldMask`'s path stands for the fields that it names. `spec.limits.cpu` has three *steps*, and
// each needs the words that cover its field as a whole. `labels.foo` also needs those of the key
// `labels["foo"]`. A path has no value, so it has no other use.

import { derived, groupBy, known, sortedBy, uniqueBy } from "../base/collections.js";
import { allEntries, type Contract, entriesByUse, type OwnedEntry } from "./contract.js";
import { sentTypes } from "./reach.js";
import { childOf, type Field, type MessageType, type Types } from "./types.js";
import type { Glob } from "./use-kinds/kind.js";
import { globOf, matchesGlob } from "./use-kinds/pattern.js";
import { type FieldUse, isFieldUse, type Use, useKey } from "./uses.js";
import { isWellKnown } from "./well-known.js";

/** What a mask in this message is about, where the registry does not say. */
export function onlyMessageIn({ fields }: MessageType): string | undefined {
  const [only, another] = [...fields.values()]
    .flatMap((field) => childOf(field) ?? [])
    .filter((type) => !isWellKnown(type));
  return another === undefined ? only : undefined;
}

/** The messages whose fields a path from one of these can name. */
function nameable(types: Types, from: string[]): Set<string> {
  const found = new Set(from);
  for (const type of found)
    for (const field of known(types.messages, type).fields.values()) {
      const child = childOf(field);
      if (child !== undefined) found.add(child);
    }
  return found;
}

const maskedTypes = derived((contract: Contract) =>
  nameable(
    contract,
    [...sentTypes(contract)].flatMap((type) =>
      [...known(contract.messages, type).fields.values()].flatMap(({ masks }) => masks ?? []),
    ),
  ),
);

/**
 * The entries that judge a step. A path does not show what else its own messages set, so a list or
 * a condition about one of those is taken to hold. Any other is read around the mask.
 */
export function stepEntries(contract: Contract, use: FieldUse): OwnedEntry[] {
  if (!sentTypes(contract).has(use.type)) return [];
  const masked = maskedTypes(contract);
  return (entriesByUse(contract).get(useKey(use)) ?? []).map(({ word, entry }) => {
    const isUnseen = entry.with && "type" in entry.with && masked.has(entry.with.type);
    const when = entry.when?.filter((each) => !isFieldUse(each.use) || !masked.has(each.use.type));
    return { word, entry: { use, with: isUnseen ? undefined : entry.with, when } };
  });
}

/** A use that asks only for a key. A path has it if what follows the field matches a spelling. */
export interface KeyStep {
  use: FieldUse;
  bare: Glob[];
  quoted: Glob;
}

/**
 * AIP-161 writes a key bare or in backticks, and the path may go on after it. Some servers take
 * dots in a bare key too, so `labels.a.b` has both the key "a" and the key "a.b".
 */
function spellingsOf(key: Glob): Omit<KeyStep, "use"> {
  const between = (open: string, close: string): Glob =>
    key.map((part, at) => (at === 0 ? open : "") + part + (at === key.length - 1 ? close : ""));
  if (key.length > 1 && key.at(-1) === "") return { bare: [key], quoted: between("`", "") };
  return { bare: [key, [...between("", "."), ""]], quoted: [...between("`", "`"), ""] };
}

/** AIP-161 has no escapes, and servers have made up both of these. Such a key may be any key. */
export const ESCAPED_KEYS: Glob[] = [
  ["`", "\\", ""],
  ["`", "``", ""],
];

/** The key that a use asks for, if it asks for nothing else. */
function keyOf(use: Use): Glob | undefined {
  if (use.kind === "key") return globOf(use);
  return use.kind === "text" && !use.glob ? use.key : undefined;
}

/** Whether a path can have this use, where its message is one that a mask can name. */
export function isStep(use: Use): boolean {
  return use.kind === "field" || keyOf(use) !== undefined;
}

export function isMasked(contract: Contract, type: string): boolean {
  return maskedTypes(contract).has(type);
}

const keyStepsByField = derived((contract: Contract) => {
  const steps = allEntries(contract).flatMap(({ entry: { use } }): KeyStep | [] => {
    const key = keyOf(use);
    return key && isFieldUse(use) ? { use, ...spellingsOf(key) } : [];
  });
  const id = ({ use }: KeyStep): string => useKey(use);
  return groupBy(sortedBy(uniqueBy(steps, id), id), ({ use }) => `${use.type} ${use.field}`);
});

export function keySteps(contract: Contract, type: string, field: Field): KeyStep[] {
  return keyStepsByField(contract).get(`${type} ${field.number}`) ?? [];
}

/** The messages from which a path can come to a step that may be refused. */
export const followedTypes = derived((contract: Contract) => {
  const followed = new Set<string>();
  const mayRefuse = (use: FieldUse): boolean =>
    stepEntries(contract, use).some(({ word, entry }) => word !== undefined || entry.with);
  const matters = (type: string, field: Field): boolean =>
    followed.has(childOf(field) ?? "") ||
    mayRefuse({ kind: "field", type, field: field.number }) ||
    keySteps(contract, type, field).some(({ use }) => mayRefuse(use));
  for (let count = -1; count < followed.size; ) {
    count = followed.size;
    for (const type of [...maskedTypes(contract)].reverse()) {
      const fields = [...known(contract.messages, type).fields.values()];
      if (fields.some((field) => matters(type, field))) followed.add(type);
    }
  }
  return followed;
});

/** Whether this is a mask whose paths may need a word, so that a gate has to read them. */
export function isFollowed(contract: Contract, { masks }: Field): boolean {
  return masks !== undefined && followedTypes(contract).has(masks);
}

/** Drops the first step. One that opens with a backtick runs to a backtick before a dot. */
function afterStep(path: string): string {
  return path.replace(/^`.*?(?:`\.|$)|^[^.]*\.?/s, "");
}

/**
 * The fields and keys that a path names, up to the first name that is no field. A key follows the
 * name of a map or a `Struct`, and a `*` may follow a list's: `disks.sda.size`, `mounts.*.dest`.
 */
export function stepsInPath(contract: Contract, from: string, path: string): FieldUse[] {
  const steps: FieldUse[] = [];
  let rest = path;
  const isNext = (name: string): boolean => rest === name || rest.startsWith(`${name}.`);
  const isRest = (glob: Glob): boolean => matchesGlob(glob, rest);
  for (let type: string | undefined = from; type !== undefined; ) {
    const fields: Field[] = [...known(contract.messages, type).fields.values()];
    const field = fields.find(({ name }) => isNext(name));
    if (!field) break;
    steps.push({ kind: "field", type, field: field.number });
    rest = afterStep(rest);
    if (field.label === "repeated" && isNext("*")) rest = afterStep(rest);
    for (const { use, bare, quoted } of keySteps(contract, type, field))
      if ([...bare, quoted, ...ESCAPED_KEYS].some(isRest)) steps.push(use);
    if (field.label === "map") rest = afterStep(rest);
    type = childOf(field);
  }
  return steps;
}
