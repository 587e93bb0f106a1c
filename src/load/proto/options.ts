// Reads options. Few of them show on the wire, so the rest are checked only for their brackets.
import { lastName } from "../../contract/types.js";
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
import { RULE_OPTIONS, type RuleValue } from "./validation-rules.js";

/** By name, as `features.field_presence`. A string is its bytes, and any other value its text. */
export type Options = Map<string, string | Buffer> & { rules?: RuleValue[] };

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
  const [option = "", ...path] = parts;
  if (Object.hasOwn(RULE_OPTIONS, /^\(\.?(.*)\)$/.exec(option)?.[1] ?? "")) {
    const names = path.map((part) => part.replace(/^\(.*\./, "("));
    options.rules = [...(options.rules ?? []), ...readRules(tokens, names)];
  } else if (CLOSERS.has(peek(tokens)) && name !== "default") readAggregate(tokens, name, options);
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

/** Reads a value in protobuf's text format, whole. An extension in it goes by its last name. */
function readRules(tokens: Tokens, path: string[], depth = 0): RuleValue[] {
  const closer = CLOSERS.get(peek(tokens));
  if (!closer) return [{ path, value: readScalar(tokens) }];
  tokens.at++;
  limitDepth(tokens, depth + 1);
  const isList = closer === "]";
  const values: RuleValue[] = isList ? [] : [{ path, value: "{}" }];
  while (!accept(tokens, closer)) {
    const inner = isList ? path : [...path, readKey(tokens)];
    for (const value of readRules(tokens, inner, depth + 1)) values.push(value);
    if (!accept(tokens, ",")) accept(tokens, ";");
  }
  return values;
}

function readKey(tokens: Tokens): string {
  const isExtension = accept(tokens, "[");
  const key = isExtension ? `(${lastName(readPath(tokens))})` : readName(tokens);
  if (isExtension) expect(tokens, "]");
  accept(tokens, ":");
  return key;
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
