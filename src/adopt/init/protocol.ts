// The `protocol` section for a layout and its roots.

import { known, uniqueBy } from "../../base/collections.js";
import type { Problem } from "../../base/problems.js";
import type { Roots } from "../../contract/contract.js";
import { shortName, withSuffix } from "../../contract/spelling.js";
import { lastName, type Types } from "../../contract/types.js";
import { externalItem, inPackages } from "../../load/proto/missing.js";
import { missingAmong, reachedTypes } from "../../load/registry/protocol.js";
import type { CapabilityBit } from "./bit-words.js";
import { commentReader, hasOnlyBits, type Proposal, proposeContents } from "./contents.js";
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
  /** The bits by which agents announce their abilities. */
  capabilityBits: CapabilityBit[];
  /** Streaming methods that are watched both ways, since nobody said which side calls. */
  undecided: string[];
  /** Nobody said that the platform is the caller of `calls`. */
  isCallerAssumed?: boolean;
  /** What agents send on a stream, which `reverse` could hold. */
  reverse?: string[];
  leftOut: Problem[];
  /** Files that seem vendored, or meant for tests. */
  passedOver: string[];
  /** The project's messages that no other holds, and that no root reaches. */
  unreached: string[];
}

const CAPABILITIES = /Capabilit|Caps?(?![a-z])|Feature/;

/** `roots` are as the registry will write them. One that names no type is left for it to report. */
export function draftProtocol(layout: Layout, roots: Roots, undecided: string[]): ProtocolDraft {
  const { include, files, own, schema, leftOut, cwd } = layout;
  const fullNames = (names: string[]): string[] =>
    names.flatMap((name) => withSuffix(schema, name));
  const resolved = {
    sends: fullNames(roots.sends),
    calls: fullNames(roots.calls),
    serves: fullNames(roots.serves ?? []),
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
  const commentOn = commentReader(schema, cwd);
  const contents = proposeContents(schema, reached, commentOn);
  const ownEnums = new Set([...own.values()].flatMap(({ enums }) => enums.map(({ name }) => name)));
  const written = (name: string): string => {
    const short = schema.enums.has(name) ? shortEnumName(schema, name) : shortName(schema, name);
    return taken.has(lastName(name)) ? name : short;
  };
  // The registry may not read the file of someone else's enum.
  const isDeclared = ({ isCertain, holds }: Proposal): boolean =>
    isCertain && holds.every((name) => ownEnums.has(name));
  const received = reachedTypes(schema, {
    sends: [],
    calls: resolved.serves,
    receives: resolved.receives,
  });
  const announcing = contents.filter(
    ({ key, type, holds }) =>
      key === "bits" && received.messages.has(type) && CAPABILITIES.test(lastName(holds.join())),
  );
  const capabilityBits = uniqueBy(announcing, ({ holds }) => holds.join()).flatMap((proposal) => {
    const bits = known(schema.enums, proposal.holds.join());
    if (!hasOnlyBits(bits)) return [];
    const values = [...bits.values].filter(([number]) => number > 0);
    const prefix = sharedPrefix([...bits.values.values()].flat());
    return values.map(([number, [value = ""]]) => ({
      value,
      short: value.slice(prefix.length),
      // A bit has a name only where `bits` is in force.
      announced: `${written(proposal.type)}.${proposal.field} & ${isDeclared(proposal) ? value : `0x${number.toString(16)}`}`,
      comment: commentOn(`${bits.name}.${value}`),
    }));
  });
  return {
    sends: unambiguous(roots.sends),
    calls: unambiguous(roots.calls),
    serves: unambiguous(roots.serves ?? []),
    receives: unambiguous(roots.receives),
    include,
    files,
    external: external
      .filter((name) => !external.some((other) => other !== name && inPackages([other], name)))
      .sort(),
    unwatched: [...new Set(missing.map(({ name }) => name))].sort(),
    contents: contents.map((proposal) => ({
      ...proposal,
      type: written(proposal.type),
      holds: proposal.holds.map(written),
      isCertain: isDeclared(proposal),
    })),
    capabilityBits,
    undecided,
    leftOut,
    passedOver: layout.passedOver,
    unreached: unreached.map((name) => shortName(schema, name)),
  };
}

/** `CAP_` for `CAP_NONE` and `CAP_LOGS`. */
function sharedPrefix(names: string[]): string {
  const parts = names[0]?.match(/[^_]*_(?=.)/g) ?? [];
  const isShared = (prefix: string): boolean =>
    names.every((name) => name.startsWith(prefix) && name !== prefix);
  while (!isShared(parts.join(""))) parts.pop();
  return parts.join("");
}

function shortEnumName({ enums }: Types, name: string): string {
  const namesakes = [...enums.keys()].filter((each) => lastName(each) === lastName(name));
  return namesakes.length === 1 ? lastName(name) : name;
}
