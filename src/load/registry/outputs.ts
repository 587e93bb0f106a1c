import { dirname, resolve, sep } from "node:path";
import { readText } from "../../base/files.js";
import { relativePath, withSlashes } from "../../base/paths.js";
import { suggestion } from "../../base/phrases.js";
import { InputError } from "../../base/problems.js";
import { HEADER_LIMIT, type Output, type Project } from "../../contract/project.js";
import { compileTemplate } from "../template.js";
import { type GoOutput, resolvePackages } from "./go-package.js";
import { type Registry, readRegistry } from "./validate.js";

const BUILT_IN = ["typescript", "rust", "go", "gate", "rust-gate", "go-gate", "markdown"];

/**
 * A path from the root of the registry's repository or, outside git, from the registry's folder. It
 * is the same whether or not another repository is checked out beside it.
 */
export function citation(path: string, { repository, registry }: Project["paths"]): string {
  return relativePath(repository ?? dirname(registry), path);
}

/** The outputs' paths in a registry of the past, which need not be valid today. */
export function outputPathsIn(text: string, folder: string): string[] {
  try {
    return Object.values(readRegistry(text, "").data.outputs ?? {}).flatMap((data) => {
      const path = typeof data === "string" ? data : data?.path;
      return path === undefined ? [] : resolve(folder, withSlashes(path));
    });
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

export function resolveOutputs(registry: Registry, paths: Project["paths"]): Output[] {
  const owners = new Map([
    [paths.registry, "the registry"],
    [paths.lock, "the lock"],
  ]);
  const inGo: GoOutput[] = [];
  const outputs = Object.entries(registry.data.outputs ?? {}).flatMap(([name, data]) => {
    const given = typeof data === "string" ? { path: data } : data;
    if (given?.path === undefined) return [];
    const path = resolve(dirname(paths.registry), withSlashes(given.path));
    const owner = owners.get(path);
    if (owner)
      registry.reject(
        ["outputs", name],
        `${given.path} is already the path of ${owner}. Choose another.`,
      );
    const nested = [...owners.keys()].find(
      (other) => other.startsWith(path + sep) || path.startsWith(other + sep),
    );
    if (nested !== undefined)
      registry.reject(
        ["outputs", name],
        `${given.path} and the path of ${owners.get(nested)} cannot both be files, as one is inside the other.`,
      );
    owners.set(path, `the ${name} output`);
    const { header, cite = citation(path, paths) } = given;
    const output: Output = { name, path, cite, header };
    const at = ["outputs", name];
    if (header !== undefined && header.length > HEADER_LIMIT)
      registry.reject([...at, "header"], `A header has at most ${HEADER_LIMIT} characters.`);
    if (header !== undefined && given.template !== undefined)
      registry.reject(
        [...at, "header"],
        "capword does not know how this language writes a comment. Put the header in the template.",
      );
    if (given.template === undefined && (name === "go" || name === "go-gate"))
      inGo.push({ output, path: given.path, package: given.package });
    else if (given.package !== undefined)
      registry.reject(
        [...at, "package"],
        'Only the built-in go and go-gate outputs have a "package". Remove it.',
      );
    if (name === "lock") registry.reject(at, '"lock" is the name of the lock. Choose another.');
    if (given.template !== undefined) {
      const template = resolve(dirname(paths.registry), withSlashes(given.template));
      const file = relativePath(paths.cwd, template);
      const source = readText(template, file);
      if (source === undefined)
        registry.reject(
          [...at, "template"],
          `There is no template ${given.template}. Paths are relative to the registry.`,
        );
      else if (template === path) registry.reject(at, "An output cannot be its own template.");
      else output.template = compileTemplate(source, file);
    } else if (!BUILT_IN.includes(name) && !registry.lost(at)) {
      registry.reject(
        at,
        `Unknown key "${name}".${suggestion(name, BUILT_IN)} An output of your own needs { path, template }.`,
      );
    }
    return [output];
  });
  resolvePackages(registry, inGo);
  return outputs;
}
