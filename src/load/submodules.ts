// A plain clone leaves each submodule's folder empty, which looks like protos that are missing.
import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { readText } from "../base/files.js";
import { relativePath } from "../base/paths.js";
import type { Problem } from "../base/problems.js";
import type { Project } from "../contract/project.js";

function holds(folder: string, path: string): boolean {
  return join(path, sep).startsWith(join(folder, sep));
}

/** One problem for each submodule that is not checked out, and is in or around an `include` folder. */
export function absentSubmodules({
  repository,
  include,
  cwd,
}: Pick<Project["paths"], "repository" | "include" | "cwd">): Problem[] {
  if (repository === undefined) return [];
  const list = join(repository, ".gitmodules");
  const file = relativePath(cwd, list);
  const lines = (readText(list, file) ?? "").split("\n");
  return lines.flatMap((text, index) => {
    const name = /^\s*path\s*=\s*"?(.+?)"?\s*$/.exec(text)?.[1];
    if (name === undefined) return [];
    const folder = join(repository, name);
    const isRead = include.some((each) => holds(each, folder) || holds(folder, each));
    if (!isRead || existsSync(join(folder, ".git"))) return [];
    const message = `The submodule ${name} is not checked out. If it has the protos, run \`git submodule update --init --recursive\`.`;
    return { file, line: index + 1, message };
  });
}
