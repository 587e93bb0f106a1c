// A way out of a finding, as data. `check/report/` prints it, and `load/apply-fix.ts` applies it.
import type { RegistryPath } from "./registry-path.js";

/** Stands in a value for words that a person has to write. A registry that has it does not load. */
export const PLACEHOLDER = "…";

export type YamlValue = string | YamlValue[] | { [key: string]: YamlValue };

/** Its path starts at the top of the file, so a reverse word's starts with `reverse`. */
export type RegistryEdit =
  /** Appends items to a list or keys to a mapping, and makes that where it is absent. */
  | { kind: "add"; path: RegistryPath; value: YamlValue[] | Record<string, YamlValue> }
  /** Gives a key or an item this value, and adds the key where it is absent. */
  | { kind: "set"; path: RegistryPath; value: YamlValue }
  | { kind: "remove"; path: RegistryPath }
  /** The path ends in the old name: a key, or a name in a list such as `announces`. */
  | { kind: "rename"; path: RegistryPath; to: string };

/** `type` is the full name of a message or an enum. */
export type ProtoEdit = { type: string } & (
  | { kind: "reserve"; from: number; to: number }
  /** Gives the field or enum value of this name another number. */
  | { kind: "renumber"; name: string; to: number }
);

export type Edit = RegistryEdit | ProtoEdit;

export interface Fix {
  /** One way out. Where there are edits, it says what they do. */
  title: string;
  /** Each applies to what the one before it left. There are none where the way out is only prose. */
  edits: Edit[];
  /** The edits need neither a person's judgement nor their words. */
  safe: boolean;
}

/** The advice and the fixes of a finding whose one way out has no edits. */
export function proseOnly(advice: string): { advice: string; fixes: Fix[] } {
  return { advice, fixes: [{ title: advice, edits: [], safe: false }] };
}

export function spellReserved({ from, to }: { from: number; to: number }): string {
  return `reserved ${from === to ? from : `${from} to ${to}`};`;
}
