// The `protocol` section for a layout and its roots.

import type { Problem } from "../../base/problems.js";
import type { Roots } from "../../contract/contract.js";
import { shortName, withSuffix } from "../../contract/spelling.js";
import { lastName, type Types } from "../../contract/types.js";
import { externalItem, inPackages } from "../../load/proto/missing.js";
import { missingAmong, reachedTypes } from "../../load/registry/protocol.js";
import { type Proposal, proposeContents } from "./contents.js";
import type { Layout } from "./layout.js";
import { outermost } from "./roots.js";

export interface ProtocolDraft extends Roots {
  /** Absent where buf's files say where the protos are. */
  include?: string[];
  /** Given where the registry would otherwise read protos that are not the project's own. */
  files?: string[];
  external: string[];
  /** The types that `external` leaves unwatched. */
  unwatched: string[];
  /** What its numbers and `Any` fields seem to hold, with names as the registry will write them. */
  contents: Proposal[];
  /** Streaming methods that are watched both ways, since nobody said which side calls. */
  undecided: string[];
  /** What agents send on a stream, which `reverse` could hold. */
  reverse?: string[];
  leftOut: Problem[];
  /** Files that seem vendored, or meant for tests. */
  passedOver: string[];
  /** The project's messages that no other holds, and that no root reaches. */
  unreached: string[];
}

/** `roots` are as the registry will write them. One that names no type is left for it to report. */
export function draftProtocol(layout: Layout, roots: Roots, undecided: string[]): ProtocolDraft {
  const { include, isExact, own, schema, leftOut, cwd } = layout;
  const fullNames = (names: string[]): string[] =>
    names.flatMap((name) => withSuffix(schema, name));
  const resolved = {
    sends: fullNames(roots.sends),
    calls: fullNames(roots.calls),
    receives: fullNames(roots.receives),
  };
  const reached = reachedTypes(schema, resolved);
  const declarations = [...own.values()].flatMap((file) => [...file.messages, ...file.services]);
  const ownNames = declarations.map(({ name }) => name);
  const missing = missingAmong(schema, reached);
  const external = [...new Set(missing.map((type) => externalItem(type, ownNames)))];
  // Once a missing type is external, it can be named too.
  const taken = new Set([...schema.missing.values()].map(({ name }) => lastName(name)));
  const unambiguous = (names: string[]): string[] =>
    names.flatMap((name) => (taken.has(lastName(name)) ? fullNames([name]) : name));
  const ownMessages = [...own.values()].flatMap(({ messages }) => messages.map(({ name }) => name));
  const unreached = outermost(schema, ownMessages).filter((name) => !reached.messages.has(name));
  const contents = proposeContents(schema, reached, cwd);
  const ownEnums = new Set([...own.values()].flatMap(({ enums }) => enums.map(({ name }) => name)));
  const written = (name: string): string => {
    const short = schema.enums.has(name) ? shortEnumName(schema, name) : shortName(schema, name);
    return taken.has(lastName(name)) ? name : short;
  };
  const names = new Set([
    ...Object.values(resolved).flat(),
    ...contents.flatMap(({ holds }) => holds),
  ]);
  const needed = [...own].filter(
    ([, { messages, enums, services, extensions }]) =>
      extensions.some(({ extendee }) => !extendee.includes("google.protobuf.")) ||
      [...messages, ...enums, ...services].some(({ name }) => names.has(name)),
  );
  const declared = new Set(
    needed.flatMap(([, file]) => [...file.messages, ...file.services].map(({ name }) => name)),
  );
  // A name that is misspelt, or declared in an import, is looked for in every file.
  const isEnough = Object.values(roots)
    .flat()
    .every((name) => withSuffix(schema, name).some((each) => declared.has(each)));
  return {
    sends: unambiguous(roots.sends),
    calls: unambiguous(roots.calls),
    receives: unambiguous(roots.receives),
    include,
    files: isExact
      ? undefined
      : (isEnough && needed.length > 0 ? needed : [...own]).map(([name]) => name).sort(),
    external: external
      .filter((name) => !external.some((other) => other !== name && inPackages([other], name)))
      .sort(),
    unwatched: [...new Set(missing.map(({ name }) => name))].sort(),
    contents: contents.map((proposal) => ({
      ...proposal,
      type: written(proposal.type),
      holds: proposal.holds.map(written),
      // The registry may not read the file of someone else's enum.
      isCertain: proposal.isCertain && proposal.holds.every((name) => ownEnums.has(name)),
    })),
    undecided,
    leftOut,
    passedOver: layout.passedOver,
    unreached: unreached.map((name) => shortName(schema, name)),
  };
}

function shortEnumName({ enums }: Types, name: string): string {
  const namesakes = [...enums.keys()].filter((each) => lastName(each) === lastName(name));
  return namesakes.length === 1 ? lastName(name) : name;
}
