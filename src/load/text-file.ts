import { closeSync, openSync, readFileSync, readSync, type Stats, statSync } from "node:fs";
import { relative, sep } from "node:path";
import { InputError } from "../model/problems.js";

export const MEGABYTE = 1024 * 1024;

/** For a lock, and any other file that has no limit of its own. */
export const FILE_LIMIT = 64 * MEGABYTE;

/** A path as messages and generated files give it: relative, with `/`. */
export function relativePath(from: string, path: string): string {
  return relative(from, path).split(sep).join("/") || ".";
}

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** The system's words for a failed call, without the call and the absolute path. */
export function systemCause(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return /^[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isFile(path: string): boolean {
  return statsOf(path)?.isFile() === true;
}

export function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() === true;
}

/** The encoding that these first bytes show. UTF-16 is known by its mark, or by its zero bytes. */
export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  if ((first === 0xff && second === 0xfe) || (first && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** Text as editors save it, without a byte-order mark and with LF line ends. */
export function decodeText(bytes: Buffer): string {
  return decodeExactly(bytes)
    .replace(/^\ufeff/, "")
    .replace(/\r\n?/g, "\n");
}

/** The text with its mark and its line ends, so that `encodeLike` gives the same bytes back. */
export function decodeExactly(bytes: Buffer): string {
  const encoding = encodingOf(bytes);
  return encoding === "utf-8"
    ? bytes.toString()
    : new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
}

export function encodeLike(original: Buffer, text: string): Buffer {
  const encoding = encodingOf(original);
  const bytes = Buffer.from(text, encoding === "utf-8" ? "utf8" : "utf16le");
  return encoding === "utf-16be" ? bytes.swap16() : bytes;
}

/** Returns nothing for a file that does not exist. `file` is its name in messages. */
export function readBytes(path: string, file: string, limit: number): Buffer | undefined {
  let message: string;
  try {
    const stats = statSync(path);
    // A pipe or a device has no size to go by.
    const bytes =
      stats.size > limit
        ? undefined
        : stats.isFile()
          ? readFileSync(path)
          : readAtMost(path, limit + 1);
    if (bytes && bytes.length <= limit) return bytes;
    message = `This file is over the limit of ${limit / MEGABYTE} MB.`;
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    message = `Cannot read this file: ${systemCause(error)}.`;
  }
  throw new InputError([{ file, message }]);
}

function readAtMost(path: string, most: number): Buffer {
  const bytes = Buffer.allocUnsafe(most);
  const descriptor = openSync(path, "r");
  try {
    let length = 0;
    for (let read = 1; read > 0 && length < most; length += read)
      read = readSync(descriptor, bytes, length, most - length, null);
    return bytes.subarray(0, length);
  } finally {
    closeSync(descriptor);
  }
}

export function readText(path: string, file: string, limit = FILE_LIMIT): string | undefined {
  const bytes = readBytes(path, file, limit);
  return bytes && decodeText(bytes);
}
