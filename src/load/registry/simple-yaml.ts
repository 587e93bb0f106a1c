// Reads the YAML that most registries keep to, and gives up on any other, valid or not. Loading
// and running the yaml library took a ninth of `check`, which misses its speed goal with it.
// The library stays the authority: a test holds this to the same data wherever it gives any.

/** Thrown at the first thing that only the library can read. */
const NOT_SIMPLE = Symbol("not simple");

interface Lines {
  list: string[];
  at: number;
}

const MAX_DEPTH = 16;
const ODD_CHARACTER = /[^\n -~\u00a1-\ufefe]|[^\S\n ]/;
const IGNORED = /^ *(#|$)/;
const KEY = /^ *(\w[\w./-]{0,200}):(?: +|$)/;
const QUOTED = /^(?:"([^"\\]*)"|'([^']*)')$/;
const PLAIN = /^(?:[\w/(^\u00a1-\ufefe]|\.+[\w/]|\.+$)/;
const FLOW_TOKEN = /"[^"]*"|'[^']*'|: |[^ [\]{},:#"'][^[\]{},:#]*| +#.*|[^ ]/g;
const CONSTANTS = new Map<string, boolean | null>([
  ...["null", "Null", "NULL"].map((text) => [text, null] as const),
  ...["true", "True", "TRUE"].map((text) => [text, true] as const),
  ...["false", "False", "FALSE"].map((text) => [text, false] as const),
]);

/** The data as `parseYaml` gives it, or nothing if the text is not simple. */
export function readSimpleYaml(text: string): object | undefined {
  if (ODD_CHARACTER.test(text)) return undefined;
  const lines = { list: text.split("\n"), at: 0 };
  try {
    need(nextIndent(lines) === 0);
    return readMapping(lines, 0, 0);
  } catch (error) {
    if (error === NOT_SIMPLE) return undefined;
    throw error;
  }
}

function need(condition: unknown): asserts condition {
  if (!condition) throw NOT_SIMPLE;
}

/** Past the end of the file, or on a blank line, it is -1. */
function indentOf(lines: Lines): number {
  return lines.list[lines.at]?.search(/[^ ]/) ?? -1;
}

/** Passes blank lines and comments. */
function nextIndent(lines: Lines): number {
  while (IGNORED.test(lines.list[lines.at] ?? "end")) lines.at++;
  return indentOf(lines);
}

function isItem(lines: Lines, indent: number): boolean {
  return lines.list[lines.at]?.startsWith("- ", indent) ?? false;
}

function put(record: Record<string, unknown>, key: string, value: unknown): void {
  need(key !== "__proto__" && !(key in record));
  record[key] = value;
}

function readMapping(lines: Lines, indent: number, depth: number): object {
  const record = Object.create(null);
  need(depth < MAX_DEPTH);
  while (nextIndent(lines) === indent) {
    const line = lines.list[lines.at++] ?? "";
    const key = KEY.exec(line);
    need(key?.[1]);
    put(record, key[1], readValue(lines, line.slice(key[0].length), indent, depth + 1));
  }
  need(indentOf(lines) < indent);
  return record;
}

function readValue(lines: Lines, rest: string, indent: number, depth: number): unknown {
  if (rest === ">" || rest === ">-") return readFolded(lines, indent) + (rest === ">" ? "\n" : "");
  if (!IGNORED.test(rest)) return readInline(rest, false);
  const inner = nextIndent(lines);
  if (inner >= indent && isItem(lines, inner)) return readList(lines, inner, depth);
  return inner > indent ? readMapping(lines, inner, depth) : null;
}

function readList(lines: Lines, indent: number, depth: number): unknown[] {
  const list: unknown[] = [];
  while (nextIndent(lines) === indent && isItem(lines, indent)) {
    const rest = (lines.list[lines.at] ?? "").slice(indent + 2);
    need(rest[0] !== " ");
    if (KEY.test(rest)) {
      lines.list[lines.at] = " ".repeat(indent + 2) + rest;
      list.push(readMapping(lines, indent + 2, depth + 1));
    } else {
      lines.at++;
      list.push(readInline(rest, true));
    }
  }
  need(indentOf(lines) <= indent);
  return list;
}

/** One paragraph, evenly indented. The caller gives up on any deeper line that follows. */
function readFolded(lines: Lines, outer: number): string {
  const indent = indentOf(lines);
  const parts: string[] = [];
  need(indent > outer);
  while (indentOf(lines) === indent) parts.push((lines.list[lines.at++] ?? "").slice(indent));
  // What follows could still be text, though it looks like a comment or a blank line.
  for (; lines.list[lines.at] === ""; lines.at++);
  need(indentOf(lines) <= outer && !lines.list[lines.at]?.endsWith(" "));
  return parts.join(" ");
}

function readInline(text: string, asText: boolean): unknown {
  if (text[0] !== "[" && text[0] !== "{") {
    const comment = text.indexOf(" #");
    return readScalar(comment < 0 ? text : text.slice(0, comment), asText);
  }
  const tokens = (text.match(FLOW_TOKEN) ?? []).filter((token) => token[0] !== " ").reverse();
  const value = readFlow(tokens, asText, 0);
  need(tokens.length === 0);
  return value;
}

function readScalar(padded: string, asText: boolean): unknown {
  const text = padded.trimEnd();
  const quoted = QUOTED.exec(text);
  if (quoted) return quoted[1] ?? quoted[2];
  need(PLAIN.test(text) && !text.includes(": ") && !text.endsWith(":"));
  return asText || !CONSTANTS.has(text) ? text : CONSTANTS.get(text);
}

/** `tokens` is in reverse order. */
function readFlow(tokens: string[], asText: boolean, depth: number): unknown {
  const first = tokens.pop() ?? "";
  if (first !== "[" && first !== "{") return readScalar(first, asText);
  need(depth < MAX_DEPTH / 2);
  const close = first === "[" ? "]" : "}";
  const list: unknown[] = [];
  const record = Object.create(null);
  while (tokens.at(-1) !== close) {
    if (first === "[") list.push(readFlow(tokens, true, depth + 1));
    else {
      const key = tokens.pop() ?? "";
      need(/^\w[\w./-]*$/.test(key) && tokens.pop() === ": ");
      put(record, key, readFlow(tokens, false, depth + 1));
    }
    if (tokens.at(-1) !== close) need(tokens.pop() === ",");
  }
  tokens.pop();
  return first === "[" ? list : record;
}
