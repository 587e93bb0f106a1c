// An example is a message to send to a build, and what the reply must hold. Its messages are held by
// field number, so that a rename is no change.
//
//   from ProtoJSON    jsonToExample     load/proto-json
//   from bytes        bytesToExample    load/proto-json
//   to bytes          exampleToBytes    load/proto-json
//   to ProtoJSON      exampleToJson     here
//   for `evaluate`    exampleToMessage  semantics/examples.ts
import { known, sortedBy } from "../base/collections.js";
import { ANY, childOf, type Field, jsonName, type Types } from "./types.js";
import { isLeaf, isWellKnown } from "./well-known.js";

/**
 * Plain JSON, with one spelling for each value:
 *
 * - an enum is its number, a 64-bit integer is a string of digits, and `bytes` are base64;
 * - a float is a number, or "NaN", "Infinity", "-Infinity" or "-0";
 * - a repeated field is an array, and a map is an object;
 * - a message is an `ExampleMessage`, in an `embedded` field too;
 * - a well-known type is its ProtoJSON, but an `Any` is `{ "@type": url, value }`, which has no
 *   `value` where the contract lacks the type.
 */
export type ExampleValue = null | boolean | number | string | ExampleValue[] | ExampleMessage;

/** The keys are field numbers. A zero that was written is kept. */
export interface ExampleMessage {
  [field: string]: ExampleValue;
}

/** One message, and what must come of it. */
export interface ExampleStep {
  /** As `rootName` gives it. */
  root: string;
  send: ExampleMessage;
  /** A full name. Absent where the contract has no reply for the root, or nothing chose one. */
  reply?: string;
  expect?: ExampleMessage;
  /** What the adapter's test double must have seen. Sorted, and absent where there are none. */
  effects?: string[];
}

/** Its last step, which for most examples is the only one. */
export interface Example extends ExampleStep {
  /** The steps before it, in order. Absent where there are none. */
  earlier?: ExampleStep[];
}

export function stepsOf<Step>(last: Step & { earlier?: Step[] }): Step[] {
  const { earlier = [], ...step } = last;
  return [...earlier, step as Step];
}

/** The reverse of `stepsOf`. Without steps there is no example. */
export function fromSteps(steps: ExampleStep[]): Example | undefined {
  const last = steps.at(-1);
  return last && steps.length > 1 ? { ...last, earlier: steps.slice(0, -1) } : last;
}

/** The registry's `verify` key. It is no part of the promise, so the lock leaves it out. */
export interface VerifySettings {
  /** Of commands that need no word. */
  examples: Example[];
  /** Reply fields that may differ between builds. */
  ignore: { type: string; field: number }[];
}

export { ANY };

export function typeInUrl(url: string): string {
  return url.slice(url.lastIndexOf("/") + 1);
}

/** An `Any` that holds this. */
export function packed(type: string, value?: ExampleValue): ExampleMessage {
  return { "@type": `type.googleapis.com/${type}`, ...(value !== undefined && { value }) };
}

/** Applies `change` to the one value of a singular field, or to each of a list's or a map's. */
export function mapItems(
  field: Field,
  value: ExampleValue,
  change: (item: ExampleValue) => ExampleValue,
): ExampleValue {
  if (field.label === "repeated") return (value as ExampleValue[]).map(change);
  if (field.label !== "map") return change(value);
  const entries = Object.entries(value as ExampleMessage);
  return Object.fromEntries(entries.map(([key, item]) => [key, change(item)]));
}

/** ProtoJSON, with JSON names. A field that the type lacks keeps its number, as `#7`. */
export function exampleToJson(types: Types, type: string, message: ExampleValue): ExampleValue {
  if (type === ANY) return anyToJson(types, message as ExampleMessage);
  if (isLeaf(types, type)) return message;
  const { fields } = known(types.messages, type);
  return Object.fromEntries(
    Object.entries(message as ExampleMessage).map(([number, value]) => {
      const field = fields.get(Number(number));
      if (!field) return [`#${number}`, value];
      return [jsonName(field), fieldToJson(types, field, value)];
    }),
  );
}

export function fieldToJson(types: Types, field: Field, value: ExampleValue): ExampleValue {
  const child = childOf(field);
  return mapItems(field, value, (item) => {
    if (child !== undefined) return exampleToJson(types, child, item);
    if (field.kind !== "enum") return field.isNull ? null : item;
    return types.enums.get(field.type)?.values.get(Number(item))?.[0] ?? item;
  });
}

function anyToJson(types: Types, any: ExampleMessage): ExampleValue {
  const { value, ...head } = any;
  const type = typeInUrl(String(head["@type"]));
  if (value === undefined || !(isWellKnown(type) || types.messages.has(type))) return any;
  const json = exampleToJson(types, type, value);
  return isWrappedInAny(type) ? { ...head, value: json } : { ...head, ...(json as ExampleMessage) };
}

/** Whether the type has a JSON form of its own, which an `Any` holds under "value". */
export function isWrappedInAny(type: string): boolean {
  return (
    isWellKnown(type) &&
    /^google\.protobuf\.(Any|Duration|FieldMask|Struct|Timestamp|(?!Enum)\w*Value)$/.test(type)
  );
}

/** The same value with its keys in one order, so that equal values are written alike. */
export function inKeyOrder<T extends ExampleValue>(value: T): T {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map(inKeyOrder) as T;
  const entries = sortedBy(Object.entries(value), ([key]) => key);
  return Object.fromEntries(entries.map(([key, item]) => [key, inKeyOrder(item)])) as T;
}
