import { layOut, paragraphs } from "../prose.js";

const WIDTH = 80;

/** Any texts as one JSDoc comment, a paragraph each. `deprecated` adds that tag with its reason. */
export function typescriptComment(texts: string[], deprecated?: string): string {
  // An @ that starts a word would be a tag. tsc finds @internal even behind a backslash.
  const safe = (text: string): string =>
    text
      .replaceAll("*/", "*\\/")
      .replaceAll("@internal", "&#64;internal")
      .replace(/(?<![\w\\])@(?=\w)/g, "\\@");
  const tagged = deprecated === undefined ? [] : [`@deprecated ${safe(deprecated)}`];
  const lines = paragraphs([...texts.map(safe), ...tagged].map((text) => layOut(text, WIDTH - 3)));
  return ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */"].join("\n");
}

/** Whether Prettier would break this constant's line. */
export function isLongTypescript(constant: string, word: string): boolean {
  return `export const ${constant} = "${word}";`.length > WIDTH;
}

/** Any text as a string literal of printable ASCII, in the quotes that Prettier would choose. */
export function typescriptString(text: string): string {
  const quote = text.split('"').length > text.split("'").length ? "'" : '"';
  const escaped = text.replace(/[^ -~]|["'\\]|\$(?=\{)/g, (character) => {
    if (character === quote || character === "\\") return `\\${character}`;
    if (character === '"' || character === "'") return character;
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
  return quote + escaped + quote;
}
