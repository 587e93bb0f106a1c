/** Puts `text` in place of what stands from the offset `start` up to `end`. */
export interface TextEdit {
  start: number;
  end: number;
  text: string;
}

export function insertion(offset: number, text: string): TextEdit {
  return { start: offset, end: offset, text };
}

/**
 * Edits a file's exact text, and keeps every other character. `editOf` sees the text with LF line
 * ends and no byte-order mark. The lines that it writes get the file's own line ends.
 */
export function editText(exact: string, editOf: (text: string) => TextEdit): string {
  const mark = exact.startsWith("\ufeff") ? "\ufeff" : "";
  const body = exact.slice(mark.length);
  const { start, end, text } = editOf(body.replace(/\r\n?/g, "\n"));
  const exactOffset = (offset: number): number => {
    let at = 0;
    for (let count = 0; count < offset; count++) at += body.startsWith("\r\n", at) ? 2 : 1;
    return at;
  };
  const lineEnd = ["\r\n", "\n", "\r"].find((each) => body.includes(each)) ?? "\n";
  const [before, after] = [body.slice(0, exactOffset(start)), body.slice(exactOffset(end))];
  return mark + before + text.replaceAll("\n", lineEnd) + after;
}

/** How many characters stand before this offset in its line. */
export function columnAt(text: string, offset: number): number {
  return offset - text.slice(0, offset).lastIndexOf("\n") - 1;
}

/** Where the line after this offset starts, or the text ends. */
export function nextLine(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}
