// Lays out a person's text for a comment. The languages' own hazards are in their own files.

import { visible } from "../base/phrases.js";
import { unwrapped, type Word } from "../contract/contract.js";

/** Lines that start like this were laid out on purpose, and are not run together. */
const STRUCTURED = /^(\s|[-*+>#|]|\d+[.)]\s|```|~~~)/;

/** Most texts are like this, and need only be wrapped. */
const ONE_PLAIN_LINE = /^[A-Za-z][ -~]*[!-~]$/;

/** The text's lines, wrapped to `width` where they are running prose. */
export function layOut(text: string, width: number): string[] {
  if (ONE_PLAIN_LINE.test(text) && !text.includes("  ")) return wrap(text, width);
  const lines = visible(text.replace(/\r\n?/g, "\n")).replaceAll("\t", "    ").trim().split("\n");
  const paragraphs = lines
    .map((line) => line.trimEnd())
    .join("\n")
    .split(/\n{2,}/);
  let inFence = false;
  return paragraphs.flatMap((paragraph, index) => {
    const own = paragraph.split("\n");
    const isProse = !inFence && !own.some((line) => STRUCTURED.test(line));
    for (const line of own) if (/^\s*(```|~~~)/.test(line)) inFence = !inFence;
    const laidOut = isProse
      ? wrap(own.join(" ").replace(/ {2,}/g, " "), width)
      : own.length === 1 && !inFence
        ? wrap(paragraph, width)
        : own;
    return index > 0 ? ["", ...laidOut] : laidOut;
  });
}

function wrap(text: string, width: number): string[] {
  if (text.length <= width) return [text];
  const lines: string[] = [];
  // A code span stays on one line.
  for (const word of text.match(/(?:`[^`]{1,60}`|[^ ])+/g) ?? []) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width)
      lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** A word's `why`, unless it only repeats its `means`. */
export function ownWhy({ means, why }: Word): string | undefined {
  return unwrapped(why) === unwrapped(means) ? undefined : why;
}

/** Markdown's code span, for any text. */
export function codeSpan(text: string): string {
  const fence = "`".repeat(longestBackticks(text) + 1);
  return text.includes("`") ? `${fence} ${text} ${fence}` : `${fence}${text}${fence}`;
}

export function longestBackticks(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** Joins blocks of lines, with an empty line between them. */
export function paragraphs(blocks: string[][]): string[] {
  return blocks.flatMap((block, index) => (index > 0 ? ["", ...block] : block));
}

/** A label and a text. A text that starts with a list or a fence starts on a line of its own. */
export function labelled(label: string, text: string): string {
  return `${label}${STRUCTURED.test(text.trim()) ? "\n" : " "}${text.trim()}`;
}
