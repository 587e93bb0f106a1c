import type { Contract } from "../model/contract.js";
import {
  type Example,
  type ExampleMessage,
  type ExampleValue,
  sentType,
} from "../model/examples.js";
import { childOf, type Field, type Types } from "../model/types.js";
import { isLeaf } from "../model/well-known.js";
import { known } from "../support/collections.js";
import { elementsOf, evaluate, type Message, type Value, type Verdict } from "./evaluate.js";

export function evaluateExample(contract: Contract, { root, send }: Example): Verdict {
  const type = sentType(contract, root);
  return evaluate(contract, root, type ? exampleToMessage(contract, type, send) : {});
}

/** The message that `evaluate` takes. It has only what goes on the wire, and nothing inside a leaf. */
export function exampleToMessage(types: Types, type: string, example: ExampleMessage): Message {
  if (isLeaf(types, type)) return {};
  const { fields } = known(types.messages, type);
  const message: Message = {};
  for (const [key, value] of Object.entries(example)) {
    const field = fields.get(Number(key));
    const content = field ? contentOf(types, field, value) : {};
    if (!field || elementsOf(field, content).length > 0) message[Number(key)] = content;
  }
  return message;
}

function contentOf(types: Types, field: Field, value: ExampleValue): Message[number] {
  const read = (item: ExampleValue): Value => itemOf(types, field, item);
  if (field.label === "repeated") return (value as ExampleValue[]).map(read);
  if (field.label !== "map") return read(value);
  return new Map(Object.entries(value as ExampleMessage).map(([key, item]) => [key, read(item)]));
}

function itemOf(types: Types, field: Field, item: ExampleValue): Value {
  const child = childOf(field);
  if (child !== undefined) return exampleToMessage(types, child, item as ExampleMessage);
  if (field.kind === "enum") return Number(item);
  if (field.type === "bytes") return new Uint8Array(Buffer.from(String(item), "base64"));
  if (field.type === "string" || field.type === "bool") return item as Value;
  return field.type.endsWith("64") ? BigInt(String(item)) : Number(item);
}
