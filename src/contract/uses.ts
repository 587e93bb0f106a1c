// A use is one thing that a message does on the wire. Fields and enum values are held by number.
import { bitsIn, type Field, knownBits, settingValues, type Types } from "./types.js";
import { EVERY_KIND, type FieldUse, kindOf } from "./use-kinds/index.js";
import type { Setting } from "./use-kinds/kind.js";

export type { FieldUse, Setting };

/** The message is a request of this service, or of this method. */
export type MethodUse =
  { kind: "service"; service: string } | { kind: "method"; service: string; method: string };

/** A `root` use is that of being sent on its own. */
export type Use = FieldUse | MethodUse | { kind: "root"; type: string };

export function isFieldUse(use: Use): use is FieldUse {
  return "field" in use;
}

/** A use of some strings or keys, of which there are always others. */
export function isPatternUse(
  use: Use,
): use is Extract<FieldUse, { kind: "string" | "key" | "text" }> {
  return use.kind === "string" || use.kind === "key" || use.kind === "text";
}

/** The message or service that the use belongs to. */
export function ownerOf(use: Use): string {
  return "type" in use ? use.type : use.service;
}

/** Tells apart the uses of one message or service. A rename does not change it. */
export function localKey(use: Use): string {
  if (isFieldUse(use)) return `${use.field}${kindOf(use).key(use)}`;
  return use.kind === "method" ? `/${use.method}` : use.kind;
}

export function useKey(use: Use): string {
  return `${ownerOf(use)} ${localKey(use)}`;
}

/** The field, method or root that a use belongs to. */
export function wholeOf(use: Use): Use {
  return isFieldUse(use) ? { kind: "field", type: use.type, field: use.field } : use;
}

/** `pkg.Service` is every method, and `pkg.Service/Name` is one. */
export function methodUse(path: string): MethodUse {
  const [service = "", method] = path.split("/");
  return method === undefined ? { kind: "service", service } : { kind: "method", service, method };
}

export function methodPath(use: MethodUse): string {
  return use.kind === "method" ? `${use.service}/${use.method}` : use.service;
}

/** Whether a message of these types can have the use. */
export function isPossible(types: Types, use: FieldUse): boolean {
  const field = types.messages.get(use.type)?.fields.get(use.field);
  return field !== undefined && kindOf(use).isPossible(use, { types, field });
}

/** The setting that has this use and as few others as possible, where its kind has one. */
export function leastSetting(use: FieldUse): Setting | undefined {
  const least = kindOf(use).indexed?.least(use);
  return least && { field: use.field, ...least };
}

export function isIndexed(use: FieldUse): boolean {
  return kindOf(use).indexed !== undefined;
}

export function matches(use: FieldUse, setting: Setting): boolean {
  return use.field === setting.field && kindOf(use).matches(use, setting);
}

const INDEXED_KINDS = EVERY_KIND.flatMap(([kind, { indexed }]) =>
  indexed ? [{ kind, candidates: indexed.candidates }] : [],
);

/** The uses that a message of this type has through this setting: each indexed one, and of `others`. */
export function usesOf(type: string, setting: Setting, others: FieldUse[]): FieldUse[] {
  const indexed: FieldUse[] = [];
  for (const { kind, candidates } of INDEXED_KINDS)
    for (const detail of candidates(setting))
      indexed.push({ kind, type, field: setting.field, ...detail } as FieldUse);
  return indexed.concat(others.filter((use) => matches(use, setting)));
}

/** A use for each enum value, declared bit or listed type that can set the field. */
export function listedUses(types: Types, type: string, field: Field): FieldUse[] {
  const at = { type, field: field.number };
  if (field.kind === "enum")
    return settingValues(types, field).map((value) => ({ kind: "value", ...at, value }));
  if (field.bits)
    return bitsIn(knownBits(types, field)).map((bit) => ({ kind: "bit", ...at, bit }));
  return field.holds?.map((message) => ({ kind: "held", ...at, message })) ?? [];
}
