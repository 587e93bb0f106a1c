import { basename, dirname, join, resolve } from "node:path";
import { derived } from "../base/collections.js";
import { MEGABYTE, readNamedText, realPath } from "../base/files.js";
import { relativePath } from "../base/paths.js";
import { failOn, InputError } from "../base/problems.js";
import type { Contract } from "../contract/contract.js";
import { LOCK_NAME, type Project } from "../contract/project.js";
import { repositoryOf } from "./locate.js";
import { type parseProto, sharedParser } from "./proto/parse.js";
import { DISK, type FileReader } from "./reader.js";
import { nameInGo, validateConstants } from "./registry/constants.js";
import { declareContents } from "./registry/contents.js";
import { resolveDirection } from "./registry/direction.js";
import { citation, resolveOutputs } from "./registry/outputs.js";
import { readSchema } from "./registry/protos.js";
import { resolveGone, resolveReleased } from "./registry/released.js";
import { keepDirectionsApart, reverseRegistry } from "./registry/reverse.js";
import { type Registry, readRegistry } from "./registry/validate.js";

export const REGISTRY_LIMIT = 4 * MEGABYTE;

/** A project and its releases have most of their protos in common, so they share a parser. */
const parserOf = derived((_: Project["paths"]) => sharedParser());

export interface LoadOptions {
  /** What `path` and the files in messages are relative to. Default: the working directory. */
  cwd?: string;
  /** The registry's text, in place of the file's. */
  text?: string;
  /** Where the protos are read. Default: the disk. */
  reader?: FileReader;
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
  const { reader = DISK } = options;
  const { forward, reverse } = resolveDirections(registry, paths, reader, parserOf(paths));
  const released = resolveReleased(registry);
  const outputs = resolveOutputs(registry, paths);
  failOn(registry.problems);

  const project: Project = {
    ...forward,
    outputs,
    released,
    registryText: text,
    sourceGlobs: (registry.data.sources ?? []).filter((glob) => glob !== undefined),
    external: registry.data.protocol?.external?.filter((name) => name !== undefined),
    paths,
    cite: citation(registryPath, paths),
  };
  return reverse ? { ...project, reverse: { ...project, ...reverse, isReverse: true } } : project;
}

/** The contract of another version of `today`'s registry, which is at `path` for `reader`. */
export function loadContract(
  reader: FileReader,
  path: string,
  text: string,
  today: Project,
): Contract {
  const file = reader.fileName(path, today.paths.cwd);
  const registry = readRegistry(text, file, ["outputs", "sources", "released"]);
  const paths = { ...today.paths, registry: path };
  const { forward } = resolveDirections(registry, paths, reader, parserOf(today.paths));
  failOn(registry.problems);
  return forward.contract;
}

type Direction = ReturnType<typeof resolveDirection>;

/** All that goes into the contract. */
function resolveDirections(
  registry: Registry,
  paths: Project["paths"],
  reader: FileReader,
  parse: typeof parseProto,
): { forward: Direction; reverse?: Direction } {
  const { protocol: data } = registry.data;
  const isSound = !["include", "files", "descriptors", "external"].some((key) =>
    registry.lost(["protocol", key]),
  );
  const protos = data && isSound ? readSchema(registry, data, paths, reader, parse) : undefined;
  if (data && protos) protos.isMisdeclared = !declareContents(registry, data, protos.schema);
  const forward = resolveDirection(
    registry,
    protos,
    registry.data.reverse ? "protocol" : undefined,
  );
  const reverse =
    registry.data.reverse && resolveDirection(reverseRegistry(registry), protos, "reverse");
  const { contract } = forward;
  if (data?.json) for (const each of [forward, reverse]) if (each) each.contract.json = true;
  validateConstants(registry, contract, reverse?.contract);
  if (reverse) {
    contract.reverse = reverse.contract;
    keepDirectionsApart(registry, contract, reverse.contract);
  }
  nameInGo(registry, contract);
  contract.gone = resolveGone(registry);
  return { forward, reverse: reverse ?? undefined };
}
