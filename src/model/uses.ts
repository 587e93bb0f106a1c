/** A string value or a map key: exactly `text`, or anything that starts with it. */
export interface Pattern {
  text: string;
  prefix: boolean;
}

export type FieldUse =
  | { kind: "field"; type: string; field: number }
  | { kind: "value"; type: string; field: number; value: number }
  | ({ kind: "string" | "key"; type: string; field: number } & Pattern);

export type RootUse =
  | { kind: "root"; type: string }
  | { kind: "service"; service: string }
  | { kind: "method"; service: string; method: string };

/** One thing that a message does on the wire. Fields and enum values are held by number. */
export type Use = FieldUse | RootUse;

/** A `with` list. In `methods`, `pkg.Service` is every method and `pkg.Service/Name` is one. */
export type Choice =
  | { kind: "arms"; type: string; arms: number[] }
  | { kind: "values"; type: string; field: number; values: number[] }
  | { kind: "methods"; methods: string[] }
  | { kind: "none" };

export interface Entry {
  use: Use;
  /** Absent where the use is not limited to certain commands. */
  with?: Choice;
  /** The author wrote `with: any`. It decides nothing, so the lock leaves it out. */
  deliberate?: true;
}

export function isFieldUse(use: Use): use is FieldUse {
  return "field" in use;
}

export function isPatternUse(use: Use): use is FieldUse & Pattern {
  return use.kind === "string" || use.kind === "key";
}

export function matches(pattern: Pattern, text: string): boolean {
  return pattern.prefix ? text.startsWith(pattern.text) : text === pattern.text;
}

/** The message or service that the use belongs to. */
export function ownerOf(use: Use): string {
  return "type" in use ? use.type : use.service;
}

/** Tells apart the uses of one message or service. A rename does not change it. */
export function localKey(use: Use): string {
  switch (use.kind) {
    case "field":
      return `${use.field}`;
    case "value":
      return `${use.field}=${use.value}`;
    case "string":
    case "key":
      return `${use.field}:${use.kind}${use.prefix ? "*" : "="}${use.text}`;
    case "method":
      return `/${use.method}`;
    default:
      return use.kind;
  }
}

export function useKey(use: Use): string {
  return `${ownerOf(use)} ${localKey(use)}`;
}

/** Splits a list into lists of one. */
export function alternatives(choice: Choice): Choice[] {
  switch (choice.kind) {
    case "arms":
      return choice.arms.map((arm) => ({ ...choice, arms: [arm] }));
    case "values":
      return choice.values.map((value) => ({ ...choice, values: [value] }));
    case "methods":
      return choice.methods.map((method) => ({ ...choice, methods: [method] }));
    case "none":
      return [];
  }
}

/** Joins lists of one choice into one sorted list. */
export function joinChoices(choices: Choice[]): Choice {
  const first = choices.find((choice) => choice.kind !== "none");
  const numbers = (all: number[]): number[] => [...new Set(all)].sort((a, b) => a - b);
  switch (first?.kind) {
    case "arms":
      return { ...first, arms: numbers(choices.flatMap((c) => ("arms" in c ? c.arms : []))) };
    case "values":
      return { ...first, values: numbers(choices.flatMap((c) => ("values" in c ? c.values : []))) };
    case "methods": {
      const methods = choices.flatMap((c) => ("methods" in c ? c.methods : []));
      return { ...first, methods: [...new Set(methods)].sort() };
    }
    default:
      return { kind: "none" };
  }
}

/** Equal for equal lists. `typeKey` says which messages count as the same. */
export function choiceKey(
  choice: Choice | undefined,
  typeKey: (type: string) => string = String,
): string {
  switch (choice?.kind) {
    case "arms":
      return `${typeKey(choice.type)} arms ${choice.arms}`;
    case "values":
      return `${typeKey(choice.type)} ${choice.field}=${choice.values}`;
    case "methods":
      return `methods ${choice.methods}`;
    case "none":
      return "none";
    default:
      return "any";
  }
}

export function entryKey(entry: Entry): string {
  return `${useKey(entry.use)} with ${choiceKey(entry.with)}`;
}

/** Whether a `methods` list takes in `method`, which is written as the list's items are. */
export function listsMethod(methods: string[], method: string): boolean {
  return methods.some((listed) => method === listed || method.startsWith(`${listed}/`));
}

/** The use that an item of a `methods` list stands for. */
export function methodUse(listed: string): RootUse & { service: string } {
  const [service = "", method] = listed.split("/");
  return method === undefined ? { kind: "service", service } : { kind: "method", service, method };
}
