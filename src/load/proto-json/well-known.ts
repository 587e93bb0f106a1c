// The well-known types, which an example holds as ProtoJSON. protobufjs converts them.
import type { Message, Type } from "protobufjs";
import { type ExampleValue, inKeyOrder } from "../../contract/examples.js";
import type { Types } from "../../contract/types.js";
import { protobufjs, protoJson, wellKnownType } from "../protobufjs.js";
import { MAX_JSON_DEPTH } from "./fault.js";

/** Whether capword knows this message, so that it can open an `Any` that holds one. */
export function isDescribed(types: Types, type: string): boolean {
  return types.messages.has(type) || wellKnownType(type) !== undefined;
}

/** The value in its one spelling. Throws where it does not fit the type. */
export function respelled(type: Type, json: unknown): ExampleValue {
  return deeply(() => inKeyOrder(protoJson().toJson(type, fromJson(type, json))));
}

export function wellKnownToBytes(type: Type, json: ExampleValue): Uint8Array {
  return deeply(() => type.encode(fromJson(type, json)).finish());
}

/**
 * Gives what stands for a valid message that has no JSON form, from its type's name and its fields.
 * `nearest` is JSON that reads back as another message: the one path "a,b" as two.
 */
type Otherwise = (type: string, fields: ExampleValue, nearest?: ExampleValue) => ExampleValue;

/** Throws where the bytes are not valid. */
export function bytesToWellKnown(
  type: Type,
  bytes: Uint8Array,
  otherwise: Otherwise,
): ExampleValue {
  return deeply(() => inKeyOrder(toJson(type, type.decode(bytes), otherwise)));
}

/** The fields of `Struct`, `ListValue`, `Value` and `FieldMask` that `toJson` reads. */
interface Decoded extends Message {
  fields?: Record<string, Decoded>;
  values?: Decoded[];
  kind?: string;
  structValue?: Decoded;
  listValue?: Decoded;
  paths?: string[];
}

/** A `Struct` is taken apart here, so that one NaN does not hide the values beside it. */
function toJson(type: Type, message: Decoded, otherwise: Otherwise): ExampleValue {
  const inner = (name: string, part?: Decoded): ExampleValue => {
    const partType = wellKnownType(`google.protobuf.${name}`) as Type;
    return toJson(partType, part ?? partType.create(), otherwise);
  };
  const { fields = {}, values = [], kind, paths = [] } = message;
  if (type.name === "Struct")
    return Object.fromEntries(
      Object.entries(fields).map(([key, item]) => [key, inner("Value", item)]),
    );
  if (type.name === "ListValue") return values.map((item) => inner("Value", item));
  if (kind === "structValue") return inner("Struct", message.structValue);
  if (kind === "listValue") return inner("ListValue", message.listValue);
  let json: ExampleValue | undefined;
  try {
    // protobufjs would write a `Value` with no kind as null.
    if (type.name !== "Value" || kind) json = protoJson().toJson(type, message);
  } catch {
    // Such as the path `disk_0`, a NaN in a `Value`, or a time that is out of range.
  }
  if (json !== undefined && !paths.some((path) => /^$|,/.test(path))) return json;
  const plain = type.toObject(message, { longs: String, bytes: String, json: true });
  return otherwise(type.fullName.slice(1), plain, json);
}

/** protobufjs's, mended for bytes and floats. */
function fromJson(type: Type, json: unknown): Message {
  if (type.name === "BytesValue" && typeof json === "string") {
    // It refuses base64 that runs over several lines, and reads stray padding as arbitrary bytes.
    const digits = json.replace(/[ \t\r\n]/g, "").replace(/==?$/, "");
    if (digits.includes("=")) throw new Error("invalid base64");
    return protoJson().fromJson(type, digits);
  }
  if (type.name === "FloatValue" || type.name === "DoubleValue") {
    // It turns -0 into 0, and refuses 3.4028235e38, which rounds to the largest float.
    protoJson().fromJson(wellKnownType("google.protobuf.DoubleValue") as Type, json);
    const value = Number(json);
    const overflows = Number.isFinite(value) && !Number.isFinite(Math.fround(value));
    if (type.name === "FloatValue" && overflows) throw new Error("out of range for float");
    return type.create({ value });
  }
  return protoJson().fromJson(type, json);
}

/**
 * protobufjs stops at 100 messages, and each level of a `Struct` takes two. Its limits are global,
 * so they are put back for a program that uses both it and capword's library.
 */
function deeply<T>(convert: () => T): T {
  const { util, Reader } = protobufjs();
  const before = [util.recursionLimit, Reader.recursionLimit] as const;
  util.recursionLimit = Reader.recursionLimit = 2 * MAX_JSON_DEPTH;
  try {
    return convert();
  } finally {
    [util.recursionLimit, Reader.recursionLimit] = before;
  }
}
