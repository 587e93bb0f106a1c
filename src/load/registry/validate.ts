import { failOn, InputError, type Place, type Problem, report } from "../../base/problems.js";
import type { RegistryData } from "./schema.js";
import { shapeFaults } from "./shape-faults.js";
import { REGISTRY_FORMAT } from "./values.js";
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

type Container = Record<PropertyKey, unknown>;

const MAX_WORDS = 10_000;

/** The `unread` keys are left out, whatever they hold. */
export function readRegistry(text: string, file: string, unread: string[] = []): Registry {
  const problems: Problem[] = [];
  const { data, place, typed } = parseYaml(text, file, problems);
  const reject = (path: Path, message: string): void =>
    report(problems, { ...place(path), message });
  if (typeof data !== "object" || data === null || Array.isArray(data)) {
    const message = `A registry is a mapping that starts with "format: ${REGISTRY_FORMAT}".`;
    throw new InputError([{ file, line: 1, message }]);
  }
  const top = data as Container;
  for (const key of unread) delete top[key];
  const curly = "This is in curly quotes, which do not quote in YAML. Use straight ones, or none.";
  failOn(curlyQuoted(data, []).map((path) => ({ ...place(path), message: curly })));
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

  const lost = new Set<string>();
  for (const { path, message } of shapeFaults(data)) {
    reject(path, message);
    const [owner, key] = [valueAt(data, path.slice(0, -1)) as Container | undefined, path.at(-1)];
    if (key !== undefined) delete owner?.[key];
    for (let length = 1; length <= path.length; length++)
      lost.add(JSON.stringify(path.slice(0, length)));
  }
  return { data, problems, place, typed, reject, lost: (path) => lost.has(JSON.stringify(path)) };
}

const PROSE_KEYS = ["means", "why", "reworded", "tightens", "retired"];
/** Mappings whose values are prose. */
const PROSE_MAPPINGS: unknown[] = ["declines", "conditional", "broken"];

const CURLY = /^[‘’“”„]/;

/** The names and paths that a word processor has put in its own quotes. Prose may have them. */
function curlyQuoted(value: unknown, path: Path): Path[] {
  if (typeof value !== "object" || value === null)
    return typeof value === "string" && CURLY.test(value) ? [path] : [];
  return Object.entries(value).flatMap(([key, inner]) => {
    if (CURLY.test(key)) return [[...path, key]];
    const isProse =
      (path.length === (path[0] === "reverse" ? 3 : 2) && PROSE_KEYS.includes(key)) ||
      (path.length === (path[0] === "reverse" ? 4 : 3) && PROSE_MAPPINGS.includes(path.at(-1))) ||
      path.join() === "gone";
    return isProse ? [] : curlyQuoted(inner, [...path, key]);
  });
}
