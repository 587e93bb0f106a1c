// A `FieldMask`'s path stands for the fields that it names. `spec.limits.cpu` has three *steps*, and
// each needs the words that cover its field as a whole. A path has no value, so it has no other use.

import { derived, known } from "../base/collections.js";
import { type Contract, entriesByUse, type OwnedEntry } from "./contract.js";
import { sentTypes } from "./reach.js";
import { childOf, type Field, type MessageType, type Types } from "./types.js";
import { type FieldUse, isFieldUse, useKey } from "./uses.js";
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

/** The messages from which a path can come to a step that may be refused. */
export const followedTypes = derived((contract: Contract) => {
  const followed = new Set<string>();
  const matters = (type: string, field: Field): boolean =>
    followed.has(childOf(field) ?? "") ||
    stepEntries(contract, { kind: "field", type, field: field.number }).some(
      ({ word, entry }) => word !== undefined || entry.with,
    );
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

/**
 * The fields that a path names, up to the first name that is none. A key follows a map's name, and
 * a `*` may follow a list's: `disks.sda.size`, `mounts.*.dest`.
 */
export function stepsOf(types: Types, from: string, path: string): FieldUse[] {
  const steps: FieldUse[] = [];
  const names = path.split(".").reverse();
  for (let type: string | undefined = from; type !== undefined; ) {
    const name = names.pop();
    const fields: Field[] = [...known(types.messages, type).fields.values()];
    const field = fields.find((each) => each.name === name);
    if (!field) break;
    steps.push({ kind: "field", type, field: field.number });
    if (field.label === "map" || (field.label === "repeated" && names.at(-1) === "*")) names.pop();
    type = childOf(field);
  }
  return steps;
}
