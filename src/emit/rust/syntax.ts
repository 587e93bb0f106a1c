import { escapeCodePoint, visible } from "../../base/phrases.js";
import { unwrapped } from "../../contract/contract.js";
import { codeSpan, layOut, longestBackticks, paragraphs } from "../prose.js";

const WIDTH = 100;

/** The most that clippy's `too_long_first_doc_paragraph` allows. */
const FIRST_PARAGRAPH = 200;

const CODE_SPAN = /(?<!`)`[^`]+`(?!`)/g;

/** Whether rustdoc reads this line as the same text, and as nothing more. */
function isPlain(line: string): boolean {
  const outside = line.replace(CODE_SPAN, "code");
  if (/^[A-Za-z][A-Za-z\d ,.':]*$/.test(outside)) return true;
  return !/^(\s|[-+=:#>~]|\d+[.)](\s|$))|[`<>[\]\\*|~{}$]|&#?\w+;|:\/\/|(?<![\p{L}\d])_|_(?![\p{L}\d])/u.test(
    outside,
  );
}

/**
 * Any texts as one doc comment, a paragraph each. Rustdoc takes Markdown for links, HTML and
 * tests, so a text that has any is set as it was typed, in a `text` block. `summary` goes first
 * where the first paragraph is too long for rustdoc's list of items.
 */
export function rustComment(texts: string[], summary?: string): string {
  const blocks = texts.map((text) => {
    const lines = layOut(text, WIDTH - 4);
    const fence = "`".repeat(Math.max(3, longestBackticks(lines.join(" ")) + 1));
    return lines.every(isPlain) ? lines : [`${fence}text`, ...lines, fence];
  });
  const prose = blocks.find(([line]) => !line?.startsWith("```")) ?? [];
  const [first = ""] = prose.join("\n ").split("\n \n");
  if (summary !== undefined && first.length >= FIRST_PARAGRAPH) blocks.unshift([summary]);
  return paragraphs(blocks)
    .map((line) => `/// ${line}`.trimEnd())
    .join("\n");
}

/** A string literal for `#[deprecated]`, whose note rustdoc also reads as Markdown. */
export function rustNote(reason: string): string {
  const text = visible(unwrapped(reason));
  const quoted = (isPlain(text) ? text : codeSpan(text)).replace(/["\\]/g, "\\$&");
  return `"${quoted === quoted.normalize() ? quoted : quoted.replace(/[^ -~]/gu, escapeCodePoint)}"`;
}

/** The lints that this constant's name and comment would trip. */
export function rustAllowances(constant: string, comment: string): string[] {
  const prose = comment.replace(CODE_SPAN, "").replaceAll("/// TypeScript twin:", "");
  const isMixedCase = (word: string): boolean =>
    /[\p{L}\d]\p{Lu}/u.test(word) && /\p{Ll}/u.test(word);
  // Only a word with a capital inside it, or with more than ASCII, needs the slow test.
  const mayBeMixed = /\S[A-Z]|[^\n -~]/.test(prose);
  const looksLikeCode =
    /_|::|\(\)/.test(prose) || (mayBeMixed && prose.split(/\s+/).some(isMixedCase));
  return [
    ...(/[a-z]/.test(constant) ? ["non_upper_case_globals"] : []),
    ...(looksLikeCode ? ["clippy::doc_markdown"] : []),
  ];
}

/** Whether rustfmt would break this constant's line. */
export function isLongRust(constant: string, word: string): boolean {
  return `pub const ${constant}: &str = "${word}";`.length > WIDTH;
}

/**
 * A string literal. What cannot be seen is escaped, as rustc demands of some of it.
 * An unassigned character is not: a later Node may know it, and would then write another file.
 */
export function rustString(text: string): string {
  const quoted = text.replace(/["\\]/g, "\\$&").replace(/\p{Cs}/gu, "\ufffd");
  return `"${quoted.replace(/(?! )[\p{Cc}\p{Cf}\p{Co}\p{Z}]/gu, escapeCodePoint)}"`;
}

/** A literal of the text's UTF-8. */
export function rustBytes(text: string): string {
  const bytes = String.fromCharCode(...new TextEncoder().encode(text));
  const escaped = (byte: string): string =>
    `\\x${byte.charCodeAt(0).toString(16).padStart(2, "0")}`;
  return `b"${bytes.replace(/["\\]/g, "\\$&").replace(/[^ -~]/g, escaped)}"`;
}
