// Reads the registry's YAML. js-yaml is faster than `yaml`, but refuses a list whose closing bracket
// stands under its key, as users' registries may have it.
import {
  isAlias,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  LineCounter,
  type Node,
  type Pair,
  parseDocument,
  type Scalar,
  type YAMLError,
} from "yaml";
import {
  conflictLine,
  failOn,
  InputError,
  lineAt,
  type Place,
  type Problem,
} from "../../base/problems.js";
import { type Span, spanOf } from "./yaml-span.js";

export type Path = readonly PropertyKey[];

export interface YamlFile {
  /** Plain data. A number stays as it was typed, and so does any key or item of a list. */
  data: unknown;
  /** The deepest part of this path that the file has: an item of a list, or a key as in `headOf`. */
  place(path: Path): Place;
  /** The mapping or list at this path, with its numbers, switches and nulls as JSON has them. */
  typed(path: Path): unknown;
}

const MAX_NODES = 1_000_000;
/** The parser takes about a kilobyte of memory for each. */
const MAX_PIECES = 250_000;
const MAX_DEPTH = 32;

/** Faults that leave the rest readable, such as a repeated key, are added to `problems`. */
export function parseYaml(text: string, file: string, problems: Problem[]): YamlFile {
  refuseUnreadable(text, file);
  const lineCounter = new LineCounter();
  // The library's own check for repeated keys takes quadratic time.
  const document = parseDocument(text, { lineCounter, uniqueKeys: false, prettyErrors: false });
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { file, line: Math.max(line, 1), column: Math.max(col, 1) };
  };
  const placeOver = ([start, end]: Span): Place => {
    const { line, col } = lineCounter.linePos(end);
    return { ...placeAt(start), endLine: line, endColumn: col };
  };
  const fail = (offset: number, message: string): never => failAt(text, file, offset, message);
  failOn(syntaxProblems(document.errors, text, placeAt));

  /** For each mapping or list, where its members are written. */
  const spans = new WeakMap<object, Map<string, Span>>();
  const anchors = new Map<string, unknown>();
  const anchoredNodes = new Map<string, unknown>();
  const sizes = new WeakMap<object, number>();
  /** For each mapping or list, the members that YAML does not take for text. */
  const literals = new WeakMap<object, Map<string, unknown>>();
  let nodes = 0;

  const noteLiteral = (owner: object, key: string, node: unknown): void => {
    const target = isAlias(node) ? anchoredNodes.get(node.source) : node;
    if (!isScalar(target) || typeof target.value === "string") return;
    literals.set(owner, (literals.get(owner) ?? new Map()).set(key, literal(target)));
  };

  const convert = (node: unknown, depth: number, asText: boolean): unknown => {
    const offset = (node as Node | null)?.range?.[0] ?? 0;
    if (depth > MAX_DEPTH) fail(offset, `This is nested more than ${MAX_DEPTH} levels deep.`);
    if (isAlias(node)) {
      const value = anchors.get(node.source);
      if (!anchors.has(node.source)) {
        fail(
          offset,
          `No anchor &${node.source} ends before this alias. If this is text, put it in quotes.`,
        );
      }
      nodes += typeof value === "object" && value ? (sizes.get(value) ?? 0) : 1;
      if (nodes > MAX_NODES) fail(offset, "Aliases expand this file past a million values.");
      return value;
    }
    const before = nodes++;
    const value = isScalar(node) ? scalar(node, asText) : collection(node, depth);
    if (typeof value === "object" && value) sizes.set(value, nodes - before);
    const anchor = (node as Node | null)?.anchor;
    if (anchor) anchors.set(anchor, value);
    if (anchor) anchoredNodes.set(anchor, node);
    return value;
  };

  const collection = (node: unknown, depth: number): object | null => {
    const members = new Map<string, Span>();
    if (isSeq(node)) {
      const list: unknown[] = [];
      node.items.forEach((item, index) => {
        members.set(String(index), spanOf(text, item as Node));
        list.push(convert(item, depth + 1, true));
        noteLiteral(list, String(index), item);
      });
      spans.set(list, members);
      return list;
    }
    if (!isMap(node)) return null;
    const record: Record<string, unknown> = Object.create(null);
    const merged: unknown[] = [];
    for (const pair of node.items) {
      const offset = (pair.key as Node | null)?.range?.[0] ?? node.range?.[0] ?? 0;
      const key = convert(pair.key, depth + 1, true);
      const value = convert(pair.value, depth + 1, false);
      const reject = (message: string): number => problems.push({ ...placeAt(offset), message });
      if (key === "<<") merged.push(...[value].flat());
      else if (typeof key !== "string") reject("A key must be plain text.");
      else if (key === "__proto__") reject("__proto__ cannot be a name here. Choose another.");
      else if (members.has(key)) {
        reject(
          `"${key}" is already given on line ${placeAt(members.get(key)?.[0] ?? 0).line}. Keep one.`,
        );
      } else {
        members.set(key, headOf(text, pair));
        record[key] = value;
        noteLiteral(record, key, pair.value);
      }
    }
    for (const source of merged) {
      if (typeof source !== "object" || !source) fail(node.range?.[0] ?? 0, "<< needs a mapping.");
      for (const [key, span] of spans.get(source as object) ?? []) {
        if (members.has(key)) continue;
        members.set(key, span);
        record[key] = (source as Record<string, unknown>)[key];
        const held = literals.get(source as object);
        if (held?.has(key))
          literals.set(record, (literals.get(record) ?? new Map()).set(key, held.get(key)));
      }
    }
    spans.set(record, members);
    return record;
  };

  const data = convert(document.contents, 0, false);
  const place = (path: Path): Place => {
    let value = data;
    let deepest: Span | undefined;
    for (const step of path.map(String)) {
      const span = spans.get(value as object)?.get(step);
      if (!span) break;
      [value, deepest] = [(value as Record<string, unknown>)[step], span];
    }
    return deepest ? placeOver(deepest) : placeAt(0);
  };
  const typed = (value: unknown): unknown => {
    if (typeof value !== "object" || value === null) return value;
    const held = literals.get(value);
    const entries = Object.entries(value).map(([key, inner]) => [
      key,
      held?.has(key) ? held.get(key) : typed(inner),
    ]);
    return Array.isArray(value) ? entries.map(([, inner]) => inner) : Object.fromEntries(entries);
  };
  return { data, place, typed: (path) => typed(valueAt(data, path)) };
}

