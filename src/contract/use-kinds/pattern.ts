// What the uses of strings and of map keys share.
import { FIELD_MASK, type Field, scalarOf } from "../types.js";
import { type Glob, NameError } from "./kind.js";

/** Exactly `text`, or anything that starts with it. */
export interface Pattern {
  text: string;
  prefix: boolean;
}

const MAX_LENGTH = 500;

export const QUOTED = `"(?:[^"\\\\]|\\\\.)*"|'[^']*'`;

export function readPattern(quoted: string, name: string): Pattern {
  const prefix = quoted.at(-2) === "*";
  const text = quoted.slice(1, prefix ? -2 : -1);
  if (prefix && text === "")
    throw new NameError(`A bare "*" is every string. Name the field alone: ${name}.`);
  return { text: unescaped(text, quoted), prefix };
}

/** `written` is a part of what stands between the quotes of `quoted`. */
export function unescaped(written: string, quoted: string): string {
  let text = written;
  try {
    if (quoted.startsWith('"')) text = JSON.parse(`"${text}"`);
  } catch {
    throw new NameError(
      `${quoted} has a bad escape. Strings are written as in JSON, with \\\\ for a backslash.`,
    );
  }
  if (/\p{Cs}/u.test(text))
    throw new NameError(`${quoted} has half of a surrogate pair, which no message can hold.`);
  if (text.length > MAX_LENGTH)
    throw new NameError(`A string in a use has at most ${MAX_LENGTH} characters. Use a prefix.`);
  return text;
}

export function holdsText(field: Field): boolean {
  return scalarOf(field) === "string" || field.type === FIELD_MASK;
}

/** Whether a string in this spelling has a star that looks like a glob's, and is only a star. */
export function hasInnerStar(spelling: string): boolean {
  const strings = spelling.matchAll(new RegExp(`(~\\s*)?(${QUOTED})`, "g"));
  return [...strings].some(
    ([, isGlob, quoted = ""]) => !isGlob && quoted.slice(1, -2).includes("*"),
  );
}

export function globOf({ text, prefix }: Pattern): Glob {
  return prefix ? [text, ""] : [text];
}

export function spellGlob(glob: Glob): string {
  const parts = glob.map((part) => JSON.stringify(part).slice(1, -1).replaceAll("*", "\\u002a"));
  return `"${parts.join("*")}"`;
}

/** Each part is looked for once, as far left as it goes, so nothing is tried twice. */
export function matchesGlob([first = "", ...rest]: Glob, text: string): boolean {
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const part of rest) {
    const found = text.indexOf(part, at);
    if (found < 0) return false;
    at = found + part.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

export function spellPattern({ text, prefix }: Pattern): string {
  return prefix ? JSON.stringify(`${text}*`) : JSON.stringify(text).replace(/\*"$/, '\\u002a"');
}

export function patternKey({ text, prefix }: Pattern): string {
  return `${prefix ? "*" : "="}${text}`;
}

export function matchesPattern(pattern: Pattern, text: string | undefined): boolean {
  return pattern.prefix ? text?.startsWith(pattern.text) === true : text === pattern.text;
}

export function patternsMatching(text: string | undefined): Pattern[] {
  if (text === undefined) return [];
  const prefixes = Array.from({ length: Math.min(text.length, MAX_LENGTH) }, (_, last) => ({
    text: text.slice(0, last + 1),
    prefix: true,
  }));
  return [...prefixes, { text, prefix: false }];
}

/** A character that no registry can spell. */
export const UNSPELLED = "\ud800";

/** A prefix ends in that character, so that it matches no longer pattern. */
export function leastText({ text, prefix }: Pattern): string {
  return prefix ? text + UNSPELLED : text;
}
