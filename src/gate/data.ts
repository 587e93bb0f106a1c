// States a contract as the gate's data: the registry's entries, and the types that are sent.
// What the entries mean is the runtime's business. No line depends on a count or a position, so
// that an addition to the contract only adds lines.

import type { Contract } from "../model/contract.js";
import { type Root, rootName, rootsOf, rootUses, sentTypes } from "../model/reach.js";
import { shortName } from "../model/spelling.js";
import { ownerOf } from "../model/uses.js";
import { sortedBy } from "../support/collections.js";
import { announcementFacts } from "./announcement-facts.js";
import { fact } from "./lines.js";
import { typeFacts } from "./type-facts.js";
import { useFacts } from "./use-facts.js";
import { wordFacts } from "./word-facts.js";

export function gateData(contract: Contract): string {
  const reverse = contract.reverse ? [fact(["reverse"], protocolFacts(contract.reverse))] : [];
  return [...protocolFacts(contract), ...reverse].join("\n");
}

/** All that is stated of one direction. */
function protocolFacts(contract: Contract): string[] {
  const roots = sortedBy(
    rootsOf(contract).filter((root) => root.sent),
    rootName,
  );
  return [
    ...wordFacts(contract),
    ...useFacts(contract, roots),
    ...roots.map(({ type, method }) =>
      fact(method ? ["calls", method.replace("/", "."), type] : ["sends", type]),
    ),
    ...ambiguousEndings(contract, roots).map((ending) => fact(["ambiguous", ending])),
    ...typeFacts(contract, sentTypes(contract)),
    ...announcementFacts(contract),
  ];
}

/** The endings that are too short to name a root or a service in a refusal. */
function ambiguousEndings(contract: Contract, roots: Root[]): string[] {
  const endings = [...new Set(roots.flatMap(rootUses).map(ownerOf))].flatMap((name) => {
    const parts = shortName(contract, name).split(".");
    return parts.slice(1).map((_, index) => parts.slice(index + 1).join("."));
  });
  return [...new Set(endings)].sort();
}
