import { dirname, resolve } from "node:path";
import type { Output, Project } from "../../model/project.js";
import { repositoryOf, withSlashes } from "../paths.js";
import { relativePath } from "../text-file.js";
import type { Registry } from "./validate.js";

/** A path from the root of its repository or, outside git, from the registry's folder. */
export function citation(path: string, registry: string): string {
  const folder = dirname(registry);
  const root = repositoryOf(dirname(path)) ?? repositoryOf(folder) ?? folder;
  return relativePath(root, path);
}

export function resolveOutputs(registry: Registry, paths: Project["paths"]): Output[] {
  const owners = new Map([
    [paths.registry, "the registry"],
    [paths.lock, "the lock"],
  ]);
  return Object.entries(registry.data.outputs ?? {}).flatMap(([name, data]) => {
    const given = typeof data === "string" ? { path: data } : data;
    if (given?.path === undefined) return [];
    const path = resolve(dirname(paths.registry), withSlashes(given.path));
    const owner = owners.get(path);
    if (owner)
      registry.reject(
        ["outputs", name],
        `${given.path} is already the path of ${owner}. Choose another.`,
      );
    owners.set(path, `the ${name} output`);
    return [{ name, path, cite: given.cite ?? citation(path, paths.registry) }];
  });
}
