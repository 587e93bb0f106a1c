// What was sent and what came back, in words.

import { known } from "../base/collections.js";
import { listed } from "../base/phrases.js";
import type { Contract } from "../contract/contract.js";
import { type ExampleMessage, mapItems, stepsOf } from "../contract/examples.js";
import { rootsOf } from "../contract/reach.js";
import type { Types } from "../contract/types.js";
import { isLeaf } from "../contract/well-known.js";
import { type Answer, isCrash, type Turn } from "./adapter.js";
import { clipped } from "./lines.js";
import { innerType, isOnWire, type Probe } from "./messages.js";
import { decodeReply } from "./replies.js";
import { showMessage } from "./show.js";

export function isFailure(answer: Answer): boolean {
  return answer.kind === "error" || isCrash(answer);
}

export function showProbe(contract: Contract, probe: Probe): string {
  const isOnly = rootsOf(contract).filter(({ sent }) => sent).length === 1;
  return stepsOf<Probe>(probe)
    .map(({ root, type, send }) => (isOnly ? "" : `${root} `) + showMessage(contract, type, send))
    .join(" then ");
}

const MAX_SHOWN = 3;

/** To follow a build's name. */
export function showAnswer(
  types: Types,
  { reply: type }: Pick<Probe, "reply">,
  turn: Turn,
): string {
  const { answer, reports, effects } = turn;
  const said = reports.slice(0, MAX_SHOWN).map((bytes) => showBytes(types, type, bytes));
  if (reports.length > MAX_SHOWN) said.push(`${reports.length - MAX_SHOWN} more`);
  const done = effects.map((text) => JSON.stringify(clipped(text)));
  return [
    answer.kind === "reply"
      ? `replies ${showBytes(types, type, answer.bytes, "with ")}`
      : showEnding(answer),
    ...(said.length > 0 ? [`after reporting ${listed(said)}`] : []),
    ...(done.length > 0
      ? [`with the effect${done.length > 1 ? "s" : ""} ${listed(done, "and", 2 * MAX_SHOWN)}`]
      : []),
  ].join(", ");
}

function showEnding(answer: Exclude<Answer, { kind: "reply" }>): string {
  if (answer.kind === "done") return "is done without a reply";
  if (answer.kind === "error") return `fails with ${JSON.stringify(answer.text)}`;
  return `gives no answer: it ${answer.text}`;
}

/** `lead` goes before bytes that are no message of the type. */
function showBytes(types: Types, type: string | undefined, bytes: Uint8Array, lead = ""): string {
  const message = type === undefined ? undefined : decodeReply(types, type, bytes);
  if (type !== undefined && message !== undefined)
    return showMessage(types, type, withoutZeros(types, type, message));
  const hex = clipped(Buffer.from(bytes.subarray(0, 101)).toString("hex"), 200);
  const shown = hex === "" ? "no bytes" : `the bytes ${hex}`;
  return `${lead}${shown}${type === undefined ? "" : `, which are not a valid ${type}`}`;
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
