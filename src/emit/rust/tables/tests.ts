// The terms of a use of a field: as the runtime's `Test`, and as a refusal spells them.
import { found } from "../../../gate/runtime/facts.js";
import { byteStr, option, slice, utf8 } from "./statics.js";
import { type Field, partOf } from "./types.js";

/** Beyond every integer of 64 bits. */
const FAR = 2n ** 64n;

const BOUNDS: Record<string, { sign: string; range: (n: bigint) => string }> = {
  is: { sign: "=", range: (n) => `${n}, ${n}, true` },
  not: { sign: "!=", range: (n) => `${n}, ${n}, false` },
  below: { sign: "<", range: (n) => `-${FAR}, ${n - 1n}, true` },
  "at-most": { sign: "<=", range: (n) => `-${FAR}, ${n}, true` },
  above: { sign: ">", range: (n) => `${n + 1n}, ${FAR}, true` },
  "at-least": { sign: ">=", range: (n) => `${n}, ${FAR}, true` },
};

/** The globs of a `string`, `key` or `text` use, under `key`, `like` and `unlike`. */
export function globsOf([kind, , ...details]: string[]): Partial<Record<string, string[]>> {
  if (kind !== "text") {
    const text = found(details[1]).slice(1, -1);
    return { [kind === "key" ? "key" : "like"]: details[0] === "starts" ? [text, ""] : [text] };
  }
  const globs: Record<string, string[]> = {};
  let parts: string[] = [];
  for (const term of details) {
    if (term.startsWith("'")) parts.push(term.slice(1, -1));
    else globs[term] = parts = [];
  }
  return globs;
}

export function valueNumber(field: Field, name: string): number {
  return found(partOf(field, "value").values?.numbers.get(name));
}

export function testOf(field: Field, terms: string[]): string {
  const [kind, , detail = "", number = ""] = terms;
  const bound = (name: string, n: string | number): string =>
    `Bound(${found(BOUNDS[name]).range(BigInt(n))})`;
  if (kind === "field") return "Test::Set";
  if (kind === "value") return `Test::Number(${bound("is", valueNumber(field, detail))})`;
  if (kind === "number") return `Test::Number(${bound(detail, number)})`;
  if (kind === "count") return `Test::Count(${bound(detail, number)})`;
  if (kind === "bit") return `Test::Bit(${detail})`;
  if (kind === "held") return `Test::Held(${byteStr(utf8(detail))})`;
  const glob = (parts: string[]): string => slice(parts.map((part) => byteStr(utf8(part))));
  const { key, like, unlike = like } = globsOf(terms);
  const value = unlike && `(${glob(unlike)}, ${like !== undefined})`;
  return `Test::Text(${option(key && glob(key))}, ${option(value)})`;
}

/** The use as the registry spells it, where the field is called `name`. */
export function spelled(field: Field, name: string, terms: string[]): string {
  const [kind, , detail = "", number = ""] = terms;
  if (kind === "field") return name;
  if (kind === "value") return `${name} = ${detail}`;
  if (kind === "number") return `${name} ${found(BOUNDS[detail]).sign} ${number}`;
  if (kind === "count") return `count(${name}) ${found(BOUNDS[detail]).sign} ${number}`;
  if (kind === "held") return `${name} is ${detail}`;
  if (kind === "bit")
    return `${name} & ${field.bits?.get(Number(detail)) || `0x${(1n << BigInt(detail)).toString(16)}`}`;
  // Only in a `text` use is a star that is not last special.
  const isStar = (parts: string[]): RegExp =>
    kind === "text" ? /\*/g : parts.length === 1 ? /\*$/ : /(?!)/;
  const quoted = (parts: string[]): string => {
    const inner = (part: string): string => JSON.stringify(part).slice(1, -1);
    return `"${parts.map((part) => inner(part).replace(isStar(parts), "\\u002a")).join("*")}"`;
  };
  const isPlain = (parts: string[]): boolean => parts.length <= 2 && !parts[1];
  const { key, like, unlike } = globsOf(terms);
  return [
    name,
    key && `[${isPlain(key) ? "" : "~"}${quoted(key)}]`,
    like && ` ${isPlain(like) ? "=" : "~"} ${quoted(like)}`,
    unlike && ` != ${quoted(unlike)}`,
  ].join("");
}
