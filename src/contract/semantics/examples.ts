import { known } from "../../base/collections.js";
import type { Contract } from "../contract.js";
import {
  type Example,
  type ExampleMessage,
  type ExampleStep,
  type ExampleValue,
  stepsOf,
  typeInUrl,
} from "../examples.js";
import { sentType } from "../reach.js";
import {
  ANY,
  childOf,
  FIELD_MASK,
  type Field,
  hasStructKeys,
  type Types,
  wrappedIn,
} from "../types.js";
import { isLeaf } from "../well-known.js";
import { elementsOf, evaluate, type Message, type Value, type Verdict } from "./evaluate.js";

/** What any of its steps needs, and what is uncovered in any. */
export function evaluateExample(contract: Contract, example: Example): Verdict {
  const verdicts = stepsOf<ExampleStep>(example).map(({ root, send }) => {
    const type = sentType(contract, root);
    return evaluate(contract, root, type ? exampleToMessage(contract, type, send) : {});
  });
  const all = (key: keyof Verdict): string[] =>
    [...new Set(verdicts.flatMap((verdict) => verdict[key]))].sort();
  return { needs: all("needs"), uncovered: all("uncovered") };
}

/**
 * The message that `evaluate` takes. It leaves out what would not go on the wire, such as an
 * implicit zero. A leaf becomes an empty message, but for what a use can name in it.
 */
export function exampleToMessage(types: Types, type: string, example: ExampleMessage): Message {
  if (type === ANY) return anyToMessage(types, example);
  if (type === FIELD_MASK) return maskToMessage(String(example));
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

function anyToMessage(types: Types, { "@type": url, value }: ExampleMessage): Message {
  if (url === undefined) return {};
  const type = typeInUrl(String(url));
  const isDescribed = value !== undefined && types.messages.has(type);
  return {
    1: String(url),
    2: isDescribed ? exampleToMessage(types, type, value as ExampleMessage) : {},
  };
}

/** ProtoJSON joins the paths with commas, and writes them in camel case. */
function maskToMessage(json: string): Message {
  const paths = json.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`).split(",");
  return json === "" ? {} : { 1: paths };
}

function contentOf(types: Types, field: Field, value: ExampleValue): Message[number] {
  const read = (item: ExampleValue): Value => itemOf(types, field, item);
  if (field.label === "repeated") return (value as ExampleValue[]).map(read);
  if (field.label !== "map") return read(value);
  return new Map(Object.entries(value as ExampleMessage).map(([key, item]) => [key, read(item)]));
}

function itemOf(types: Types, field: Field, item: ExampleValue): Value {
  const type = wrappedIn(field);
  if (type) return { 1: itemOf(types, { ...field, kind: "scalar", type }, item) };
  if (hasStructKeys(field)) return { 1: new Map(Object.keys(item ?? {}).map((key) => [key, {}])) };
  const child = childOf(field);
  if (child !== undefined) return exampleToMessage(types, child, item as ExampleMessage);
  if (field.kind === "enum") return Number(item);
  if (field.type === "bytes") return new Uint8Array(Buffer.from(String(item), "base64"));
  if (field.type === "string" || field.type === "bool") return item as Value;
  return field.type.endsWith("64") ? BigInt(String(item)) : Number(item);
}
