import { basename, dirname, join, resolve } from "node:path";
import { LOCK_NAME, type Project } from "../model/project.js";
import { MEGABYTE, readNamedText, realPath } from "../support/files.js";
import { relativePath } from "../support/paths.js";
import { failOn, InputError } from "../support/problems.js";
import { repositoryOf } from "./locate.js";
import { validateConstants } from "./registry/constants.js";
import { declareContents } from "./registry/contents.js";
import { resolveDirection } from "./registry/direction.js";
import { citation, resolveOutputs } from "./registry/outputs.js";
import { readSchema } from "./registry/protos.js";
import { resolveGone, resolveReleased } from "./registry/released.js";
import { keepDirectionsApart, reverseRegistry } from "./registry/reverse.js";
import { readRegistry } from "./registry/validate.js";

export const REGISTRY_LIMIT = 4 * MEGABYTE;

export interface LoadOptions {
  /** What `path` and the files in messages are relative to. Default: the working directory. */
  cwd?: string;
  /** The registry's text, in place of the file's. */
  text?: string;
}

/** Reads a registry and its protos. Throws an `InputError` with every problem that it finds. */
export function load(path: string, options: LoadOptions = {}): Project {
  // Git knows a file only by its real path.
  const cwd = realPath(resolve(options.cwd ?? "."));
  const named = resolve(options.cwd ?? ".", path);
  const folder = realPath(dirname(named));
  const registryPath = join(folder, basename(named));
  const file = relativePath(cwd, registryPath);
  const text = options.text ?? readNamedText(registryPath, file, REGISTRY_LIMIT);
  if (text === undefined) throw new InputError([{ file, message: "There is no such registry." }]);
  const paths: Project["paths"] = {
    cwd,
    registry: registryPath,
    lock: join(folder, LOCK_NAME),
    include: [],
    protos: [],
    repository: repositoryOf(folder),
  };

  const registry = readRegistry(text, file);
  const { protocol: data } = registry.data;
  const isSound = !["include", "files", "descriptors", "external"].some((key) =>
    registry.lost(["protocol", key]),
  );
  const protos = data && isSound ? readSchema(registry, data, paths) : undefined;
  if (data && protos) protos.isMisdeclared = !declareContents(registry, data, protos.schema);
  const forward = resolveDirection(
    registry,
    protos,
    registry.data.reverse ? "protocol" : undefined,
  );
  const reverse =
    registry.data.reverse && resolveDirection(reverseRegistry(registry), protos, "reverse");
  const { contract } = forward;
  validateConstants(registry, contract, reverse?.contract);
  if (reverse) {
    contract.reverse = reverse.contract;
    keepDirectionsApart(registry, contract, reverse.contract);
  }
  const released = resolveReleased(registry);
  contract.gone = resolveGone(registry);
  const outputs = resolveOutputs(registry, paths);
  failOn(registry.problems);

  const project: Project = {
    ...forward,
    outputs,
    released,
    sourceGlobs: (registry.data.sources ?? []).filter((glob) => glob !== undefined),
    external: data?.external?.filter((name) => name !== undefined),
    paths,
    cite: citation(registryPath, paths),
  };
  return reverse ? { ...project, reverse: { ...project, ...reverse, isReverse: true } } : project;
}
