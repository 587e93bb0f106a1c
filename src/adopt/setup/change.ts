import { FILE_LIMIT, readBytes, readText } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { decodeExactly, encodeLike } from "../../base/text.js";
import type { NewFile } from "../../base/write-files.js";

/** One part of preparing a repository. */
export interface Change extends NewFile {
  /** Such as "add the script capword:check". */
  what: string;
}

export interface Plan {
  changes: Change[];
  /** What is left for a person to do. */
  advice: string[];
}

/** A file's text, with its encoding and line ends kept, and the way back to bytes. */
export function openFile(path: string, cwd: string) {
  const file = relativePath(cwd, path);
  // Read as text first, which refuses a pipe.
  const bytes = readText(path, file) ? readBytes(path, file, FILE_LIMIT) : undefined;
  const text = bytes ? decodeExactly(bytes) : "";
  return {
    text,
    eol: text.includes("\r\n") ? "\r\n" : "\n",
    bytes,
    encode: (edited: string) => (bytes ? encodeLike(bytes, edited) : edited),
  };
}

/** Appends the lines that the file lacks. */
export function appendLines(path: string, cwd: string, lines: string[], what: string): Change[] {
  const { text, eol, bytes, encode } = openFile(path, cwd);
  const present = text.split("\n").map((line) => line.trim());
  const missing = lines.filter((line) => !present.includes(line));
  if (missing.length === 0) return [];
  const start = text === "" || text.endsWith("\n") ? "" : eol;
  const added = Buffer.from(encode(start + missing.join(eol) + eol));
  // The old bytes are not encoded again, which would spoil any that are not valid UTF-8.
  return [{ path, what, text: bytes ? Buffer.concat([bytes, added]) : added }];
}
