// Resolves one direction of the registry: its roots, words, harmless entries, agents and examples.

import { type Contract, emptyContract } from "../../contract/contract.js";
import type { Entry } from "../../contract/entries.js";
import type { Project, Sources } from "../../contract/project.js";
import type { RegistryPath } from "../../contract/registry-path.js";
import { resolveAnnouncements } from "./announced.js";
import { resolveEntry } from "./entries.js";
import { resolveExamples } from "./examples.js";
import type { Protos } from "./protocol.js";
import { resolveProtocol } from "./protocol.js";
import type { Scope } from "./spelling.js";
import type { Registry } from "./validate.js";
import { type EntryResolver, resolveWords } from "./words.js";
import type { Path } from "./yaml.js";

export function resolveDirection(
  registry: Registry,
  protos: Protos | undefined,
  section?: Scope["section"],
): Pick<Project, "contract" | "sources" | "verify"> {
  const { protocol: data, oldest, words, verify } = registry.data;
  const schema = protos?.schema;
  const before = registry.problems.length;
  const contract: Contract = {
    ...emptyContract(),
    ...(data && protos && resolveProtocol(registry, data, protos)),
    ...(oldest && { oldest }),
  };
  // If a root failed to load, correct uses of its types would be reported as unknown.
  const hasRoots =
    registry.problems.length === before && !registry.lost(["protocol"]) && !protos?.isMisdeclared;
  const scope = { types: contract, declared: schema ?? contract, section };

  const entryPaths = new Map<Entry, Path>();
  const resolver: EntryResolver = (item, at) => {
    if (!data && !registry.lost(["protocol"]))
      registry.reject(
        at,
        'A use needs "protocol" in the registry. Add that, or leave this list empty.',
      );
    if (!schema || !hasRoots) return undefined;
    const entry = resolveEntry(registry, scope, item, at);
    if (entry) entryPaths.set(entry, at);
    return entry;
  };
  Object.assign(contract, resolveWords(registry, resolver));
  const canResolve = hasRoots && (schema !== undefined || !data);
  const hasExamples = verify || Object.values(words ?? {}).some((word) => word?.examples?.length);
  const examples =
    hasExamples && canResolve ? resolveExamples(registry, contract, scope.declared) : undefined;
  if (canResolve) resolveAnnouncements(registry, scope);

  const entryPath = (entry: Entry): RegistryPath => (entryPaths.get(entry) ?? []) as RegistryPath;
  const sources: Sources = {
    registry: (...at) => registry.place(at),
    entry: (entry) => registry.place(entryPath(entry)),
    entryPath,
    example: (example) => registry.place(examples?.paths.get(example) ?? []),
    declaration: (name) => schema?.locate(name) ?? registry.place(["protocol"]),
  };
  return { contract, sources, verify: examples?.verify };
}
