// What was sent and what came back, in words.

import { known } from "../base/collections.js";
import type { Contract } from "../contract/contract.js";
import { type ExampleMessage, mapItems } from "../contract/examples.js";
import { rootsOf } from "../contract/reach.js";
import type { Types } from "../contract/types.js";
import { isLeaf } from "../contract/well-known.js";
import type { Answer } from "./adapter.js";
import { clipped } from "./lines.js";
import { innerType, isOnWire, type Probe } from "./messages.js";
import { decodeReply } from "./replies.js";
import { showMessage } from "./show.js";

export function showProbe(contract: Contract, { root, type, send }: Probe): string {
  const isOnly = rootsOf(contract).filter(({ sent }) => sent).length === 1;
  return (isOnly ? "" : `${root} `) + showMessage(contract, type, send);
}

/** To follow a build's name. */
export function showAnswer(types: Types, type: string | undefined, answer: Answer): string {
  if (answer.kind === "error") return `fails with ${JSON.stringify(answer.text)}`;
  if (answer.kind === "done") return "is done, with no reply";
  if (answer.kind !== "reply") return `gives no answer: it ${answer.text}`;
  const reply = type === undefined ? undefined : decodeReply(types, type, answer.bytes);
  if (type !== undefined && reply !== undefined)
    return `replies ${showMessage(types, type, withoutZeros(types, type, reply))}`;
  const hex = clipped(Buffer.from(answer.bytes.subarray(0, 101)).toString("hex"), 200);
  const bytes = hex === "" ? "no bytes" : `the bytes ${hex}`;
  return `replies with ${bytes}${type === undefined ? "" : `, which are not a valid ${type}`}`;
}

function withoutZeros(types: Types, type: string, message: ExampleMessage): ExampleMessage {
  if (isLeaf(types, type)) return message;
  const kept: ExampleMessage = {};
  for (const field of known(types.messages, type).fields.values()) {
    const [value, inner] = [message[field.number], innerType(types, field)];
    if (isOnWire(field, value))
      kept[field.number] = mapItems(field, value, (item) =>
        inner === undefined ? item : withoutZeros(types, inner, item as ExampleMessage),
      );
  }
  return kept;
}
