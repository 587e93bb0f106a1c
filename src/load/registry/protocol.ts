// Resolves the registry's `protocol`: from every declared type to those that the roots reach.

import { groupBy, known } from "../../base/collections.js";
import { listed } from "../../base/phrases.js";
import { report } from "../../base/problems.js";
import { type Roots, sendingServices } from "../../contract/contract.js";
import { reachable, rootsOf } from "../../contract/reach.js";
import type { Types } from "../../contract/types.js";
import { NameError } from "../../contract/use-kinds/kind.js";
import { isLeaf, isWellKnown } from "../../contract/well-known.js";
import type { Schema } from "../proto/link.js";
import { externalItem, inPackages, type MissingType } from "../proto/missing.js";
import { attempt } from "./entries.js";
import type { ProtocolData } from "./schema.js";
import { resolveType } from "./spelling.js";
import type { Registry } from "./validate.js";

export function resolveProtocol(
  registry: Registry,
  data: ProtocolData,
  { schema, explainMissing }: Protos,
): Types & Roots {
  const scope = { types: schema, declared: schema };
  const resolve = (key: keyof Roots): string[] => {
    const names = (data[key] ?? []).map((name, index) =>
      attempt(registry, ["protocol", key, index], () => {
        const found = name === undefined ? undefined : resolveType(scope, name);
        const isService = found !== undefined && schema.services.has(found);
        if (key === "sends" && isService)
          throw new NameError(`${name} is a service. List it under "calls".`);
        if ((key === "calls" || key === "serves") && found && !isService)
          throw new NameError(`${name} is a message. List it under "sends".`);
        return found;
      }),
    );
    return [...new Set(names)].filter((name) => name !== undefined).sort();
  };
  const roots: Roots = {
    sends: resolve("sends"),
    calls: resolve("calls"),
    receives: resolve("receives"),
  };
  const serves = resolve("serves");
  if (serves.length > 0) roots.serves = serves;
  for (const key of ["calls", "receives"] as const)
    for (const name of serves.filter((each) => roots[key].includes(each)))
      registry.reject(
        ["protocol", key],
        `${name} is under "serves", which already says that its responses are sent and its requests received. Take it out of "${key}".`,
      );
  if (
    !(data.sends?.length || data.calls?.length || data.serves?.length || data.receives?.length) &&
    !registry.data.reverse &&
    !registry.lost(["protocol"])
  ) {
    registry.reject(
      ["protocol"],
      'protocol names no root. List the messages that the platform sends under "sends", or its services under "calls".',
    );
  }
  const types = reachedTypes(schema, roots);
  for (const { name, fields } of types.messages.values())
    for (const field of fields.values())
      if (field.masks !== undefined && !types.messages.has(field.masks))
        registry.reject(
          ["protocol"],
          `The mask ${name}.${field.name} is about ${field.masks}, which no root leads to. List that under "sends" or "receives".`,
        );
  const named = Object.values(roots).flat();
  for (const [index, item = ""] of (data.external ?? []).entries()) {
    const root = named.find((name) => inPackages([item], name) && !isWellKnown(name));
    if (root !== undefined)
      registry.reject(
        ["protocol", "external", index],
        `${item} takes in the root ${root}, which would then not be watched. List a narrower package, or single types by their full names.`,
      );
  }
  const watched = [...named, ...[...types.messages.keys()].filter((name) => !isLeaf(types, name))];
  schema.reportClashes((name) => types.messages.has(name), registry.problems);
  for (const [from, needed] of groupBy(missingAmong(schema, types), (type) => type.from)) {
    const items = [...new Set(needed.map((type) => externalItem(type, watched)))];
    const otherwise = `, unless you list ${listed(items)} under protocol.external, to leave ${needed.length > 1 ? "them" : "it"} unwatched`;
    report(registry.problems, {
      ...needed[0]?.place(),
      message: `${explainMissing(from)} The roots reach ${listed(
        needed.map(({ name }) => name),
        "and",
        3,
      )}, so the file is needed${otherwise}.`,
    });
  }
  return { ...types, ...roots };
}

export function missingAmong(schema: Schema, reached: Types): MissingType[] {
  return [...schema.missing].flatMap(([name, type]) => (reached.messages.has(name) ? [type] : []));
}

export function reachedTypes(all: Types, roots: Roots): Types {
  const types: Types = { messages: new Map(), enums: new Map(), services: new Map() };
  for (const name of [...sendingServices(roots), ...roots.receives]) {
    const service = all.services.get(name);
    if (service) types.services.set(name, service);
  }
  for (const name of reachable(
    all,
    rootsOf({ ...all, ...roots }).map((root) => root.type),
  )) {
    const message = known(all.messages, name);
    types.messages.set(name, message);
    for (const { kind, type, bits } of message.fields.values()) {
      if (bits !== undefined) types.enums.set(bits, known(all.enums, bits));
      if (kind === "enum") types.enums.set(type, known(all.enums, type));
    }
  }
  return types;
}

export interface Protos {
  schema: Schema;
  /** That this import is not there, and what to do about it. */
  explainMissing(name: string): string;
  /** `embedded` or `bits` has a problem, so the roots may not reach all that they should. */
  isMisdeclared?: boolean;
}
