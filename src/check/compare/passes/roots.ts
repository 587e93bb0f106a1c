// The pass over roots and methods.
// In: the comparison. Out: those that were dropped, reshaped, or added with nothing to name them.

import { groupBy, uniqueBy } from "../../../base/collections.js";
import { allEntries, entriesByUse, sendingServices } from "../../../contract/contract.js";
import { type Root, reachable, rootsOf } from "../../../contract/reach.js";
import type { Method, Types } from "../../../contract/types.js";
import { methodUse, ownerOf, type Use, useKey } from "../../../contract/uses.js";
import type { Change } from "../changes.js";
import { type Comparison, unconditional, withStatus } from "../comparison.js";
import { likeness } from "../pair-roots.js";
import { comparable, type RootPair, type Side } from "../pairs.js";
import { reshapedRoot } from "../reshaped.js";
import { type Aspect, typeName } from "../shapes.js";

export function diffRoots(comparison: Comparison): Change[] {
  const unpaired = (side: Side): Root[] => {
    const key = (root: Root): string => `${root.sent} ${root.method ?? root.type}`;
    const paired = new Set(comparison.roots.map((root) => key(root[side])));
    return rootsOf(comparison[side]).filter((root) => !paired.has(key(root)));
  };
  const { calls, serves = [], receives } = comparison.after;
  const gone = unpaired("before");
  const lost =
    gone.length === 0
      ? []
      : allEntries(comparison.before).filter(
          ({ word, entry }) =>
            word &&
            !comparison.of.before.has(ownerOf(entry.use)) &&
            !comparison.after.services.has(ownerOf(entry.use)),
        );
  const dropped = groupBy(gone, (root) => {
    const [service = root.type] = root.method?.split("/") ?? [];
    const isServiceKept = [...(root.sent ? calls : receives), ...serves].includes(service);
    return root.method && isServiceKept ? root.method.replace("/", ".") : service;
  });
  const drops = [...dropped].map(([name, roots]): Change => {
    const inside = reachable(
      comparison.before,
      roots.map(({ type }) => type),
    ).add(name);
    const words = lost.flatMap(({ word, entry }) =>
      word && inside.has(ownerOf(entry.use)) ? [word] : [],
    );
    return { kind: "root-dropped", name, words: [...new Set(words)] };
  });
  const added = unpaired("after");
  // An old agent never calls a new method, so one under `serves` is no addition. But where a message
  // has left `sends`, the method may be that same traffic, with changes that nothing has compared.
  const hasLostMessage = gone.some(({ sent, method }) => sent && !method);
  return [
    ...drops,
    ...comparison.roots.flatMap((root) => reshaped(comparison, root)),
    ...additions(
      comparison,
      added.filter((root) => root.sent),
    ).filter(({ use, behind }) => behind || hasLostMessage || !serves.includes(ownerOf(use))),
    ...unsettled(comparison, gone, added),
  ];
}

/**
 * If the root Cmd is dropped and the root Order is added, Order may be Cmd renamed, with changes
 * that nothing has compared. A sent root is then safe only if a new word keeps it from old agents.
 */
function unsettled(comparison: Comparison, gone: Root[], added: Root[]): Change[] {
  return added.flatMap(({ type: name, sent, method }): Change[] => {
    if (method) return [];
    const was = gone
      .filter((root) => !root.method && root.sent === sent)
      .map(({ type }) => type)
      .filter((type) => sent || likeness(comparison, type, name) > 0);
    if (was.length === 0) return [];
    const entries = entriesByUse(comparison.after).get(useKey({ kind: "root", type: name })) ?? [];
    const words = withStatus(comparison, entries, "new");
    const isGated =
      words.some(({ entry }) => !entry.with) ||
      (words.length > 0 && words.length === entries.length);
    return sent && isGated ? [] : [{ kind: "root-unsettled", name, sent, was }];
  });
}

function reshaped(comparison: Comparison, root: RootPair): Change[] {
  const { before, after } = root;
  const use: Use = after.method ? methodUse(after.method) : { kind: "root", type: after.type };
  const streams = (types: Types): NonNullable<Method["streams"]> | "none" =>
    (use.kind === "method" && types.services.get(use.service)?.methods.get(use.method)?.streams) ||
    "none";
  const [was, is] = [streams(comparison.before), streams(comparison.after)];
  const aspects: Aspect[] = [];
  if (!comparable(comparison, before.type, after.type)) {
    const [from, to] = [
      typeName(comparison.before, before.type),
      typeName(comparison.after, after.type),
    ];
    aspects.push({ of: "type", from, to });
  }
  if (was !== is) aspects.push({ of: "streaming", from: was, to: is });
  return aspects.length > 0 ? reshapedRoot(comparison, root, use, aspects) : [];
}

/** A new service is one addition, unless some of its methods are named and others are not. */
function additions(comparison: Comparison, roots: Root[]): Extract<Change, { kind: "addition" }>[] {
  if (roots.length === 0) return [];
  const { before, after } = comparison;
  // An entry of a released word counts as naming a new root here, because that is already reported
  // as a change to its `covers`.
  const named = new Set(unconditional(allEntries(after)).map(({ entry }) => useKey(entry.use)));
  const isNamed = (use: Use): boolean => named.has(useKey(use));
  const words = new Map(
    allEntries(before).flatMap(({ word, entry: { use } }) =>
      use.kind === "service" && ["frozen", "edited"].includes(comparison.status({ word }))
        ? [[use.service, word]]
        : [],
    ),
  );
  const partly = new Set(
    roots.flatMap(({ method }) =>
      method && isNamed(methodUse(method)) ? [methodUse(method).service] : [],
    ),
  );
  const unnamed = roots.flatMap(({ type, method }): Use[] => {
    const use: Use = method ? methodUse(method) : { kind: "root", type };
    if (isNamed(use)) return [];
    if (use.kind !== "method" || sendingServices(before).includes(use.service)) return [use];
    const service: Use = { kind: "service", service: use.service };
    return isNamed(service) ? [] : [partly.has(use.service) ? use : service];
  });
  return uniqueBy(unnamed, useKey).map((use) => ({
    kind: "addition",
    use,
    behind: use.kind === "method" ? words.get(use.service) : undefined,
  }));
}
