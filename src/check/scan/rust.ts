// Reading users' Rust, with tree-sitter's grammar.
import { readFileSync } from "node:fs";
import { Language, type Node, Parser } from "web-tree-sitter";
import { InputError } from "../../base/problems.js";
import { docFrom, excusedBy, type FoundConstant, type Scanned } from "./found.js";

const STRINGS = ["string_literal", "raw_string_literal"];
const COMMENTS = ["line_comment", "block_comment"];

let loading: Promise<Parser> | undefined;

async function createParser(): Promise<Parser> {
  await Parser.init();
  // The build copies the grammar beside the bundle.
  return new Parser().setLanguage(
    await Language.load(readFileSync(new URL("./tree-sitter-rust.wasm", import.meta.url))),
  );
}

async function parsed<T>(text: string, read: (root: Node) => T): Promise<T> {
  loading ??= createParser();
  const tree = (await loading).parse(text);
  if (!tree) throw new Error("tree-sitter gave no tree");
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

function lineOf(node: Node): number {
  return node.startPosition.row + 1;
}

function contentOf(literal: Node): string {
  return literal.namedChildren.map((part) => part.text).join("");
}

/** `const` and `static` strings, in modules and `impl`s. Test modules are left out. */
export function rustConstants(text: string, file: string): Promise<FoundConstant[]> {
  const values = new Map<string, string | undefined>();
  const stringOf = (node: Node | null): string | undefined => {
    if (!node) return undefined;
    if (STRINGS.includes(node.type)) return contentOf(node);
    if (node.type !== "macro_invocation") return values.get(node.text.replace(/^(?:\w+::)+/, ""));
    const parts = node.lastNamedChild?.namedChildren ?? [];
    return node.text.startsWith("concat!") && parts.every(({ type }) => STRINGS.includes(type))
      ? parts.map(contentOf).join("")
      : undefined;
  };
  const within = (parent: Node | null, path: string[]): FoundConstant[] =>
    (parent?.namedChildren ?? []).flatMap((item) => {
      const field = (name: string): string => item.childForFieldName(name)?.text ?? "";
      if (item.type === "mod_item" || item.type === "impl_item") {
        const name = field("name") || (/\w+(?=<|$)/.exec(field("type"))?.[0] ?? "");
        return above(item).some((node) => /^#\[cfg\(test\)\]/.test(node.text))
          ? []
          : within(item.childForFieldName("body"), [...path, name]);
      }
      if (item.type !== "const_item" && item.type !== "static_item") return [];
      const written = item.childForFieldName("value");
      if (field("type").includes("[")) {
        return (written?.descendantsOfType(STRINGS) ?? []).map((each) => ({
          path: [...path, field("name")],
          listed: contentOf(each),
          doc: "",
          line: lineOf(each),
        }));
      }
      // A wrapper such as `Word("a")` holds a word too.
      const wrapped =
        written?.type === "call_expression"
          ? written.childForFieldName("arguments")?.namedChildren
          : undefined;
      const value = stringOf(wrapped?.length === 1 ? (wrapped[0] ?? null) : written);
      if (value === undefined && !/^&\s*('\w+\s+)?str$/.test(field("type"))) return [];
      values.set(field("name"), value);
      return [{ path: [...path, field("name")], value, doc: docOf(item), line: lineOf(item) }];
    });
  return parsed(text, (root) => {
    if (!root.hasError) return within(root, []);
    let fault = root;
    for (
      let inner: Node | undefined = root;
      inner;
      inner = inner.children.find((child) => child.hasError)
    )
      fault = inner;
    throw new InputError([
      {
        file,
        line: lineOf(fault),
        message: "capword cannot parse the Rust here. Check that it compiles.",
      },
    ]);
  });
}

/** The comments and attributes that touch an item from above. */
function above(item: Node): Node[] {
  const touching: Node[] = [];
  for (
    let next = item, node = item.previousNamedSibling;
    node;
    next = node, node = node.previousNamedSibling
  ) {
    const lastRow = node.startPosition.row + node.text.trimEnd().split("\n").length - 1;
    const isTrailing =
      node.previousNamedSibling?.endPosition.row === node.startPosition.row &&
      !COMMENTS.includes(node.previousNamedSibling.type);
    const isPart =
      node.type === "attribute_item" ||
      (COMMENTS.includes(node.type) && !isTrailing && !/^\/[/*]!/.test(node.text));
    if (!isPart || next.startPosition.row - lastRow > 1) break;
    touching.unshift(node);
  }
  return touching;
}

function docOf(item: Node): string {
  const after = item.nextNamedSibling;
  const trailing = after && after.startPosition.row === item.endPosition.row ? [after] : [];
  const text = (nodes: Node[]): string =>
    docFrom(
      nodes.filter(({ type }) => COMMENTS.includes(type)).map((node) => node.text),
      item.childForFieldName("name")?.text ?? "",
    );
  return text(above(item)) || text(trailing);
}

/** It looks no further than the string's own statement. */
function contextOf(literal: Node): string[] {
  const context: (Node | null)[] = [];
  for (let node = literal; node.parent && node.parent.type !== "block"; node = node.parent) {
    const { parent } = node;
    if (parent.type === "source_file" || parent.type === "declaration_list") break;
    const fields = (...names: string[]): (Node | null)[] =>
      names.map((name) => parent.childForFieldName(name));
    // A macro's arguments are only tokens.
    if (parent.type === "token_tree")
      context.push(...parent.namedChildren.filter(({ type }) => type === "identifier"));
    else if (parent.type === "match_expression") context.push(...fields("value"));
    else if (!/^(&&|\|\|)$/.test(parent.childForFieldName("operator")?.text ?? ""))
      context.push(
        ...fields("function", "left", "right", "name", "pattern", "field", "type").filter(
          (each) => each?.id !== node.id,
        ),
      );
  }
  return context.flatMap((node) => node?.text ?? []);
}

function listAround({ parent }: Node): string[] {
  if (parent?.firstChild?.type !== "[") return [];
  return parent.namedChildren.filter(({ type }) => STRINGS.includes(type)).map(contentOf);
}

export function scanRust(text: string): Promise<Scanned> {
  return parsed(text, (root) => {
    // An attribute, such as serde's `rename`, or `cfg!`, cannot take a constant.
    const attributes = root
      .descendantsOfType(["attribute_item", "inner_attribute_item", "macro_invocation"])
      .filter((node) => node.type !== "macro_invocation" || node.firstChild?.text === "cfg");
    const isInAttribute = (node: Node): boolean =>
      attributes.some(
        ({ startIndex, endIndex }) => startIndex <= node.startIndex && node.startIndex < endIndex,
      );
    const strings = root.descendantsOfType(STRINGS).filter((node) => !isInAttribute(node));
    const lines = text.includes("capword-ignore") ? text.split("\n") : undefined;
    const excused = (lines ? root.descendantsOfType(COMMENTS) : []).flatMap((node) =>
      excusedBy(
        node.text,
        lineOf(node),
        lines?.[node.startPosition.row]?.slice(0, node.startPosition.column) ?? "",
      ),
    );
    return {
      strings: strings.map((node) => ({
        value: contentOf(node),
        line: lineOf(node),
        context: contextOf(node),
        list: listAround(node),
      })),
      identifiers: new Set(),
      excused: new Set(excused),
    };
  });
}
