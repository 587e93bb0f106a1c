// Puts an example of either contract in terms that both share, so that the two can be compared.
// A field that left the protocol, moved or changed its shape is left out: the wire pass judges that.

import { known } from "../../base/collections.js";
import {
  type Example,
  type ExampleMessage,
  type ExampleStep,
  type ExampleValue,
  fromSteps,
  inKeyOrder,
  mapItems,
  stepsOf,
  typeInUrl,
} from "../../contract/examples.js";
import { halvesAt, rootName } from "../../contract/reach.js";
import { ANY, childOf, type Field, type MessageType, type Types } from "../../contract/types.js";
import { isLeaf } from "../../contract/well-known.js";
import { type Pairing, type Side, sameType } from "./pairs.js";

export interface Carried {
  example: Example;
  /** What is left of it, under the next contract's names. Absent where a step's root has no pair. */
  inNext?: Example;
  /** Nothing was left out. */
  isWhole: boolean;
  /** An arm of a `oneof` was left out of a `send`, so it is another command now. */
  lostArm: boolean;
  /** Equal for examples that send the same bytes. */
  sendKey: string;
  /** Equal where they also expect the same replies and effects. */
  key: string;
}

interface Walk {
  pairing: Pairing;
  side: Side;
  isSent: boolean;
  leftOut: Field[];
}

export function carryExample(pairing: Pairing, side: Side, example: Example): Carried {
  const steps = stepsOf<ExampleStep>(example).map((step) => carryStep(pairing, side, step));
  const inNext = steps.map((step) => step.inNext);
  return {
    example,
    inNext: inNext.every((step) => step !== undefined) ? fromSteps(inNext) : undefined,
    isWhole: steps.every((step) => step.isWhole),
    lostArm: steps.some((step) => step.lostArm),
    sendKey: steps.map((step) => step.sendKey).join("\n"),
    key: steps.map((step) => step.key).join("\n"),
  };
}

function carryStep(pairing: Pairing, side: Side, example: ExampleStep): Carried {
  const root = pairing.roots.find(
    (each) => each[side].sent && rootName(each[side]) === example.root,
  );
  if (!root) {
    const key = JSON.stringify([side, example]);
    return { example, isWhole: false, lostArm: false, sendKey: key, key };
  }
  const sending: Walk = { pairing, side, isSent: true, leftOut: [] };
  const expecting: Walk = { ...sending, isSent: false, leftOut: [] };
  const send = shared(sending, root.before.type, root.after.type, example.send) as ExampleMessage;
  const replies = example.expect && replyTypes(pairing, side, example, root.after.method);
  const inNext: ExampleStep = { root: rootName(root.after), send, effects: example.effects };
  if (replies && example.expect) {
    inNext.reply = replies.after;
    inNext.expect = shared(
      expecting,
      replies.before,
      replies.after,
      example.expect,
    ) as ExampleMessage;
  } else if (side === "after" && example.expect) {
    Object.assign(inNext, { reply: example.reply, expect: example.expect });
  }
  const sendKey = JSON.stringify([inNext.root, inKeyOrder(send)]);
  const expected =
    Object.keys(inNext.expect ?? {}).length > 0
      ? [inNext.reply, inKeyOrder(inNext.expect ?? {})]
      : [];
  return {
    example,
    inNext,
    isWhole:
      sending.leftOut.length + expecting.leftOut.length === 0 && !example.expect === !replies,
    lostArm: sending.leftOut.some(({ oneof }) => oneof !== undefined),
    sendKey,
    key: sendKey + JSON.stringify([expected, example.effects?.toSorted() ?? []]),
  };
}

function replyTypes(
  pairing: Pairing,
  side: Side,
  { reply }: ExampleStep,
  path: string | undefined,
): Record<Side, string> | undefined {
  const root = pairing.roots.find(
    ({ [side]: each }) => !each.sent && !each.method && each.type === reply,
  );
  const [before, after] = (["before", "after"] as const).map((each) => {
    const type = path ? halvesAt(pairing[each], path)?.received : root?.[each].type;
    return type === undefined ? undefined : pairing[each].messages.get(type)?.name;
  });
  return before && after ? { before, after } : undefined;
}

function shared(walk: Walk, before: string, after: string, message: ExampleValue): ExampleValue {
  const { pairing, side } = walk;
  if (before === ANY && after === ANY) return sharedAny(walk, message as ExampleMessage);
  if (isLeaf(pairing[side], { before, after }[side])) return message;
  const types = {
    before: known(pairing.before.messages, before),
    after: known(pairing.after.messages, after),
  };
  const result: ExampleMessage = {};
  for (const [number, value] of Object.entries(message as ExampleMessage)) {
    const [was, is] = [types.before, types.after].map(({ fields }) => fields.get(Number(number)));
    const field = side === "before" ? was : is;
    if (!field || (walk.isSent && isUnsent(field, value))) continue;
    const isMoved = hasMoved(field, types[side === "before" ? "after" : "before"]);
    if (!was && !isMoved) result[number] = value;
    else if (
      !was ||
      !is ||
      isMoved ||
      !isAlike(pairing, was, is) ||
      (side === "before" && lostValue(pairing, was, is, value))
    )
      walk.leftOut.push(field);
    else {
      const [from, to] = [childOf(was), childOf(is)];
      result[number] =
        from && to ? mapItems(field, value, (item) => shared(walk, from, to, item)) : value;
    }
  }
  return result;
}

/** An empty payload is the same bytes whether or not the contract has its type. */
function sharedAny(walk: Walk, { value, ...rest }: ExampleMessage): ExampleMessage {
  if (value === undefined) return rest;
  const type = typeInUrl(String(rest["@type"]));
  const { before, after } = walk.pairing;
  const isInBoth = before.messages.has(type) && after.messages.has(type);
  const payload = isInBoth ? shared(walk, type, type, value) : value;
  return JSON.stringify(payload) === "{}" ? rest : { ...rest, value: payload };
}

function hasMoved({ name, number }: Field, other: MessageType): boolean {
  return (
    other.fields.get(number)?.name !== name &&
    [...other.fields.values()].some((each) => each.name === name)
  );
}

function isAlike(pairing: Pairing, was: Field, is: Field): boolean {
  const form = ({ label }: Field): string => (label === "repeated" || label === "map" ? label : "");
  return sameType(pairing, was, is) && form(was) === form(is) && !was.embedded === !is.embedded;
}

function lostValue(
  { before, after }: Pairing,
  was: Field,
  is: Field,
  value: ExampleValue,
): boolean {
  if (was.kind !== "enum") return false;
  const has = (types: Types, { type }: Field, item: unknown): boolean =>
    known(types.enums, type).values.has(Number(item));
  const items = typeof value === "object" ? Object.values(value ?? {}) : [value];
  return items.some((item) => has(before, was, item) && !has(after, is, item));
}

/** Whether writing this value is the same, on the wire, as leaving the field out. */
function isUnsent(field: Field, value: ExampleValue): boolean {
  if (field.label === "repeated" || field.label === "map")
    return Object.keys(value ?? {}).length === 0;
  if (field.label !== "implicit" || field.kind === "message") return false;
  return !value || (field.kind === "scalar" && field.type.endsWith("64") && value === "0");
}
