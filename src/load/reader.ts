// The one way in which a registry's protos are read: from the disk, or from a commit.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isFile, isFolder, readBytes, readText } from "../base/files.js";
import { relativePath } from "../base/paths.js";

/** Paths are absolute, and links are followed. `file` is a file's name in messages. */
export interface FileReader {
  fileName(path: string, cwd: string): string;
  isFile(path: string): boolean;
  isFolder(path: string): boolean;
  /**
   * The sorted paths, from `folder`, of the files below it whose names match. It passes over what
   * `isForeign`, and enters no link.
   */
  listFiles(folder: string, names: RegExp): string[];
  /** Returns nothing for a file that does not exist. */
  readBytes(path: string, file: string, limit: number): Uint8Array | undefined;
  readText(path: string, file: string, limit?: number): string | undefined;
}

/** Hidden files and installed packages, which no search looks at. */
export function isForeign(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

export function listFiles(folder: string, names: RegExp): string[] {
  const list = (prefix: string): string[] =>
    readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((item) => {
      if (isForeign(item.name)) return [];
      if (item.isDirectory()) return list(`${prefix}${item.name}/`);
      return names.test(item.name) ? [prefix + item.name] : [];
    });
  return list("").sort();
}

export const DISK: FileReader = {
  fileName: (path, cwd) => relativePath(cwd, path),
  isFile,
  isFolder,
  listFiles,
  readBytes,
  readText,
};
