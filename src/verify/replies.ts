// Takes a reply apart into single values, so that two can be compared one value at a time.
import { known } from "../base/collections.js";
import { ANY, type ExampleMessage, type ExampleValue, typeInUrl } from "../contract/examples.js";
import { childOf, type Field, jsonName, type Types, valueName } from "../contract/types.js";
import { isLeaf } from "../contract/well-known.js";
import { bytesToExample, JsonFault } from "../load/proto-json/index.js";
import { cursorOn, hasMore, LENGTH, Malformed, readBytes, readTag, skip } from "../load/wire.js";
import { isOnWire, itemsOf } from "./messages.js";
import { flow } from "./show.js";

/** A field on the way to a value. In a reply of no known type, `type` is the path to it. */
export interface Step {
  type: string;
  field: number;
}

export interface Part {
  /** Such as `hardware.cards[0].mac`. */
  path: string;
  /** The path without indexes and keys. */
  shape: string;
  steps: Step[];
  value: string;
}

/** Nothing where the bytes are not a message of this type. */
export function decodeReply(
  types: Types,
  type: string,
  bytes: Uint8Array,
): ExampleMessage | undefined {
  try {
    return bytesToExample(types, type, bytes);
  } catch (error) {
    if (error instanceof JsonFault) return undefined;
    throw error;
  }
}

export function itemText(types: Types, field: Field, item: ExampleValue): string {
  return field.kind === "enum" ? valueName(types, field, Number(item)) : flow(item);
}

/** The value of a part that is a message. Its fields are parts of their own. */
export const PRESENT = "{…}";

/** The values on the wire. In a message of no known type they have a shape, and no path. */
export function valuesIn(types: Types, type: string | undefined, bytes: Uint8Array): Part[] {
  const message = type === undefined ? undefined : decodeReply(types, type, bytes);
  return type === undefined || message === undefined
    ? untyped(Buffer.from(bytes))
    : typed(types, type, message);
}

type At = Omit<Part, "value">;

function into({ path, shape, steps }: At, name: string, step?: Step): At {
  const joined = (outer: string): string => (outer ? `${outer}.${name}` : name);
  return { path: joined(path), shape: joined(shape), steps: step ? [...steps, step] : steps };
}

function typed(types: Types, root: string, reply: ExampleValue): Part[] {
  const parts: Part[] = [];
  const json = (value: ExampleValue, at: At): void => {
    const isNested = typeof value === "object" && value !== null;
    parts.push({ ...at, value: isNested ? PRESENT : flow(value) });
    for (const [key, item] of isNested ? Object.entries(value) : [])
      json(item, { ...at, path: `${at.path}[${flow(key)}]` });
  };
  const message = (type: string, value: ExampleValue, at: At): void => {
    const fields = value as ExampleMessage;
    if (type === ANY && fields.value !== undefined) {
      parts.push({ ...into(at, "@type"), value: flow(fields["@type"] ?? "") });
      message(typeInUrl(String(fields["@type"])), fields.value, at);
    } else if (isLeaf(types, type)) json(value, at.path ? at : into(at, "value"));
    else {
      if (at.path) parts.push({ ...at, value: PRESENT });
      for (const field of known(types.messages, type).fields.values()) {
        const content = fields[field.number];
        if (!isOnWire(field, content)) continue;
        const here = into(at, jsonName(field), { type, field: field.number });
        const child = childOf(field);
        for (const [key, item] of itemsOf(field, content)) {
          const index = field.label === "map" ? flow(key ?? "") : key;
          const place = key === undefined ? here : { ...here, path: `${here.path}[${index}]` };
          if (child === undefined) parts.push({ ...place, value: itemText(types, field, item) });
          else message(child, item, place);
        }
      }
    }
  };
  message(root, reply, { path: "", shape: "", steps: [] });
  return parts;
}

const MAX_UNTYPED_DEPTH = 16;

/** By field number. Nothing tells a list from a map here, so the parts are only pooled. */
function untyped(bytes: Buffer, at: At = { path: "", shape: "", steps: [] }): Part[] {
  const hex = (raw: Buffer): string => `0x${raw.toString("hex")}`;
  const whole = [{ ...at, path: "", shape: at.shape || "byte", value: hex(bytes) }];
  if (at.steps.length >= MAX_UNTYPED_DEPTH) return whole;
  const parts: Part[] = at.shape ? [{ ...at, path: "", value: PRESENT }] : [];
  try {
    for (const cursor = cursorOn(bytes, at.shape); hasMore(cursor); ) {
      const { number, wire } = readTag(cursor);
      const here = into(at, `#${number}`, { type: at.shape, field: number });
      if (wire === LENGTH) for (const part of untyped(readBytes(cursor), here)) parts.push(part);
      else {
        const start = cursor.reader.pos;
        skip(cursor, number, wire);
        parts.push({ ...here, path: "", value: hex(bytes.subarray(start, cursor.reader.pos)) });
      }
    }
    return parts;
  } catch (error) {
    if (error instanceof Malformed) return whole;
    throw error;
  }
}
