// Reading files from the disk, within a limit.
import {
  closeSync,
  openSync,
  readFileSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { InputError } from "./problems.js";
import { errorCode, systemCause } from "./system-errors.js";
import { decodeText } from "./text.js";

export const MEGABYTE = 1024 * 1024;

/** For a lock, and any other file that has no limit of its own. */
export const FILE_LIMIT = 64 * MEGABYTE;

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

/** Returns nothing for a file that does not exist. It may be a pipe. `file` is its name in messages. */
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
    message = overLimit(limit);
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    message = `Cannot read this file: ${systemCause(error)}.`;
  }
  throw new InputError([{ file, message }]);
}

export function overLimit(limit: number): string {
  return `This file is over the limit of ${limit / MEGABYTE} MB.`;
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

/** For a file that capword comes upon. Opening a pipe there would wait for a writer for ever. */
export function readText(path: string, file: string, limit = FILE_LIMIT): string | undefined {
  const stats = statsOf(path);
  if (stats && !stats.isFile() && !stats.isDirectory())
    throw new InputError([{ file, message: "This is a pipe or a device, not a file." }]);
  return readNamedText(path, file, limit);
}

/** For a file that the user names, which may be a pipe. */
export function readNamedText(path: string, file: string, limit: number): string | undefined {
  const bytes = readBytes(path, file, limit);
  return bytes && decodeText(bytes, file);
}

/** The path with its links followed, or as it is where there is no such file. */
export function realPath(path: string): string {
  return statsOf(path) ? realpathSync(path) : path;
}
