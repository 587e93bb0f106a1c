import { basename, dirname, join, resolve } from "node:path";
import type { Contract, Roots } from "../model/contract.js";
import type { Entry } from "../model/entries.js";
import { LOCK_NAME, type Project, type Sources } from "../model/project.js";
import type { Types } from "../model/types.js";
import { MEGABYTE, readNamedText, realPath } from "../support/files.js";
import { relativePath } from "../support/paths.js";
import { failOn, InputError } from "../support/problems.js";
import { repositoryOf } from "./locate.js";
import { resolveAnnouncements } from "./registry/announced.js";
import { resolveEntry } from "./registry/entries.js";
import { resolveExamples } from "./registry/examples.js";
import { citation, resolveOutputs } from "./registry/outputs.js";
import { resolveProtocol } from "./registry/protocol.js";
import { readSchema } from "./registry/protos.js";
import { resolveGone, resolveReleased } from "./registry/released.js";
import { readRegistry } from "./registry/validate.js";
import { type EntryResolver, resolveWords } from "./registry/words.js";
import type { Path } from "./registry/yaml.js";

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
  const schema = protos?.schema;
  const before = registry.problems.length;
  const protocol = data && protos ? resolveProtocol(registry, data, protos) : noProtocol();
  // Without all its roots, the protocol would make sound uses look wrong.
  const hasRoots = registry.problems.length === before && !registry.lost(["protocol"]);
  const contract: Contract = { ...protocol, words: new Map(), harmless: [], agents: new Map() };

  const entryPaths = new Map<Entry, Path>();
  const resolver: EntryResolver = (item, at) => {
    if (!data && !registry.lost(["protocol"])) {
      registry.reject(
        at,
        'A use needs "protocol" in the registry. Add that, or leave this list empty.',
      );
    }
    if (!schema || !hasRoots) return undefined;
    const entry = resolveEntry(registry, { types: contract, declared: schema }, item, at);
    if (entry) entryPaths.set(entry, at);
    return entry;
  };
  Object.assign(contract, resolveWords(registry, resolver));
  const { words, verify } = registry.data;
  const hasExamples = verify || Object.values(words ?? {}).some((word) => word?.examples?.length);
  const examples =
    hasExamples && hasRoots && (schema || !data)
      ? resolveExamples(registry, contract, schema ?? contract)
      : undefined;
  if ((schema && hasRoots) || !data)
    resolveAnnouncements(registry, { types: contract, declared: schema ?? contract });
  const released = resolveReleased(registry);
  contract.gone = resolveGone(registry);
  const outputs = resolveOutputs(registry, paths);
  failOn(registry.problems);

  const sources: Sources = {
    registry: (...at) => registry.place(at),
    entry: (entry) => registry.place(entryPaths.get(entry) ?? []),
    example: (example) => registry.place(examples?.paths.get(example) ?? []),
    declaration: (name) => schema?.locate(name) ?? registry.place(["protocol"]),
  };
  const sourceGlobs = (registry.data.sources ?? []).filter((glob) => glob !== undefined);
  return {
    contract,
    sources,
    outputs,
    ...released,
    sourceGlobs,
    external: data?.external?.filter((name) => name !== undefined),
    verify: examples?.verify,
    paths,
    cite: citation(registryPath, paths),
  };
}

function noProtocol(): Types & Roots {
  return {
    messages: new Map(),
    enums: new Map(),
    services: new Map(),
    sends: [],
    calls: [],
    receives: [],
  };
}
