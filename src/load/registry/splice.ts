// Adds to a YAML file by inserting text. Writing a parsed document back would reformat it.
import {
  Document,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { InputError } from "../../base/problems.js";

/**
 * Adds `addition`'s keys or items to the mapping or list at `path`, making that where it is
 * absent. Every character of `text` is kept.
 */
export function splice(text: string, path: string[], addition: object): string {
  // A byte-order mark would shift the first line's columns.
  if (text.startsWith("\ufeff")) return `\ufeff${splice(text.slice(1), path, addition)}`;
  if (text.includes("\r") && !text.includes("\n"))
    return splice(text.replaceAll("\r", "\n"), path, addition).replaceAll("\n", "\r");
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const nested = (from: number): object =>
    path.slice(from).reduceRight((value, key) => ({ [key]: value }), addition);
  const insert = (offset: number, inserted: string): string =>
    text.slice(0, offset) + inserted + text.slice(offset);
  const columnOf = (node: Node): number =>
    start(node) - text.lastIndexOf("\n", start(node) - 1) - 1;

  const insertLines = (after: number, column: number, value: object, isSpaced = false): string => {
    const lineEnd = text[after - 1] === "\n" ? after - 1 : text.indexOf("\n", after);
    const lines = [
      ...(isSpaced ? [""] : []),
      ...block(value).map((line) => line && " ".repeat(column) + line),
    ];
    return lineEnd < 0 ? text + eol + lines.join(eol) : insert(lineEnd + 1, lines.join(eol) + eol);
  };

  const append = (node: YAMLMap | YAMLSeq, value: object): string => {
    if (node.flow) {
      const items = (text.trimStart().startsWith("{") ? JSON.stringify(value) : flow(value))
        .slice(1, -1)
        .trim();
      return node.items.length > 0
        ? insert(endOfLast(node), `, ${items}`)
        : insert(start(node) + 1, items);
    }
    const last =
      isMap(node) && node.items.length > 1 ? (node.items.at(-1)?.key as Node) : undefined;
    const isSpaced =
      last !== undefined &&
      /\n\s*\n(\s*#.*\r?\n)*[ ]*$/.test(text.slice(Math.max(0, start(last) - 2000), start(last)));
    const first = isMap(node) ? (node.items[0]?.key as Node) : node;
    return insertLines(endOfLast(node), columnOf(first), value, isSpaced);
  };

  let node: unknown = parseDocument(text, { uniqueKeys: false }).contents;
  for (const [index, key] of path.entries()) {
    if (!isMap(node)) break;
    const pair: Pair | undefined = node.items.find(
      (item) => isScalar(item.key) && item.key.source === key,
    );
    if (!pair) return append(node, nested(index));
    if (isEmpty(pair.value) && !node.flow)
      return insertLines(end(pair.key as Node), columnOf(pair.key as Node) + 2, nested(index + 1));
    node = pair.value;
    if (index === path.length - 1 && isCollection(node)) return append(node, addition);
  }
  throw new InputError(
    `Cannot add to ${path.join(".")} in the registry, as it is an alias or not a plain list or mapping. Edit it by hand.`,
  );
}

function start(node: Node): number {
  return node.range?.[0] ?? 0;
}

function end(node: Node): number {
  return node.range?.[1] ?? 0;
}

function isEmpty(node: unknown): boolean {
  return node === null || (isScalar(node) && node.source === "" && node.value === null);
}

/** Where a collection's last value ends, before any comments that follow it. */
function endOfLast(node: YAMLMap | YAMLSeq): number {
  const pair = isMap(node) ? node.items.at(-1) : undefined;
  const last = pair ? (isEmpty(pair.value) ? pair.key : pair.value) : node.items.at(-1);
  return isCollection(last) && !last.flow ? endOfLast(last) : end(last as Node);
}

function block(value: object): string[] {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value: list }) {
      if (isScalar(key) && (key.value === "with" || key.value === "announces") && isSeq(list))
        list.flow = true;
      if (isScalar(key) && key.value === "send" && isMap(list)) list.flow = true;
    },
  });
  return document
    .toString({ lineWidth: 0, flowCollectionPadding: false, blockQuote: false })
    .trimEnd()
    .split("\n");
}

/** Names that need no quotes go without. */
function flow(value: object): string {
  const isNames =
    Array.isArray(value) &&
    value.every((item) => /^(?!(?:null|true|false)$)[a-z][\w./-]*$/.test(item));
  return isNames ? `[${value.join(", ")}]` : JSON.stringify(value);
}

/** Any text as the value of a key that is indented by `indent`. */
export function yamlScalar(text: string, indent: number): string {
  const yaml = new Document({ k: text }).toString({ lineWidth: indent > 0 ? 76 - indent : 0 });
  return yaml
    .trimEnd()
    .slice("k: ".length)
    .replace(/\n(?=.)/g, `\n${" ".repeat(indent)}`);
}