/** A key with its value, as in `means: It stops.`, or alone if the value is a longer list or mapping. */
function headOf(text: string, pair: Pair): Span {
  const whole = spanOf(text, pair);
  const isLong = isCollection(pair.value) && text.slice(...whole).includes("\n");
  return isLong ? spanOf(text, pair.key as Node) : whole;
}

function failAt(text: string, file: string, offset: number, message: string): never {
  throw new InputError([{ file, line: lineAt(text, offset), message }]);
}

function refuseUnreadable(text: string, file: string): void {
  const fail = (offset: number, message: string): never => failAt(text, file, offset, message);
  const conflict = conflictLine(text);
  if (conflict) {
    const message =
      "This is a merge conflict marker. Resolve the conflict in the registry by hand, and run `capword generate`. That rewrites the lock and the outputs, so conflicts there need no editing.";
    failOn([{ file, line: conflict, message }]);
  }
  if (text.includes("\ufffd")) {
    fail(
      text.indexOf("\ufffd"),
      "This line has a character that is not valid UTF-8. Save the file as UTF-8.",
    );
  }
  if (text.split(/[,[{\n]|[-?:] /, MAX_PIECES + 1).length > MAX_PIECES) {
    fail(0, "This file is over the limit of 250,000 lines, keys and items.");
  }
}

/** A long whole number is a `bigint`, and a number that JSON lacks is text, as in ProtoJSON. */
function literal({ value, source = "" }: Scalar): unknown {
  if (typeof value !== "number" || Number.isSafeInteger(value)) return value;
  if (/^([-+]?\d+|0x[\da-f]+|0o[0-7]+)$/i.test(source)) return BigInt(source);
  return Number.isFinite(value) ? value : String(value);
}

function scalar({ value, source }: Scalar, asText: boolean): unknown {
  if (typeof value === "string") return value;
  const keepsType = value === null || typeof value === "boolean";
  return keepsType && (!asText || source === "") ? value : source;
}

/** Only the first problem of each line is kept, since the others follow from it. */
function syntaxProblems(
  errors: YAMLError[],
  text: string,
  placeAt: (offset: number) => Place,
): Problem[] {
  if (errors.length === 0) return [];
  const fence = /^```/m.exec(text);
  if (fence)
    return [{ ...placeAt(fence.index), message: "This is a Markdown fence, not YAML. Delete it." }];
  const lines = text.split("\n");
  const tabbed = errors.filter((error) => error.code === "TAB_AS_INDENT");
  const byLine = new Map<number, Problem>();
  for (const error of tabbed.length > 0 ? tabbed : errors) {
    const place = placeAt(error.pos[0]);
    const message = explain(error, lines[place.line - 1] ?? "");
    if (!byLine.has(place.line)) byLine.set(place.line, { ...place, message });
  }
  return [...byLine.values()].slice(0, 50);
}

function explain(error: YAMLError, line: string): string {
  if (error.code === "TAB_AS_INDENT") return "This line is indented with a tab. YAML needs spaces.";
  if (error.code === "MULTIPLE_DOCS") return "A second YAML document starts here. Remove the ---.";
  if (error.code === "RESOURCE_EXHAUSTION") return "This is nested too deeply.";
  const start = `This is not valid YAML: ${error.message}.`;
  if (/[‘’“”]/.test(line)) return `${start} Curly quotes do not quote; use straight ones.`;
  if (line.includes("\u00a0")) return `${start} The line has a no-break space; use a plain one.`;
  if (error.code === "BAD_DQ_ESCAPE") return `${start} Write a path with /, or in single quotes.`;
  if (/^\s*>=?\s*v?\d/.test(line)) return `${start} Put a range that starts with > in quotes.`;
  return `${start} Check the indentation, and put quotes around text that has ": ", "[" or "#".`;
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce(
    (value, key) => (value as Record<PropertyKey, unknown> | null | undefined)?.[key],
    data,
  );
}
