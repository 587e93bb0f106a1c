// Edits a `.proto` file by splicing text into it.
import { InputError } from "../../base/problems.js";
import { insertion, nextLine, type TextEdit } from "../../base/text-edit.js";
import type { ProtoEdit } from "../../contract/fixes.js";
import { spellReserved } from "../../contract/fixes.js";
import { parseProto } from "./parse.js";
import { type PlacedToken, placedTokens } from "./tokens.js";

/** `text` has LF line ends, as `editText` gives it. */
export function protoTextEdit(text: string, file: string, edit: ProtoEdit): TextEdit {
  const name = edit.kind === "reserve" ? edit.type : `${edit.type}.${edit.name}`;
  const { line, column } = parseProto(text, file, file).locate(name);
  const all = placedTokens(text);
  const start = all.findIndex((token) => token.line === line && token.column === column);
  if (start < 0) throw new InputError([{ file, message: `This file does not declare ${name}.` }]);
  const tokens = all.slice(start);
  /** The declaration has parsed, so the token is there. */
  const after = (mark: string, ahead: number): PlacedToken =>
    tokens[tokens.findIndex((token) => token.text === mark) + ahead] as PlacedToken;

  if (edit.kind === "renumber") {
    const first = after("=", 1);
    const last = first.text === "-" ? after("=", 2) : first;
    return { start: first.offset, end: last.offset + last.text.length, text: String(edit.to) };
  }
  const [brace, next, statement] = [after("{", 0), after("{", 1), spellReserved(edit)];
  const below = nextLine(text, brace.offset);
  const isLastInLine = /^\{\s*(\/\/.*)?\n$/.test(text.slice(brace.offset, below));
  if (!isLastInLine) return insertion(brace.offset + 1, ` ${statement}`);
  const indent = text.slice(next.offset - next.column + 1, next.offset).replace(/\S.*/, "");
  return insertion(below, `${indent}${next.text === "}" ? "  " : ""}${statement}\n`);
}
