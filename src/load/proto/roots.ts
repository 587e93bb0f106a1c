// Import roots: the places where an import's name is looked up.
import { join } from "node:path";
import { MEGABYTE } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { DISK, type FileReader } from "../reader.js";

const PROTO_LIMIT = 16 * MEGABYTE;

/** A folder on disk, or one in a commit. */
export interface ImportRoot {
  /**
   * `path` is the same for a file that two roots share, and `realPath` also where a link leads to
   * it. `file` is its name in messages.
   */
  read(name: string): { path: string; realPath?: string; file: string; text: string } | undefined;
  /** The import names of all its protos. */
  list(): string[];
}

/** An item of `include`. With a `prefix`, the import `prefix/a.proto` is `folder/a.proto`. */
export interface Include {
  folder: string;
  prefix?: string;
}

/** The file that an import would be under this root. */
function pathOf({ folder, prefix }: Include, name: string): string | undefined {
  if (prefix === undefined) return join(folder, name);
  return name.startsWith(`${prefix}/`) ? join(folder, name.slice(prefix.length + 1)) : undefined;
}

/** The file that an import is, under the first root that has it. */
export function findImport(
  includes: Include[],
  name: string,
  reader: FileReader = DISK,
): string | undefined {
  return includes.map((each) => pathOf(each, name)).find((path) => path && reader.isFile(path));
}

/** The name by which a file is imported, under the first root that leads to it. */
export function importName(
  includes: Include[],
  path: string,
  reader: FileReader = DISK,
): string | undefined {
  return includes
    .map(({ folder, prefix }) => (prefix ? `${prefix}/` : "") + relativePath(folder, path))
    .find((name) => !/(^|\/)\.\.\//.test(name) && findImport(includes, name, reader) === path);
}

export function folderRoot(include: Include, cwd: string, reader: FileReader = DISK): ImportRoot {
  const { folder, prefix } = include;
  return {
    read(name) {
      const path = pathOf(include, name);
      return path === undefined ? undefined : readProtoText(path, cwd, reader);
    },
    list: () =>
      reader.listFiles(folder, /\.proto$/).map((name) => (prefix ? `${prefix}/${name}` : name)),
  };
}

export function readProtoText(
  path: string,
  cwd: string,
  reader: FileReader = DISK,
): ReturnType<ImportRoot["read"]> {
  const file = reader.fileName(path, cwd);
  const text = reader.readText(path, file, PROTO_LIMIT);
  return text === undefined ? undefined : { path, realPath: reader.realPath(path), file, text };
}

export function firstFound(roots: ImportRoot[], name: string): ReturnType<ImportRoot["read"]> {
  for (const root of roots) {
    const found = root.read(name);
    if (found) return found;
  }
  return undefined;
}
