// The first step of a comparison: which message of one contract is which of the other.
// In: two contracts. Out: the pairs of roots, and the pairs of messages that the same field numbers
// lead to from them.
//
// A number is all that an agent sees. Pairing by name would call every rename a change, and would
// miss a field that moves to another type of the same name.

import { ensure, groupBy, known } from "../../base/collections.js";
import type { Contract } from "../../contract/contract.js";
import { type Root, rootsOf } from "../../contract/reach.js";
import {
  childOf,
  type Field,
  linksOf,
  type MessageType,
  type Types,
} from "../../contract/types.js";
import { isExternal, isWellKnown } from "../../contract/well-known.js";
import { pairRoots } from "./pair-roots.js";
import { turnedLike } from "./turned.js";

/** `before` is the released contract, and `after` the next one. */
export type Side = "before" | "after";

/** Two messages that the same field numbers lead to. A split or a merge puts one in several. */
export interface TypePair extends Record<Side, MessageType> {
  id: number;
  /** Whether the platform sends it, or only receives it. */
  sent: boolean;
  /** The fields that lead to it. `held` is its type, where the field is an `Any`. */
  parents: { pair: TypePair; field: number; held?: string }[];
  roots: RootPair[];
}

export interface RootPair extends Record<Side, Root> {
  pair: TypePair;
}

export interface Pairing extends Record<Side, Contract> {
  pairs: TypePair[];
  roots: RootPair[];
  /** The pairs that each side's messages are in. */
  of: Record<Side, Map<string, TypePair[]>>;
}

/** Pairs types by the field numbers that lead to them, so that a rename is no change. */
export function pairTypes(released: Contract, after: Contract): Pairing {
  const before = turnedLike(released, after);
  const found = new Map<string, TypePair>();
  const pairs: TypePair[] = [];
  const roots: RootPair[] = [];
  const sides = { before, after };
  let walked = 0;
  for (const sent of [true, false]) {
    const pairOf = (was: string, is: string): TypePair =>
      ensure(found, was === is ? was : `${was} ${is}`, () => {
        const pair: TypePair = {
          before: known(before.messages, was),
          after: known(after.messages, is),
          id: pairs.length,
          sent,
          parents: [],
          roots: [],
        };
        pairs.push(pair);
        return pair;
      });
    const going = (contract: Contract): Root[] =>
      rootsOf(contract).filter((root) => root.sent === sent);
    for (const [was, is] of pairRoots(sides, going(before), going(after))) {
      const root = { before: was, after: is, pair: pairOf(was.type, is.type) };
      root.pair.roots.push(root);
      roots.push(root);
    }
    for (let pair = pairs[walked]; pair; pair = pairs[++walked]) {
      for (const was of linksOf(pair.before)) {
        const from = childOf(was);
        if (from === undefined) continue;
        const field = was.number;
        const is = pair.after.fields.get(field);
        const to = is && childOf(is);
        if (to && is && sameType(sides, was, is)) pairOf(from, to).parents.push({ pair, field });
        if (!was.holds || was.key !== is?.key) continue;
        for (const held of was.holds.filter((name) => is?.holds?.includes(name)))
          pairOf(held, held).parents.push({ pair, field, held });
      }
    }
  }
  const of = {
    before: groupBy(pairs, (pair) => pair.before.name),
    after: groupBy(pairs, (pair) => pair.after.name),
  };
  return { before, after, pairs, roots, of };
}

/** Whether the two hold the same kind of thing. Which message or enum is for the walk to judge. */
export function sameType(sides: Record<Side, Types>, was: Field, is: Field): boolean {
  if (was.kind !== is.kind || was.key !== is.key || was.group !== is.group) return false;
  if (was.kind === "message") return comparable(sides, was.type, is.type);
  return was.kind === "enum" || was.type === is.type;
}

/** A leaf cannot be compared field by field, except for the one that has no fields. */
export function comparable(
  { before, after }: Record<Side, Types>,
  was: string,
  is: string,
): boolean {
  if (isExternal(before, was) || isExternal(after, is))
    return was === is && isExternal(before, was) && isExternal(after, is);
  return (
    was === is || [was, is].every((name) => !isWellKnown(name) || name === "google.protobuf.Empty")
  );
}

/** The one pair of this message, if it is in no split and no merge. */
export function solePair({ of }: Pairing, side: Side, type: string): TypePair | undefined {
  const pair = of[side].get(type)?.[0];
  const isSole =
    pair &&
    of.before.get(pair.before.name)?.length === 1 &&
    of.after.get(pair.after.name)?.length === 1;
  return isSole ? pair : undefined;
}
