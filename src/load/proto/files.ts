import { readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { nearest } from "../../model/phrases.js";
import { InputError, type Place, type Problem } from "../../model/problems.js";
import { MEGABYTE, readText, relativePath } from "../text-file.js";
import type { ProtoFile } from "./declarations.js";
import { parseProto } from "./parse.js";
import { wellKnownFile } from "./well-known.js";

const PROTO_LIMIT = 16 * MEGABYTE;

/** An import root: a folder on disk, or one in a commit. */
export interface ImportRoot {
  /** `path` is the same for a file that two roots share. `file` is its name in messages. */
  read(name: string): { path: string; file: string; text: string } | undefined;
  /** The import names of all its protos. */
  list(): string[];
}

export interface ProtoFiles {
  /** By import name. A file that has two names is here under both. */
  files: Map<string, ProtoFile>;
  paths: string[];
}

/** Hidden files and installed packages, which no search looks at. */
export function isForeign(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

export function folderRoot(folder: string, cwd: string): ImportRoot {
  const list = (prefix: string): string[] =>
    readdirSync(join(folder, prefix), { withFileTypes: true }).flatMap((item) => {
      const name = prefix + item.name;
      if (isForeign(item.name)) return [];
      if (item.isDirectory()) return list(`${name}/`);
      return item.name.endsWith(".proto") ? [name] : [];
    });
  return {
    read(name) {
      const path = join(folder, name);
      const file = relativePath(cwd, path);
      const text = readText(path, file, PROTO_LIMIT);
      return text === undefined ? undefined : { path, file, text };
    },
    list: () => list("").sort(),
  };
}

/** Parses the wanted files and all that they import, and nothing else. */
export function readProtos(
  roots: ImportRoot[],
  wanted: { name: string; place: () => Place }[],
  problems: Problem[],
): ProtoFiles {
  const files = new Map<string, ProtoFile>();
  const byPath = new Map<string, ProtoFile | undefined>();
  const queue = [...wanted];
  for (const { name, place } of queue) {
    if (files.has(name)) continue;
    try {
      const found = firstFound(roots, name);
      if (found && !byPath.has(found.path)) {
        // Marked first, so that a file that fails to parse is reported once.
        byPath.set(found.path, undefined);
        const parsed = parseProto(found.text, name, found.file);
        byPath.set(found.path, parsed);
        for (const imported of parsed.imports) {
          queue.push({ name: imported, place: () => parsed.locate(`import ${imported}`) });
        }
      }
      const file = found ? byPath.get(found.path) : wellKnownFile(name);
      if (file) files.set(name, file);
      else if (!found) problems.push({ ...place(), message: notFound(roots, name) });
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(...error.problems);
    }
  }
  return { files, paths: [...byPath.keys()] };
}

export function firstFound(roots: ImportRoot[], name: string): ReturnType<ImportRoot["read"]> {
  for (const root of roots) {
    const found = root.read(name);
    if (found) return found;
  }
  return undefined;
}

function notFound(roots: ImportRoot[], name: string): string {
  const all = roots.flatMap((root) => root.list());
  const namesake = all.find((other) => posix.basename(other) === posix.basename(name));
  const near = namesake ?? nearest(name, all);
  const hint = near
    ? ` Did you mean ${near}?`
    : " Add the folder that holds it there. With buf, `buf export . -o FOLDER` writes your dependencies too.";
  return `Cannot find "${name}" under any folder of protocol.include.${hint}`;
}
