// Reads options. Few of them show on the wire, so the rest are checked only for their brackets.
import {
  accept,
  expect,
  isString,
  limitDepth,
  peek,
  readBytes,
  readMatch,
  readName,
  readPath,
  type Tokens,
  unexpected,
} from "./tokens.js";

/** By name, as `features.field_presence`. A string is its bytes, and any other value its text. */
export type Options = Map<string, string | Buffer>;

const CLOSERS = new Map([
  ["{", "}"],
  ["<", ">"],
  ["[", "]"],
]);

/** Reads `name = value`. */
function readOption(tokens: Tokens, options: Options): void {
  const parts: string[] = [];
  do {
    const isCustom = accept(tokens, "(");
    parts.push(isCustom ? `(${readPath(tokens)})` : readName(tokens));
    if (isCustom) expect(tokens, ")");
  } while (accept(tokens, "."));
  const name = parts.join(".");
  expect(tokens, "=");
  if (CLOSERS.has(peek(tokens)) && name !== "default") readAggregate(tokens, name, options);
  else options.set(name, readScalar(tokens));
}

/** Reads `[a = 1, b = 2]`, if that is next. */
export function readOptionList(tokens: Tokens): Options | undefined {
  if (!accept(tokens, "[")) return undefined;
  const options: Options = new Map();
  do readOption(tokens, options);
  while (accept(tokens, ","));
  expect(tokens, "]");
  return options;
}

/** Reads `option a = 1;`. */
export function readOptionLine(tokens: Tokens, options: Options): void {
  expect(tokens, "option");
  readOption(tokens, options);
  expect(tokens, ";");
}

function readScalar(tokens: Tokens): string | Buffer {
  if (isString(peek(tokens))) return readBytes(tokens);
  const sign = accept(tokens, "-") ? "-" : "";
  if (!sign) accept(tokens, "+");
  return sign + readMatch(tokens, /^(\w|\.\d)/, "a value");
}

/** Keeps the outermost `key: value` pairs, since `features` may be written so. */
function readAggregate(tokens: Tokens, name: string, options: Options): void {
  const open: string[] = [];
  do {
    const token = peek(tokens);
    const closer = CLOSERS.get(token);
    if (closer) open.push(closer);
    else if (token === open.at(-1)) open.pop();
    else if (/^([}>\]=]|$|\/\*)/.test(token)) unexpected(tokens, `"${open.at(-1)}"`);
    else if (token === ":" && open.length === 1)
      options.set(`${name}.${peek(tokens, -1)}`, peek(tokens, 1));
    if (isString(token)) readBytes(tokens);
    else tokens.at++;
    limitDepth(tokens, open.length);
  } while (open.length > 0);
}
