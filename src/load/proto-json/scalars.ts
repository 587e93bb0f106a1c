// One scalar of a message in JSON. protobufjs checks it, as the wrapper of its type.
import type { Type } from "protobufjs";
import type { ExampleValue } from "../../contract/examples.js";
import { wellKnownType } from "../protobufjs.js";
import { respelled } from "./well-known.js";

/** For each type that is no integer: what it must be, and the wrapper that reads it. */
const OTHERS: Record<string, [string, string]> = {
  bool: ["true or false", "Bool"],
  string: ["a string", "String"],
  bytes: ["base64", "Bytes"],
  float: ["a number that fits float", "Float"],
  double: ["a number", "Double"],
};

function wrapperOf(type: string): Type {
  const name = OTHERS[type]?.[1] ?? `${/^[uf]/.test(type) ? "U" : ""}Int${type.slice(-2)}`;
  return wellKnownType(`google.protobuf.${name}Value`) as Type;
}

export function expectation(type: string): string {
  return OTHERS[type]?.[0] ?? `a whole number that fits ${type}`;
}

/** The value in its one spelling, or nothing where it does not fit the type. */
export function scalarValue(type: string, given: unknown): ExampleValue | undefined {
  const isNumber = typeof given === "bigint" && type !== "string" && type !== "bytes";
  const value = isNumber ? String(given) : given;
  try {
    const json = respelled(wrapperOf(type), value);
    return type === "float" || type === "double" ? floatValue(type, Number(json)) : json;
  } catch {
    return undefined;
  }
}

/** A `float` gets the fewest digits that give the same 32 bits, so that 0.1 comes back as 0.1. */
export function floatValue(type: "float" | "double", value: number): ExampleValue {
  if (Object.is(value, -0)) return "-0";
  if (!Number.isFinite(value)) return String(value);
  if (type === "double") return value;
  const exact = Math.fround(value);
  for (let digits = 1; ; digits++) {
    const short = Number(exact.toPrecision(digits));
    if (Math.fround(short) === exact) return short;
  }
}
