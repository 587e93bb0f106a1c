// Edits a YAML file by splicing text into it. Writing a parsed document back would reformat it.
import {
  Document,
  isCollection,
  isMap,
  isPair,
  isScalar,
  isSeq,
  type Node,
  type Pair,
  parseDocument,
  visit,
  type YAMLMap,
  type YAMLSeq,
} from "yaml";
import { compareText } from "../../base/collections.js";
import { InputError } from "../../base/problems.js";
import { columnAt, editText, insertion, nextLine, type TextEdit } from "../../base/text-edit.js";
import type { RegistryEdit } from "../../contract/fixes.js";
import type { RegistryPath } from "../../contract/registry-path.js";
import { isEmpty, spanOf } from "./yaml-span.js";

type Collection = YAMLMap | YAMLSeq;
type Part = Node | Pair;

/** A key with its value, or an item of a list. */
type Member = { owner: YAMLMap; pair: Pair } | { owner: YAMLSeq; item: Node };

/**
 * Adds `addition`'s key or item to the mapping or list at `path`, making that where it is absent.
 * It goes in sorted place, so that two branches seldom edit the same lines. Every character of
 * `exact` is kept.
 */
export function splice(exact: string, path: RegistryPath, addition: object): string {
  return editText(exact, (text) => add(text, path, addition, insertSorted));
}

/** `text` has LF line ends, as `editText` gives it. */
export function registryTextEdit(text: string, edit: RegistryEdit): TextEdit {
  switch (edit.kind) {
    case "add":
      return add(text, edit.path, edit.value);
    case "set":
      return set(text, edit.path, edit.value);
    case "remove":
      return remove(text, edit.path);
    case "rename": {
      const member = memberAt(text, edit.path);
      if (!member) throw cannot("rename", edit.path);
      const [start, end] = spanOf(text, "pair" in member ? (member.pair.key as Node) : member.item);
      return { start, end, text: isJson(text) ? JSON.stringify(edit.to) : yamlScalar(edit.to, 0) };
    }
  }
}

function add(text: string, path: RegistryPath, addition: object, put = append): TextEdit {
  const nested = (from: number): object =>
    path.slice(from).reduceRight((value, key) => ({ [key]: value }), addition);
  let node = rootOf(text);
  for (const [index, key] of path.entries()) {
    const member = memberOf(node, key);
    if (!member && isMap(node)) return append(text, node, nested(index));
    if (!member) throw cannot("add to", path);
    if ("pair" in member && isEmpty(member.pair.value) && !member.owner.flow) {
      const [start, end] = spanOf(text, member.pair);
      return insertLines(text, end, indented(block(nested(index + 1)), columnAt(text, start) + 2));
    }
    node = nodeOf(member);
  }
  if (!isCollection(node)) throw cannot("add to", path);
  return put(text, node, addition);
}

function append(text: string, owner: Collection, addition: object): TextEdit {
  return insertAfter(text, owner, owner.items.at(-1) as Part | undefined, addition);
}

/** It follows the name that sorts just before it, which also serves where the others are unsorted. */
function insertSorted(text: string, owner: Collection, addition: object): TextEdit {
  const name = String((Array.isArray(addition) ? addition : Object.keys(addition))[0]);
  const nameOf = (part: Part): string => String(isPair(part) ? part.key : part);
  const earlier = (owner.items as Part[])
    .filter((part) => compareText(nameOf(part), name) < 0)
    .sort((a, b) => compareText(nameOf(a), nameOf(b)));
  return insertAfter(text, owner, earlier.at(-1), addition);
}

