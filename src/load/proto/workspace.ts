// The buf workspace that a folder on disk holds, or lies in.
import { dirname, join, resolve } from "node:path";
import { isFile, readText } from "../../support/files.js";
import { relativePath } from "../../support/paths.js";
import { BUF_FILE, bufModules, moduleOf } from "./buf.js";
import { type Include, listFiles } from "./roots.js";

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
  isWanted: (path: string) => boolean = () => true,
): Workspace | undefined {
  const paths = listFiles(folder, BUF_FILE).map((name) => join(folder, name));
  for (let outer = folder; outer !== repository && outer !== dirname(outer); ) {
    outer = dirname(outer);
    paths.push(...["buf.yaml", "buf.work.yaml"].map((name) => join(outer, name)).filter(isFile));
  }
  const modules = bufModules(
    paths.filter(isWanted).map((path) => relativePath(repository, path)),
    (name) => {
      const path = join(repository, name);
      const file = relativePath(cwd, path);
      return { file, text: readText(path, file) ?? "" };
    },
  );
  if (modules.length === 0) return undefined;
  const folders = new Set(modules.map((module) => resolve(repository, module.folder)));
  return {
    includes: [...folders].map((each) => ({ folder: each })),
    builds: (path) => moduleOf(modules, relativePath(repository, path)) !== undefined,
  };
}
