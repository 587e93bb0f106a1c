// One scalar of a message in JSON, checked by protobuf-es.
import { type DescMessage, fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import * as wkt from "@bufbuild/protobuf/wkt";
import type { ExampleValue } from "../../contract/examples.js";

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

export function expectation(type: string): string {
  return OTHERS[type]?.[0] ?? `a whole number that fits ${type}`;
}

/** The value in its one spelling, or nothing where it does not fit the type. */
export function scalarValue(type: string, given: unknown): ExampleValue | undefined {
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
