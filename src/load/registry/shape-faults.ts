// Says what is wrong with a registry's shape, in the registry's own terms.
import type * as z from "zod/mini";
import { suggestion } from "../../base/phrases.js";
import { registrySchema } from "./schema.js";
import { REGISTRY_FORMAT, WORD_NAME_RULE } from "./values.js";
import { type Path, valueAt } from "./yaml.js";

type Issue = z.core.$ZodIssue;

const SHAPES: Record<string, string> = {
  string: "text",
  array: "a list, such as [a, b]",
  object: "a mapping of keys to values",
  record: "a mapping of names to values",
  boolean: "true or false",
};

export function shapeFaults(data: unknown): { path: Path; message: string }[] {
  return flatten(registrySchema.safeParse(data).error?.issues ?? [], []).flatMap((issue) => {
    const { path } = issue;
    if (issue.code !== "unrecognized_keys")
      return [{ path, message: explain(issue, valueAt(data, path)) }];
    return issue.keys.map((key) => {
      if (key === "steps" && path.at(-2) === "steps")
        return { path: [...path, key], message: 'A step cannot have "steps". Write one list.' };
      const hint = key.includes(" ")
        ? " If it is part of a text, put that text in quotes."
        : suggestion(key, keysAt(path));
      return { path: [...path, key], message: `Unknown key "${key}".${hint}` };
    });
  });
}

/** Replaces a union's issue by those of the branch that the author meant. */
function flatten(issues: Issue[], base: PropertyKey[]): Issue[] {
  return issues.flatMap((issue) => {
    const path = [...base, ...issue.path];
    if (issue.code !== "invalid_union") return [{ ...issue, path }];
    const isMismatch = (inner: Issue): boolean =>
      inner.path.length === 0 && (inner.code === "invalid_type" || inner.code === "invalid_value");
    const meant = issue.errors.find((branch) => !branch.some(isMismatch));
    return meant ? flatten(meant, path) : [{ ...issue, path }];
  });
}

function explain(issue: Issue, value: unknown): string {
  const key = String(issue.path.findLast((step) => typeof step === "string"));
  const subject = typeof issue.path.at(-1) === "number" ? `An item of "${key}"` : `"${key}"`;
  if (key === "format" && issue.path.length === 1)
    return `The registry needs "format: ${REGISTRY_FORMAT}".`;
  if (issue.code === "invalid_key") {
    return `${subject} cannot be a word. ${WORD_NAME_RULE}`;
  }
  if (value === undefined) {
    const owner = issue.path.at(-2);
    return `${typeof owner === "string" ? owner : "This entry"} has no "${key}", which is required.`;
  }
  if (issue.code === "invalid_union" && key === "with")
    return `"with" must be a list, such as [start, stop], or any.`;
  if (issue.code === "invalid_union")
    return `${subject} must be text${key === "since" ? "" : " or a mapping"}.`;
  if (issue.code === "custom" && issue.path.at(-2) === "declines")
    return `The reason for declining ${key} ${issue.message}.`;
  if (issue.code === "custom" && issue.path.at(-2) === "conditional")
    return `The condition for ${key} ${issue.message}.`;
  if (issue.code === "custom" && issue.path.at(-2) === "broken")
    return `The reason why ${key} is broken ${issue.message}.`;
  if (issue.code !== "invalid_type") return `${subject} ${issue.message}.`;
  const shape = SHAPES[issue.expected] ?? issue.expected;
  if (value === null) return `${subject} is empty. It must be ${shape}.`;
  const quote =
    issue.expected === "string" && typeof value === "object"
      ? ' Put quotes around text that has ": " or starts with "[".'
      : "";
  return `${subject} must be ${shape}.${quote}`;
}

/** The keys that the schema allows in the mapping at this path. */
function keysAt(path: Path): string[] {
  let schema = unwrap(registrySchema);
  for (const step of path) {
    const inner =
      schema.shape?.[String(step)] ?? schema.valueType ?? schema.element ?? schema.catchall;
    if (inner) schema = unwrap(inner);
  }
  return Object.keys(schema.shape ?? {});
}

interface Definition {
  shape?: Record<string, z.ZodMiniType>;
  catchall?: z.ZodMiniType;
  innerType?: z.ZodMiniType;
  valueType?: z.ZodMiniType;
  element?: z.ZodMiniType;
  options?: z.ZodMiniType[];
}

function unwrap(schema: z.ZodMiniType): Definition {
  const definition = schema.def as Definition;
  const inner = definition.innerType ?? definition.options?.at(-1);
  return inner ? unwrap(inner) : definition;
}
