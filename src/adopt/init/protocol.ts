// The `protocol` section for a layout and its roots.
import { inPackages } from "../../load/proto/missing.js";
import { missingAmong, reachedTypes } from "../../load/registry/protocol.js";
import type { Roots } from "../../model/contract.js";
import { withSuffix } from "../../model/spelling.js";
import type { Problem } from "../../support/problems.js";
import type { Layout } from "./layout.js";

export interface ProtocolDraft extends Roots {
  /** Absent where buf's files say where the protos are. */
  include?: string[];
  /** Given where the registry would otherwise read protos that are not the project's own. */
  files?: string[];
  external: string[];
  /** The types that `external` leaves unwatched. */
  unwatched: string[];
  /** Streaming methods that are watched both ways, since nobody said which side calls. */
  undecided: string[];
  leftOut: Problem[];
}

/** `roots` are as the registry will write them. One that names no type is left for it to report. */
export function draftProtocol(layout: Layout, roots: Roots, undecided: string[]): ProtocolDraft {
  const { include, isExact, own, schema, leftOut } = layout;
  const fullNames = (names: string[]): string[] =>
    names.flatMap((name) => withSuffix(schema, name));
  const resolved = {
    sends: fullNames(roots.sends),
    calls: fullNames(roots.calls),
    receives: fullNames(roots.receives),
  };
  const reached = reachedTypes(schema, resolved);
  const packages = new Set([...own.values()].map((file) => file.package));
  // A package of the project's own is never made external: its missing file is an error.
  const missing = missingAmong(schema, reached).filter(
    (type) => type.package && ![...packages].some((each) => inPackages([type.package], `${each}.`)),
  );
  const external = [...new Set(missing.map((type) => type.package))];
  const names = new Set(Object.values(resolved).flat());
  const needed = [...own].filter(
    ([, { messages, services, extensions }]) =>
      extensions.some(({ extendee }) => !extendee.includes("google.protobuf.")) ||
      [...messages, ...services].some(({ name }) => names.has(name)),
  );
  const declared = new Set(
    needed.flatMap(([, file]) => [...file.messages, ...file.services].map(({ name }) => name)),
  );
  // A name that is misspelt, or declared in an import, is looked for in every file.
  const isEnough = Object.values(roots)
    .flat()
    .every((name) => withSuffix(schema, name).some((each) => declared.has(each)));
  return {
    ...roots,
    include,
    files: isExact
      ? undefined
      : (isEnough && needed.length > 0 ? needed : [...own]).map(([name]) => name).sort(),
    external: external.filter((name) => !inPackages(external, name)).sort(),
    unwatched: [...new Set(missing.map(({ name }) => name))].sort(),
    undecided,
    leftOut,
  };
}
