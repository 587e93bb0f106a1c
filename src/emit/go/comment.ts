// Sets people's texts as Go comments that gofmt leaves alone, and that no tool takes for an order.

import { escapeCodePoint } from "../../base/phrases.js";
import { layOut, paragraphs } from "../prose.js";

const WIDTH = 97;

const LIST_ITEM = /^([-+*•]|\d+[.)])\s/;

/** An indent, a heading, a link, or the pairs of quotes that gofmt would make curly. */
const MARKUP = /^[\s#]|(?<!\w)\[|``|''/;

/** In a paragraph of one line, gofmt may take this for a heading. A full stop prevents it. */
const LIKE_HEADING = /^(?=\p{Lu})[^:]*[\p{L}\p{Nd}]$/u;

/** Tools act on a line that starts like this, however far it is indented. */
const ORDER = /^\s*(\+build|go:|Deprecated:)/;

function quoted(line: string): string {
  return `> ${line}`;
}

function disarmed(line: string): string {
  return ORDER.test(line) ? quoted(line) : line;
}

function linesOf(text: string): string[] {
  const lines = layOut(text, WIDTH).map((line) => line.trimEnd());
  return lines.filter((line, index) => line !== "" || lines[index - 1]);
}

function isPlain(lines: string[]): boolean {
  return !lines.some((line) => MARKUP.test(line) || LIST_ITEM.test(line));
}

function asProse(lines: string[]): string[] {
  return lines.map((line, index) => {
    const isAlone = !lines[index - 1] && !lines[index + 1];
    return ` ${isAlone && LIKE_HEADING.test(line) ? `${line}.` : line}`;
  });
}

/** As it was typed, in a code block. One that started with an item would be a list to gofmt. */
function asTyped(lines: string[]): string[] {
  const isList = LIST_ITEM.test(lines[0] ?? "");
  return lines.map((line) => `\t${isList ? quoted(line) : disarmed(line)}`);
}

function block(text: string): string[] {
  const lines = linesOf(text);
  return isPlain(lines) ? asProse(lines.map(disarmed)) : asTyped(lines);
}

function deprecation(reason: string): string[] {
  const [first = "", ...rest] = linesOf(`Deprecated: ${reason.trim()}`);
  return first.startsWith("Deprecated: ") && isPlain([first, ...rest])
    ? asProse([first, ...rest.map(disarmed)])
    : [" Deprecated: The word is retired, for this reason.", "", ...block(reason)];
}

/** A doc comment: capword's own `summary`, which starts with the name, and then any texts. */
export function goDocComment(summary: string, texts: string[], retired?: string): string {
  const blocks = [
    asProse(linesOf(summary).map(disarmed)),
    ...texts.map(block),
    ...(retired === undefined ? [] : [deprecation(retired)]),
  ];
  return paragraphs(blocks)
    .map((line) => `//${line}`.trimEnd())
    .join("\n");
}

/** A line of a `header`. Above the package clause, `go vet` objects to `+build` anywhere. */
export function goHeaderLine(line: string): string {
  return disarmed(line).replace(/\+(?=build)/g, escapeCodePoint);
}
