// The check trusts a released example to have the shape of its types, so the reader makes sure.

import type { Contract } from "../contract.js";
import {
  ANY,
  type Example,
  type ExampleStep,
  type ExampleValue,
  stepsOf,
  typeInUrl,
} from "../examples.js";
import { sentType } from "../reach.js";
import { childOf, type Field, type Types } from "../types.js";
import { isLeaf } from "../well-known.js";

const MAX_DEPTH = 400;

export function isSound(contract: Contract, example: Example): boolean {
  return stepsOf<ExampleStep>(example).every((step) => isSoundStep(contract, step));
}

function isSoundStep(contract: Contract, { root, send, reply, expect }: ExampleStep): boolean {
  if (reply !== undefined && !contract.messages.has(reply)) return false;
  return (
    fits(contract, sentType(contract, root), send, 0) &&
    (!expect || fits(contract, reply, expect, 0))
  );
}

function isObject(value: ExampleValue): value is Record<string, ExampleValue> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function fits(
  types: Types,
  type: string | undefined,
  message: ExampleValue,
  depth: number,
): boolean {
  if (type === undefined || depth > MAX_DEPTH) return false;
  if (type !== ANY && isLeaf(types, type)) return true;
  if (!isObject(message)) return false;
  if (type === ANY) {
    const held = typeInUrl(String(message["@type"]));
    return message.value === undefined || fits(types, held, message.value, depth + 1);
  }
  return Object.entries(message).every(([number, value]) => {
    const field = types.messages.get(type)?.fields.get(Number(number));
    return field && itemsOf(field, value)?.every((item) => fitsField(types, field, item, depth));
  });
}

function itemsOf({ label }: Field, value: ExampleValue): ExampleValue[] | undefined {
  if (label === "repeated") return Array.isArray(value) ? value : undefined;
  if (label === "map") return isObject(value) ? Object.values(value) : undefined;
  return [value];
}

function fitsField(types: Types, field: Field, item: ExampleValue, depth: number): boolean {
  const child = childOf(field);
  if (child !== undefined) return fits(types, child, item, depth + 1);
  if (field.kind === "scalar" && field.type.endsWith("64"))
    return typeof item === "string" && /^-?\d+$/.test(item);
  return typeof item !== "object";
}
