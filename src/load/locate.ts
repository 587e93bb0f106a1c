import { existsSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isFile } from "../base/files.js";
import { InputError } from "../base/problems.js";
import { REGISTRY_NAME } from "../contract/project.js";

/** The nearest folder at or above `from` that holds `name`. */
function folderWith(from: string, name: string): string | undefined {
  for (let folder = from; ; folder = dirname(folder)) {
    if (existsSync(join(folder, name))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

/** The root of the working tree that holds this folder. It needs no git program. */
export function repositoryOf(folder: string): string | undefined {
  return folderWith(folder, ".git");
}

export function nearestRegistry(cwd: string): string | undefined {
  const folder = folderWith(cwd, REGISTRY_NAME);
  return folder && join(folder, REGISTRY_NAME);
}

/** The registry that was named, or else the nearest one. A folder stands for the one in it. */
export function findRegistry(cwd: string, named?: string): string {
  if (named !== undefined) {
    const inside = resolve(cwd, named, REGISTRY_NAME);
    return isFile(inside) ? inside : resolve(cwd, named);
  }
  const nearest = nearestRegistry(cwd);
  if (nearest !== undefined) return nearest;
  throw new InputError(
    `There is no ${REGISTRY_NAME} in this folder or above it. Run \`capword init\`, or name one with --registry.`,
  );
}
