// The one way in which a registry's protos are read: from the disk, or from a commit.
import { readdirSync } from "node:fs";
import { basename, join, sep } from "node:path";
import { isFile, isFolder, readBytes, readText, realPath } from "../base/files.js";
import { relativePath } from "../base/paths.js";
import { decodeText } from "../base/text.js";

/** Paths are absolute, and links are followed. `file` is a file's name in messages. */
export interface FileReader {
  fileName(path: string, cwd: string): string;
  isFile(path: string): boolean;
  isFolder(path: string): boolean;
  /**
   * The sorted paths, from `folder`, of the files below it whose names match. It passes over what
   * `isForeign`. A file that several linked folders lead to is listed once.
   */
  listFiles(folder: string, names: RegExp): string[];
  /** The path of something that exists, with its links followed. */
  realPath(path: string): string;
  /** Returns nothing for a file that does not exist. */
  readBytes(path: string, file: string, limit: number): Uint8Array | undefined;
  readText(path: string, file: string, limit?: number): string | undefined;
}

/** Hidden files and installed packages, which no search looks at. */
export function isForeign(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

/** What is below a folder, short of any link. Paths are from that folder. */
export interface Listing {
  files: string[];
  links: string[];
}

/** Bazel links its caches into a workspace, and they hold copies of the protos. */
const BUILD_LINK = /^bazel-/;

/** A reader's `listFiles`, made from a `list` that enters no link. */
export function listThroughLinks(
  top: string,
  names: RegExp,
  list: (folder: string) => Listing,
  reader: Pick<FileReader, "isFolder" | "realPath">,
): string[] {
  const realTop = reader.realPath(top);
  const prefixes = new Map([[realTop, ""]]);
  const byRealPath = new Map<string, string>();
  for (const [folder, prefix] of prefixes) {
    const add = (name: string): void => {
      const path = join(folder, name);
      if (names.test(basename(name)) && !byRealPath.has(path)) byRealPath.set(path, prefix + name);
    };
    const { files, links } = list(folder);
    files.forEach(add);
    for (const link of links.toSorted()) {
      if (!reader.isFolder(join(folder, link))) add(link);
      else if (!BUILD_LINK.test(basename(link))) {
        const target = reader.realPath(join(folder, link));
        const leadsBackUp = join(realTop, sep).startsWith(join(target, sep));
        if (!leadsBackUp && !prefixes.has(target)) prefixes.set(target, `${prefix}${link}/`);
      }
    }
  }
  return [...byRealPath.values()].sort();
}

function listOnDisk(folder: string): Listing {
  const listing: Listing = { files: [], links: [] };
  const prefixes = [""];
  for (const prefix of prefixes) {
    for (const item of readdirSync(join(folder, prefix), { withFileTypes: true })) {
      if (isForeign(item.name)) continue;
      if (item.isDirectory()) prefixes.push(`${prefix}${item.name}/`);
      else (item.isSymbolicLink() ? listing.links : listing.files).push(prefix + item.name);
    }
  }
  return listing;
}

export function listFiles(folder: string, names: RegExp): string[] {
  return listThroughLinks(folder, names, listOnDisk, DISK);
}

export const DISK: FileReader = {
  fileName: (path, cwd) => relativePath(cwd, path),
  isFile,
  isFolder,
  listFiles,
  realPath,
  readBytes,
  readText,
};

/** The disk as it would be with these texts, by absolute path, in files that it has. */
export function diskWith(texts: Map<string, string>): FileReader {
  const drafts = new Map([...texts].map(([path, text]) => [realPath(path), text]));
  return {
    ...DISK,
    readText(path, file, limit) {
      const draft = drafts.get(realPath(path));
      return draft === undefined
        ? readText(path, file, limit)
        : decodeText(Buffer.from(draft), file);
    },
  };
}
