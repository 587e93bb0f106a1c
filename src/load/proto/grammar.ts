import protobuf, { type IParserResult, type ReflectionObject } from "protobufjs";
import { ensure } from "../../model/collections.js";
import { unescapeBytes } from "./escapes.js";

export interface EnumValue {
  name: string;
  number: number;
}

/** What the parser saw, in order, whether or not it is consistent. */
export interface Syntax extends IParserResult {
  members: Map<object, ReflectionObject[]>;
  values: Map<object, EnumValue[]>;
}

const STRING = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const COMMENT = new RegExp(`${STRING.source}|//[^\\n]*|/\\*[^]*?(\\*/|$)`, "g");
const LITERAL = new RegExp(
  `${STRING.source}|\\b0X|([[,]\\s*)default(\\s*=\\s*)(?:((?:-\\s*)?[-+\\w.]+)|((?:(?:${STRING.source})\\s*)+))`,
  "g",
);

function lineEnds(text: string): string {
  return text.replace(/[^\n]+/g, "");
}

/**
 * Rewrites, line for line, what protobufjs misreads: a comment that touches a token, `0XFF`, and
 * defaults (it rounds 64-bit numbers, and knows only some escapes). A default becomes the option
 * `default_token` or `default_hex`.
 */
export function prepare(source: string): string {
  // Whole-line comments and indentation are most of a file, and need no callback.
  const trimmed = source.includes("/*")
    ? source
    : source.replace(/(^|\n)[ \t]*(?:\/\/[^\n]*)?/g, "$1");
  const bare = trimmed.replace(COMMENT, (text, closed) => {
    if (text.startsWith("//")) return "";
    if (text.startsWith("/*")) return closed ? ` ${lineEnds(text)}` : "/* ";
    return text;
  });
  if (!/\b0X|\bdefault\s*=/.test(bare)) return bare;
  return bare.replace(LITERAL, (text, before, equals, token?: string, strings?: string) => {
    if (token !== undefined)
      return `${before}default_token${equals}"${token.replace(/\s/g, "")}"${lineEnds(token)}`;
    if (strings === undefined) return text === "0X" ? "0x" : text;
    const bytes = Buffer.concat(
      (strings.match(STRING) ?? []).map((quoted) => unescapeBytes(quoted.slice(1, -1))),
    );
    return `${before}default_hex${equals}"${bytes.toString("hex")}"${lineEnds(strings)}`;
  });
}

/**
 * Runs the protobufjs parser and records what it would add to its tree. Its own `add` methods
 * take quadratic time in the size of a message, stop at the first duplicate without a line, and
 * drop the name `__proto__`. Parsing is synchronous, so no other code sees the stand-ins.
 */
export function parseSyntax(prepared: string): Syntax {
  const members: Syntax["members"] = new Map();
  const values: Syntax["values"] = new Map();
  function addMember(this: object, member: ReflectionObject): object {
    ensure(members, this, () => []).push(member);
    return this;
  }
  function addValue(this: object, name: string, number: number): object {
    ensure(values, this, () => []).push({ name, number });
    return this;
  }
  const { Namespace, Type, OneOf, Service, Enum } = protobuf;
  const originals = [Namespace, Type, OneOf, Service, Enum].map(({ prototype }) => {
    const original = { prototype, add: prototype.add };
    Object.assign(prototype, { add: prototype === Enum.prototype ? addValue : addMember });
    return original;
  });
  try {
    return { ...protobuf.parse(prepared, { keepCase: true }), members, values };
  } finally {
    for (const { prototype, add } of originals) Object.assign(prototype, { add });
  }
}