/** Without `previous`, the addition comes first. */
function insertAfter(
  text: string,
  owner: Collection,
  previous: Part | undefined,
  addition: object,
): TextEdit {
  const [start] = spanOf(text, owner);
  const parts = owner.items as Part[];
  const [first, last] = [parts[0], parts.at(-1)];
  if (!first || !last) return insertion(start + 1, flowMembers(text, addition));
  const [[firstStart], [lastStart]] = [spanOf(text, first), spanOf(text, last)];
  if (owner.flow) {
    const members = flowMembers(text, addition);
    // Members that have a line each keep it.
    const lead = leadOf(text, lastStart);
    const comma = lead.trim() === "" ? `,\n${lead}` : ", ";
    if (!previous) {
      const firstLead = leadOf(text, firstStart);
      return firstLead.trim() === ""
        ? insertLines(text, aboveComments(text, firstStart), [`${firstLead}${members},`])
        : insertion(firstStart, members + comma);
    }
    const [previousStart, end] = spanOf(text, previous);
    const [rest, ownComma] = /^([ \t]*,)?[ \t]*#.*/.exec(text.slice(end)) ?? [];
    if (!rest) return insertion(end, comma + members);
    // The comment after a member is about it, and stays on its line.
    const line = `\n${" ".repeat(columnAt(text, previousStart))}${members}`;
    return {
      start: end,
      end: end + rest.length,
      text: ownComma ? `${rest}${line},` : `,${rest}${line}`,
    };
  }
  // Where an empty line stands above the last key, the new one gets one too.
  const above = text.slice(Math.max(0, lastStart - 2000), lastStart);
  const isSpaced = isMap(owner) && owner.items.length > 1 && /\n\s*\n(\s*#.*\n)* *$/.test(above);
  const lines = indented(block(addition), columnAt(text, isMap(owner) ? lastStart : start));
  const gap = isSpaced ? [""] : [];
  if (previous) return insertLines(text, spanOf(text, previous)[1], [...gap, ...lines]);
  return insertLines(text, aboveComments(text, start), [...lines, ...gap]);
}

/** What stands before this offset in its line. */
function leadOf(text: string, offset: number): string {
  return text.slice(offset - columnAt(text, offset), offset);
}

/** The end of the line above a member and the comments over it, which are about it. */
function aboveComments(text: string, start: number): number {
  const lines = text.slice(0, start - columnAt(text, start) - 1).split("\n");
  return lines.slice(0, lines.findLastIndex((line) => !/^\s*#/.test(line)) + 1).join("\n").length;
}

function set(text: string, path: RegistryPath, value: unknown): TextEdit {
  const member = memberAt(text, path);
  const keyed = { [String(path.at(-1))]: value };
  if (!member) return add(text, path.slice(0, -1), keyed);
  const [start, end] = spanOf(text, "pair" in member ? member.pair : member.item);
  if (member.owner.flow)
    return { start, end, text: flowMembers(text, "pair" in member ? keyed : [value]) };
  const lines = indented(block("pair" in member ? keyed : value), columnAt(text, start));
  const written = lines.join("\n").trimStart();
  if (!("pair" in member && isEmpty(member.pair.value))) return { start, end, text: written };
  // The span of a key with no value stops before its colon.
  return { start, end: text.indexOf(":", end) + 1, text: written };
}

function remove(text: string, path: RegistryPath): TextEdit {
  const member = memberAt(text, path);
  if (!member) throw cannot("remove", path);
  const { owner } = member;
  if (owner.items.length === 1) return empty(text, path.slice(0, -1), owner);
  const parts = owner.items as (Node | Pair)[];
  const part = "pair" in member ? member.pair : member.item;
  const [start, end] = spanOf(text, part);
  const [previous, next] = [-1, 1].map((step) => parts[parts.indexOf(part) + step]);
  const lineStart = start - columnAt(text, start);
  const before = text.slice(lineStart, start);
  // What stands between members may be a neighbour's comment, so only this one's comma goes.
  if (owner.flow && !isJson(text) && /\s#/.test(text.slice(...spanOf(text, owner)))) {
    const afterComma = end + (/^(\s*,)? */.exec(text.slice(end))?.[0].length ?? 0);
    const isAlone = before.trim() === "" && /^ *(#.*)?\n/.test(text.slice(afterComma));
    return isAlone
      ? { start: lineStart, end: nextLine(text, afterComma), text: "" }
      : { start, end: afterComma, text: "" };
  }
  if (owner.flow && previous) return { start: spanOf(text, previous)[1], end, text: "" };
  // The first member in brackets, or the first key after a dash, leaves its place to the next.
  if (next && (owner.flow || (isMap(owner) && before.trim() !== "")))
    return { start, end: spanOf(text, next)[0], text: "" };
  // Whole lines go, so an item's dash has to be on its first.
  if (isSeq(owner) && before.trim() !== "-") throw cannot("remove", path);
  return { start: lineStart, end: nextLine(text, end), text: "" };
}

/** Takes out the only member of `owner`, and keeps the comments between its key and that member. */
function empty(text: string, path: RegistryPath, owner: Collection): TextEdit {
  const edit = set(text, path, isMap(owner) ? {} : []);
  const holder = memberAt(text, path);
  const from = holder && "pair" in holder ? spanOf(text, holder.pair.key as Node)[1] : edit.start;
  const [to] = spanOf(text, owner.items[0] as Part);
  const comments = text
    .slice(from, to)
    .match(/\s+#.*/g)
    ?.join("");
  if (!comments) return edit;
  const [rest = ""] = text.slice(edit.end).split("\n", 1);
  // The member's own comment goes with it. What follows a bracket must not become part of a comment.
  const kept = owner.flow && rest.trim() ? `\n${" ".repeat(columnAt(text, edit.end))}${rest}` : "";
  return { start: edit.start, end: edit.end + rest.length, text: edit.text + comments + kept };
}

function cannot(verb: string, path: RegistryPath): InputError {
  return new InputError(
    `Cannot ${verb} ${path.join(".")} in the registry, as it is an alias or not a plain list or mapping. Edit it by hand.`,
  );
}

function rootOf(text: string): unknown {
  return parseDocument(text, { uniqueKeys: false }).contents;
}

function memberAt(text: string, path: RegistryPath): Member | undefined {
  let member: Member | undefined;
  let node = rootOf(text);
  for (const key of path) {
    member = memberOf(node, key);
    node = member && nodeOf(member);
  }
  return member;
}

function memberOf(owner: unknown, key: string | number): Member | undefined {
  if (isSeq(owner)) {
    const items = owner.items as Node[];
    const item =
      typeof key === "number"
        ? items[key]
        : items.find((each) => isScalar(each) && each.source === key);
    return item && { owner, item };
  }
  if (!isMap(owner)) return undefined;
  const pair = owner.items.find((each) => isScalar(each.key) && each.key.source === key);
  return pair && { owner, pair };
}

function nodeOf(member: Member): unknown {
  return "pair" in member ? member.pair.value : member.item;
}

/** Puts lines below the one that holds the offset `after`. */
function insertLines(text: string, after: number, lines: string[]): TextEdit {
  const at = nextLine(text, after);
  return insertion(at, text[at - 1] === "\n" ? `${lines.join("\n")}\n` : `\n${lines.join("\n")}`);
}

function indented(lines: string[], column: number): string[] {
  return lines.map((line) => line && " ".repeat(column) + line);
}

function isJson(text: string): boolean {
  return text.trimStart().startsWith("{");
}

/** A value's keys or items, as they stand between brackets. */
function flowMembers(text: string, value: object): string {
  return (isJson(text) ? JSON.stringify(value) : flow(value)).slice(1, -1).trim();
}

function block(value: unknown): string[] {
  const document = new Document(value, { aliasDuplicateObjects: false });
  visit(document, {
    Pair(_, { key, value: list }) {
      if (isScalar(key) && key.value === "with" && isSeq(list)) list.flow = true;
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
