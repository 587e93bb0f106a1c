// The registry's `reverse`: what agents send. It is read as a registry of its own, by the same code.

import type { Contract } from "../../contract/contract.js";
import { reversePath } from "../../contract/registry-path.js";
import type { Registry } from "./validate.js";

export function reverseRegistry(registry: Registry): Registry {
  const { protocol, reverse = {} } = registry.data;
  const { sends, calls, serves, receives, platforms, ...own } = reverse ?? {};
  const hasRoots = Boolean(sends?.length || calls?.length || serves?.length || receives?.length);
  if (hasRoots && !protocol && !registry.lost(["protocol"]))
    registry.reject(
      ["reverse"],
      'reverse needs "protocol" in the registry, which says where the protos are.',
    );
  const roots = hasRoots
    ? { sends, calls, serves, receives, external: protocol?.external }
    : undefined;
  return {
    data: { ...own, protocol: roots, agents: platforms },
    problems: registry.problems,
    place: (path) => registry.place(reversePath(path)),
    reject: (path, message) => registry.reject(reversePath(path), message),
    typed: (path) => registry.typed(reversePath(path)),
    lost: (path) =>
      path.length === 1 && path[0] === "protocol"
        ? ["sends", "calls", "serves", "receives"].some((key) => registry.lost(["reverse", key])) ||
          registry.lost(path)
        : registry.lost(reversePath(path)),
  };
}

/** The gate tells the direction by the root, and a peer's words by their names. */
export function keepDirectionsApart(
  registry: Registry,
  forward: Contract,
  reverse: Contract,
): void {
  for (const name of [...reverse.words.keys()].filter((each) => forward.words.has(each)))
    registry.reject(
      ["reverse", "words", name],
      `${name} is already a word that agents announce. A name is a word in one direction only.`,
    );
  for (const key of ["calls", "serves", "receives"] as const)
    for (const name of reverse[key] ?? []) {
      const isShared =
        forward.serves?.includes(name) || (key === "serves" && forward.services.has(name));
      if (isShared)
        registry.reject(
          ["reverse", key],
          `${name} is under "protocol" too, and a method's path can stand for one direction only. Under "reverse", list its messages by name, in "sends" and "receives".`,
        );
    }
  for (const key of ["sends", "calls"] as const)
    for (const name of reverse[key].filter((each) => forward[key].includes(each)))
      registry.reject(
        ["reverse", key],
        `${name} is under protocol.${key} too. A root is sent in one direction only: keep it where its sender is, and list it under the other's "receives".`,
      );
}
