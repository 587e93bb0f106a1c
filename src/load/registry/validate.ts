import type * as z from "zod/mini";
import { suggestion } from "../../support/phrases.js";
import { failOn, InputError, type Place, type Problem, report } from "../../support/problems.js";
import { REGISTRY_FORMAT, type RegistryData, registrySchema, WORD_NAME_RULE } from "./schema.js";
import { type Path, parseYaml, valueAt, type YamlFile } from "./yaml.js";

/** A registry being read. Every stage adds to `problems`, so that one run reports them all. */
export interface Registry {
  data: RegistryData;
  problems: Problem[];
  place(path: Path): Place;
  typed: YamlFile["typed"];
  reject(path: Path, message: string): void;
  /** Whether this part was written, but was invalid. */
  lost(path: Path): boolean;
}

type Issue = z.core.$ZodIssue;
type Container = Record<PropertyKey, unknown>;

const MAX_WORDS = 10_000;

const SHAPES: Record<string, string> = {
  string: "text",
  array: "a list, such as [a, b]",
  object: "a mapping of keys to values",
  record: "a mapping of names to values",
  boolean: "true or false",
};

export function readRegistry(text: string, file: string): Registry {
  const problems: Problem[] = [];
  const { data, place, typed } = parseYaml(text, file, problems);
  const reject = (path: Path, message: string): void =>
    report(problems, { ...place(path), message });
  if (typeof data !== "object" || data === null || Array.isArray(data)) {
    const message = `A registry is a mapping that starts with "format: ${REGISTRY_FORMAT}".`;
    throw new InputError([{ file, line: 1, message }]);
  }
  const curly = "This is in curly quotes, which do not quote in YAML. Use straight ones, or none.";
  failOn(curlyQuoted(data, []).map((path) => ({ ...place(path), message: curly })));
  const top = data as Container;
  if (typeof top.format === "string") top.format = Number(top.format);
  if (Number(top.format) > REGISTRY_FORMAT) {
    const message = `This registry has format ${top.format}, which is newer than this capword reads (${REGISTRY_FORMAT}). Upgrade capword.`;
    throw new InputError([{ ...place(["format"]), message }]);
  }

  if (
    [top, top.reverse as Container | undefined].some(
      (each) => Object.keys(each?.words ?? {}).length > MAX_WORDS,
    )
  ) {
    throw new InputError([
      { ...place(["words"]), message: "There are more words than the limit of 10,000." },
    ]);
  }

  const issues = flatten(registrySchema.safeParse(data).error?.issues ?? [], []);
  for (const issue of issues) {
    if (issue.code !== "unrecognized_keys") {
      reject(issue.path, explain(issue, valueAt(data, issue.path)));
      continue;
    }
    for (const key of issue.keys) {
      const hint = key.includes(" ")
        ? ` If it is part of a text, put that text in quotes.`
        : suggestion(key, keysAt(issue.path));
      reject([...issue.path, key], `Unknown key "${key}".${hint}`);
    }
  }
  const lost = new Set<string>();
  for (const issue of issues) {
    const paths =
      issue.code === "unrecognized_keys"
        ? issue.keys.map((key) => [...issue.path, key])
        : [issue.path];
    for (const path of paths) {
      delete (valueAt(data, path.slice(0, -1)) as Container | undefined)?.[path.at(-1) ?? ""];
      for (let length = 1; length <= path.length; length++)
        lost.add(JSON.stringify(path.slice(0, length)));
    }
  }
  return { data, problems, place, typed, reject, lost: (path) => lost.has(JSON.stringify(path)) };
}

const PROSE_KEYS = ["means", "why", "reworded", "tightens", "retired"];
/** Mappings whose values are prose. */
const PROSE_MAPPINGS: unknown[] = ["declines", "conditional", "broken"];

/** The names and paths that a word processor has put in its own quotes. Prose may have them. */
function curlyQuoted(value: unknown, path: Path): Path[] {
  const isCurly = (text: unknown): boolean => typeof text === "string" && /^[‘’“”„]/.test(text);
  if (typeof value !== "object" || value === null) return isCurly(value) ? [path] : [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (isCurly(key)) return [[...path, key]];
    const isProse =
      (path.length === (path[0] === "reverse" ? 3 : 2) && PROSE_KEYS.includes(key)) ||
      (path.length === (path[0] === "reverse" ? 4 : 3) && PROSE_MAPPINGS.includes(path.at(-1))) ||
      path.join() === "gone";
    return isProse ? [] : curlyQuoted(inner, [...path, key]);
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
