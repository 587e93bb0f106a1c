// What the uses of strings and of map keys share.
import * as z from "zod/mini";
import { NameError } from "./kind.js";

/** Exactly `text`, or anything that starts with it. */
export interface Pattern {
  text: string;
  prefix: boolean;
}

const MAX_LENGTH = 500;

export const QUOTED = `"(?:[^"\\\\]|\\\\.)*"|'[^']*'`;

export const PATTERN_LOCK = { text: z.string(), prefix: z.boolean() };

export function readPattern(quoted: string, name: string): Pattern {
  const prefix = quoted.at(-2) === "*";
  let text = quoted.slice(1, prefix ? -2 : -1);
  if (prefix && text === "")
    throw new NameError(`A bare "*" is every string. Name the field alone: ${name}.`);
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
  return { text, prefix };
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

/** A prefix ends in a character that no registry can spell, so that it matches no longer pattern. */
export function leastText({ text, prefix }: Pattern): string {
  return prefix ? `${text}\ud800` : text;
}
