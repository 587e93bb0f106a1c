// The buf workspace that a folder holds, or lies in.
import { dirname, join, resolve } from "node:path";
import { relativePath } from "../../base/paths.js";
import { DISK, type FileReader } from "../reader.js";
import { BUF_FILE, bufModules, moduleOf } from "./buf.js";
import type { Include } from "./roots.js";

export interface Workspace {
  includes: Include[];
  /** Whether buf builds the file at this absolute path. */
  builds(path: string): boolean;
}

/** buf's files count at and below `folder`, and above it as far as the repository's root. */
export function findWorkspace(
  folder: string,
  cwd: string,
  repository: string = folder,
  reader: FileReader = DISK,
): Workspace | undefined {
  const paths = reader.listFiles(folder, BUF_FILE).map((name) => join(folder, name));
  for (let outer = folder; outer !== repository && outer !== dirname(outer); ) {
    outer = dirname(outer);
    paths.push(
      ...["buf.yaml", "buf.work.yaml"].map((name) => join(outer, name)).filter(reader.isFile),
    );
  }
  const modules = bufModules(
    paths.map((path) => relativePath(repository, path)),
    (name) => {
      const path = join(repository, name);
      const file = reader.fileName(path, cwd);
      return { file, text: reader.readText(path, file) ?? "" };
    },
    relativePath(repository, folder) || ".",
  );
  if (modules.length === 0) return undefined;
  const folders = new Set(modules.map((module) => resolve(repository, module.folder)));
  return {
    includes: [...folders].map((each) => ({ folder: each })),
    builds: (path) => moduleOf(modules, relativePath(repository, path)) !== undefined,
  };
}
