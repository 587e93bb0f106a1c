// The tokens of a `.proto` file, and a cursor that reads names and literals from them.
import { conflictLine, InputError } from "../../base/problems.js";
import { unescapeBytes } from "./escapes.js";

const STRING_START = String.raw`"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\\\n]*(?:\\.[^'\\\n]*)*'?`;

/** A comment or string that is never closed is one token too, so that no text is scanned twice. */
const TOKEN = new RegExp(
  String.raw`[A-Za-z_]\w*|//[^\n]*|/\*[^]*?(?:\*/|$)|\.?\d(?:[\w.]*[eE][-+])?[\w.]*|${STRING_START}|\S`,
  "g",
);
const NAME = /^[A-Za-z_]/;
const DECIMAL = /^[1-9]\d*$/;
const MAX_DEPTH = 32;
const OTHER_WAY = "If protoc accepts the file, protocol.descriptors can read it.";

export interface Tokens {
  source: string;
  /** The file's name in messages. */
  file: string;
  /** Without the comments. */
  list: string[];
  /** The index of the next token. */
  at: number;
}

/** An unclosed comment stays, for the grammar to refuse. */
function isCode(token: string): boolean {
  if (token[0] !== "/" || token.length === 1) return true;
  return token[1] === "*" && (token.length < 4 || !token.endsWith("*/"));
}

export function tokenize(source: string, file: string): Tokens {
  return { source, file, list: (source.match(TOKEN) ?? []).filter(isCode), at: 0 };
}

/** A token, and where it starts. */
export interface PlacedToken {
  text: string;
  offset: number;
  line: number;
  column: number;
}

/** The same tokens as `tokenize` gives. Only an error, a finding or a fix needs their places. */
export function placedTokens(source: string): PlacedToken[] {
  const tokens: PlacedToken[] = [];
  let [line, lineStart, lineEnd] = [1, 0, source.indexOf("\n")];
  for (const { 0: text, index: offset } of source.matchAll(TOKEN)) {
    for (; lineEnd >= 0 && lineEnd < offset; line++) {
      lineStart = lineEnd + 1;
      lineEnd = source.indexOf("\n", lineStart);
    }
    if (isCode(text)) tokens.push({ text, offset, line, column: offset - lineStart + 1 });
  }
  return tokens;
}

/** Refuses the file at the token of this index. */
export function refuse({ source, file }: Tokens, at: number, message: string): never {
  const conflict = conflictLine(source);
  if (conflict) {
    const message = "This is a merge conflict marker. Resolve the conflict.";
    throw new InputError([{ file, line: conflict, message }]);
  }
  const placed = placedTokens(source);
  throw new InputError([{ file, line: (placed[at] ?? placed.at(-1))?.line ?? 1, message }]);
}

/** Call it after an opening bracket, with the number of levels that are then open. */
export function limitDepth(tokens: Tokens, depth: number): void {
  if (depth > MAX_DEPTH)
    refuse(tokens, tokens.at - 1, `This is nested more than ${MAX_DEPTH} levels deep.`);
}

export function unexpected(tokens: Tokens, wanted: string): never {
  const found = peek(tokens);
  let message = `Expected ${wanted} but found "${found.slice(0, 60)}". Check this line and the one before. ${OTHER_WAY}`;
  if (found === "")
    message = 'The file ends in the middle of a declaration. Is a "}" or ";" missing?';
  else if (found.startsWith("/*")) message = 'This comment is never closed. End it with "*/".';
  return refuse(tokens, tokens.at, message);
}

/** Past the end of the file, it is empty. */
export function peek(tokens: Tokens, ahead = 0): string {
  return tokens.list[tokens.at + ahead] ?? "";
}

/** Passes the next token if it is this one. */
export function accept(tokens: Tokens, token: string): boolean {
  if (tokens.list[tokens.at] !== token) return false;
  tokens.at++;
  return true;
}

export function expect(tokens: Tokens, token: string): void {
  if (tokens.list[tokens.at] !== token) unexpected(tokens, `"${token}"`);
  tokens.at++;
}

export function readMatch(tokens: Tokens, pattern: RegExp, wanted: string): string {
  const token = peek(tokens);
  if (!pattern.test(token)) unexpected(tokens, wanted);
  tokens.at++;
  return token;
}

export function readName(tokens: Tokens): string {
  return readMatch(tokens, NAME, "a name");
}

/** A name that may have dots, even at its start. */
export function readPath(tokens: Tokens): string {
  let path = accept(tokens, ".") ? `.${readName(tokens)}` : readName(tokens);
  while (accept(tokens, ".")) path += `.${readName(tokens)}`;
  return path;
}

export function readInteger(tokens: Tokens): number {
  if (DECIMAL.test(peek(tokens))) return Number(tokens.list[tokens.at++]);
  const digits = readMatch(tokens, /^(0[0-7]*|0x[\da-f]+)$/i, "a whole number");
  return Number(digits.replace(/^0(?=\d)/, "0o"));
}

/** A 32-bit number, as an enum's are. */
export function readSigned(tokens: Tokens): number {
  const number = accept(tokens, "-") ? 0 - readInteger(tokens) : readInteger(tokens);
  if (number !== (number | 0))
    refuse(tokens, tokens.at - 1, "This number does not fit in 32 bits. Choose a smaller one.");
  return number;
}

export function isString(token: string): boolean {
  return token[0] === '"' || token[0] === "'";
}

/** Strings that stand side by side are one. */
export function readBytes(tokens: Tokens): Buffer {
  if (!isString(peek(tokens))) unexpected(tokens, "a string");
  const parts: Buffer[] = [];
  for (; isString(peek(tokens)); tokens.at++) {
    const token = peek(tokens);
    if (!token.slice(1).replace(/\\./g, "").endsWith(token.charAt(0)))
      refuse(tokens, tokens.at, "This string is not closed on its line. Add the closing quote.");
    parts.push(unescapeBytes(token.slice(1, -1)));
  }
  return Buffer.concat(parts);
}
