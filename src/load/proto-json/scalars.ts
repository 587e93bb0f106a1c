// One scalar of a message in JSON, checked by protobuf-es.
import { type DescMessage, fromJson, type JsonValue } from "@bufbuild/protobuf";
import * as wkt from "@bufbuild/protobuf/wkt";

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

/** The value as protobuf-es takes it, or nothing where it does not fit the type. */
export function scalarJson(type: string, given: unknown): JsonValue | undefined {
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
    fromJson(OTHERS[type]?.[1] ?? integerWrapper(type), value as JsonValue);
    return value as JsonValue;
  } catch {
    return undefined;
  }
}
