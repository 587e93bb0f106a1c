// A use is one thing that a message does on the wire. Fields and enum values are held by number.
import type { Types } from "./types.js";
import { EVERY_KIND, type FieldUse, kindOf } from "./use-kinds/index.js";
import type { Setting } from "./use-kinds/kind.js";
import type { Pattern } from "./use-kinds/pattern.js";

export type { FieldUse, Setting };

/** The message is a request of this service, or of this method. */
export type MethodUse =
  { kind: "service"; service: string } | { kind: "method"; service: string; method: string };

/** A `root` use is that of being sent on its own. */
export type Use = FieldUse | MethodUse | { kind: "root"; type: string };

export function isFieldUse(use: Use): use is FieldUse {
  return "field" in use;
}

export function isPatternUse(use: Use): use is Extract<FieldUse, Pattern> {
  return use.kind === "string" || use.kind === "key";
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

/** The setting that has this use, and as few others as possible. */
export function leastSetting(use: FieldUse): Setting {
  return { field: use.field, ...kindOf(use).least(use) };
}

/** Every use that a message of this type has through this setting. */
export function usesOf(type: string, setting: Setting): FieldUse[] {
  return EVERY_KIND.flatMap(([kind, { candidates }]) =>
    candidates(setting).map(
      (detail) => ({ kind, type, field: setting.field, ...detail }) as FieldUse,
    ),
  );
}
