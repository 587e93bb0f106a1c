// An entry of `covers` or `harmless` is a use and, optionally, the commands that it is limited to.
// What a list means for a message is in semantics/lists.ts.
import { isFieldUse, methodPath, methodUse, type Use, useKey } from "./uses.js";

/** One item of a `with` list: an arm of a `oneof`, a value of an enum field, a method, a service or a root. */
export type Command = Extract<Use, { kind: "field" | "value" | "method" | "service" | "root" }>;

/** A `with` list, as the lock holds it. Its commands are alternatives of one `Decision`. */
export type WithList =
  | { kind: "arms"; type: string; arms: number[] }
  | { kind: "values"; type: string; field: number; values: number[] }
  | { kind: "methods"; methods: string[]; roots?: string[] }
  | { kind: "none" };

/** Something of which a message picks at most one alternative. The manual calls it a choice. */
export type Decision =
  | { kind: "oneof"; type: string; oneof: string }
  | { kind: "enum"; type: string; field: number }
  /** Which method is called, or which root is sent. */
  | { kind: "method" };

/** The message has this use or, with `not`, lacks it. */
export interface Condition {
  use: Use;
  not?: true;
}

export interface Entry {
  use: Use;
  /** Absent where the use is not limited to certain commands. */
  with?: WithList;
  /** Where any of these is false, the entry is as if it were not there. They are sorted. */
  when?: Condition[];
  /** A string in the use was written with a star that is only a star. The lock leaves it out. */
  innerStar?: true;
  /** The author wrote `with: any`. It decides nothing, so the lock leaves it out. */
  deliberate?: true;
}

export function commandsIn(list: WithList | undefined): Command[] {
  switch (list?.kind) {
    case "arms":
      return list.arms.map((field) => ({ kind: "field", type: list.type, field }));
    case "values":
      return list.values.map((value) => ({
        kind: "value",
        type: list.type,
        field: list.field,
        value,
      }));
    case "methods":
      return [
        ...list.methods.map(methodUse),
        ...(list.roots ?? []).map((type): Command => ({ kind: "root", type })),
      ];
    default:
      return [];
  }
}

/** The sorted list of these commands, which are alternatives of one decision. */
export function listOf(commands: Command[]): WithList {
  const [first] = commands;
  if (!first) return { kind: "none" };
  if (!isFieldUse(first)) {
    const paths = commands.flatMap((each) => ("service" in each ? methodPath(each) : []));
    const roots = [
      ...new Set(commands.flatMap((each) => (each.kind === "root" ? each.type : []))),
    ].sort();
    return {
      kind: "methods",
      methods: [...new Set(paths)].sort(),
      ...(roots.length > 0 && { roots }),
    };
  }
  const all = commands.flatMap((each) =>
    each.kind === "value" ? each.value : each.kind === "field" ? each.field : [],
  );
  const numbers = [...new Set(all)].sort((a, b) => a - b);
  return first.kind === "field"
    ? { kind: "arms", type: first.type, arms: numbers }
    : { kind: "values", type: first.type, field: first.field, values: numbers };
}

/** Equal for equal lists. `typeKey` says which messages count as the same. It orders the lock. */
export function listKey(
  list: WithList | undefined,
  typeKey: (type: string) => string = String,
): string {
  switch (list?.kind) {
    case "arms":
      return `${typeKey(list.type)} arms ${list.arms}`;
    case "values":
      return `${typeKey(list.type)} ${list.field}=${list.values}`;
    case "methods":
      return `methods ${list.methods}${list.roots ? ` roots ${list.roots.map(typeKey)}` : ""}`;
    case "none":
      return "none";
    default:
      return "any";
  }
}

export function entryKey(entry: Entry): string {
  const when = entry.when ? ` when ${entry.when.map(conditionKey).join(" and ")}` : "";
  return `${useKey(entry.use)} with ${listKey(entry.with)}${when}`;
}

export function conditionKey({ use, not }: Condition): string {
  return `${not ? "not " : ""}${useKey(use)}`;
}

/** Every use that the entry mentions. */
export function usesIn({ use, with: list, when = [] }: Entry): Use[] {
  return [use, ...commandsIn(list), ...when.map((condition) => condition.use)];
}
