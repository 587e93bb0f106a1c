// Single values in JSON, judged by protobuf-es. Loading that would add a third to a small `check`, so
// the reader of examples has this file as a bundle of its own. A fault is returned, because a class
// of error would not be the same in both.
import { type DescMessage, fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import * as wkt from "@bufbuild/protobuf/wkt";
import { type ExampleValue, inKeyOrder } from "../../model/examples.js";
import type { Types } from "../../model/types.js";
import { bytesToJson } from "./decode.js";
import { JsonFault, RECURSION_LIMIT } from "./fault.js";
import { wellKnownSchemas } from "./schemas.js";

export type Judged = { value: ExampleValue } | { fault: string };

const NUMBER = /^(-?\d+(\.\d+)?([eE][-+]?\d+)?|NaN|-?Infinity)$/;

/** For each type that is no integer: what it must be, and the wrapper that reads it. */
const OTHERS: Record<string, [string, DescMessage]> = {
  bool: ["true or false", wkt.BoolValueSchema],
  string: ["a string", wkt.StringValueSchema],
  bytes: ["base64", wkt.BytesValueSchema],
  float: ["a number that fits float", wkt.FloatValueSchema],
  double: ["a number", wkt.DoubleValueSchema],
};

function integerWrapper(type: string): DescMessage {
  const isUnsigned = /^(uint|fixed)/.test(type);
  if (type.endsWith("64")) return isUnsigned ? wkt.UInt64ValueSchema : wkt.Int64ValueSchema;
  return isUnsigned ? wkt.UInt32ValueSchema : wkt.Int32ValueSchema;
}

/** The fault is what was expected. */
export function scalarValue(type: string, given: unknown): Judged {
  const value = spelled(type, given);
  return value === undefined
    ? { fault: OTHERS[type]?.[0] ?? `a whole number that fits ${type}` }
    : { value };
}

/** The value in its one spelling, or nothing where it does not fit the type. */
function spelled(type: string, given: unknown): ExampleValue | undefined {
  let value = given;
  const isNumeric = type !== "bool" && type !== "string" && type !== "bytes";
  if (isNumeric && typeof value === "bigint") value = String(value);
  if (isNumeric && typeof value === "string") {
    // protobuf-es takes "" and "0x10" for numbers, and not "1e3" for a 64-bit one.
    if (!NUMBER.test(value)) return undefined;
    if (/\d[.eE]/.test(value)) value = Number(value);
  }
  if (typeof value === "object") return undefined;
  try {
    const schema = OTHERS[type]?.[1] ?? integerWrapper(type);
    const json = toJson(schema, fromJson(schema, value as JsonValue)) as ExampleValue;
    if (Object.is(json, -0)) return type in OTHERS ? "-0" : 0;
    return type === "float" && typeof json === "number" ? shortestFloat(json) : json;
  } catch {
    return undefined;
  }
}

/** The fewest digits that give the same 32 bits, so that 0.1 comes back as 0.1. */
function shortestFloat(value: number): number {
  const exact = Math.fround(value);
  for (let digits = 1; ; digits++) {
    const short = Number(exact.toPrecision(digits));
    if (Math.fround(short) === exact) return short;
  }
}

/** Whether protobuf-es reads this well-known type unaided. */
export function hasSchema(type: string): boolean {
  return wellKnownSchemas().getMessage(type) !== undefined;
}

export function wellKnownValue(type: string, json: JsonValue): Judged {
  const options = { recursionLimit: RECURSION_LIMIT, registry: wellKnownSchemas() };
  const schema = options.registry.getMessage(type) as DescMessage;
  try {
    return {
      value: inKeyOrder(toJson(schema, fromJson(schema, json, options), options) as ExampleValue),
    };
  } catch (error) {
    const cause = (error as Error).message.replace(/^.*? from JSON:? /, "").slice(0, 200);
    return { fault: `This is not a valid ${type}: ${cause}.` };
  }
}

export function embeddedJson(types: Types, type: string, base64: string): Judged {
  try {
    return { value: bytesToJson(types, type, base64Decode(base64)) as ExampleValue };
  } catch (error) {
    if (error instanceof JsonFault) return { fault: error.message };
    throw error;
  }
}
