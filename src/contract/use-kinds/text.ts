import { hasStringKeys } from "../types.js";
import { type Glob, NameError, type UseKind } from "./kind.js";
import { misfit } from "./misfit.js";
import {
  globOf,
  hasInnerStar,
  holdsText,
  matchesGlob,
  QUOTED,
  readPattern,
  spellGlob,
  unescaped,
} from "./pattern.js";

export interface Text {
  /** For a map, what the entry's key matches. */
  key?: Glob;
  /** What the string matches or, with `not`, does not. */
  glob?: Glob;
  not?: true;
}

function readGlob(quoted: string, isGlob: boolean, name: string): Glob {
  if (!isGlob) {
    if (!hasInnerStar(quoted)) return globOf(readPattern(quoted, name));
    throw new NameError(
      `Here only a final * is special in ${quoted}. For a glob, write ~ before it. For a plain star, write \\u002a.`,
    );
  }
  unescaped(quoted.slice(1, -1), quoted);
  const parts = quoted.slice(1, -1).split(/\*+/);
  if (parts.length > 1 && parts.join("") === "")
    throw new NameError(`A bare "*" is every string. Name the field alone: ${name}.`);
  return parts.map((part) => unescaped(part, quoted));
}

function isPattern(glob: Glob): boolean {
  return glob.length === 1 || (glob.length === 2 && glob[1] === "");
}

/** The message has a string or a map entry that a plain pattern cannot describe. */
export const text: UseKind<Text> = {
  form: 'Type.field ~ "a*b", Type.field["key"] = "text"',
  syntax: new RegExp(`^(?:\\[\\s*(~?)\\s*(${QUOTED})\\s*\\])?\\s*(?:(=|!=|~)\\s*(${QUOTED}))?$`),
  read([tilde, quotedKey, operator, quoted], { field }, name) {
    if (quotedKey && !hasStringKeys(field)) throw misfit(name, "a map with string keys", field);
    if (quoted && !holdsText(field))
      throw misfit(name, quotedKey ? "a map of strings" : "a string field", field);
    const key = quotedKey ? readGlob(quotedKey, tilde === "~", name) : undefined;
    const glob = quoted ? readGlob(quoted, operator === "~", name) : undefined;
    const only = operator === "!=" || (key && glob) ? undefined : (key ?? glob);
    if (only && isPattern(only))
      return { kind: key ? "key" : "string", text: only[0], prefix: only.length > 1 };
    return { ...(key && { key }), ...(glob && { glob }), ...(operator === "!=" && { not: true }) };
  },
  spell({ key, glob, not }) {
    const entry = key ? `[${isPattern(key) ? "" : "~"}${spellGlob(key)}]` : "";
    return glob ? `${entry} ${not ? "!=" : isPattern(glob) ? "=" : "~"} ${spellGlob(glob)}` : entry;
  },
  key: ({ key, glob, not }) => `:text${JSON.stringify([key, glob, not])}`,
  isPossible: ({ key, glob }, { field }) =>
    (!key || hasStringKeys(field)) && (!glob || holdsText(field)),
  matches: ({ key, glob, not = false }, setting) =>
    (!key || (setting.key !== undefined && matchesGlob(key, setting.key))) &&
    (!glob || (setting.text !== undefined && matchesGlob(glob, setting.text) !== not)),
  cuts: ({ key, glob }) => ({ keys: key && [key], texts: glob && [glob] }),
};
