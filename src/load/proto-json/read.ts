// ProtoJSON to a message by field number. protobufjs judges single values, but its errors have no
// path and it knows nothing of `embedded`, so the walk is here.
import type { Type } from "protobufjs";
import { known } from "../../base/collections.js";
import { suggestion } from "../../base/phrases.js";
import {
  ANY,
  type ExampleMessage,
  type ExampleValue,
  isWrappedInAny,
  typeInUrl,
} from "../../contract/examples.js";
import { type Field, isSingular, jsonName, lastName, type Types } from "../../contract/types.js";
import { isLeaf } from "../../contract/well-known.js";
import { wellKnownType } from "../protobufjs.js";
import { bytesToExample } from "./decode.js";
import { JsonFault, type JsonPath, MAX_JSON_DEPTH, TOO_DEEP } from "./fault.js";
import { expectation, scalarValue } from "./scalars.js";
import { isDescribed, respelled } from "./well-known.js";

interface Reading {
  types: Types;
  /** Decodes an embedded message that is written as base64. Default: it stays so. */
  open?: typeof bytesToExample;
  /** Is told of each value of a type that the contract does not describe. Its contents are dropped. */
  onOpaque?(type: string, hasContents: boolean, path: JsonPath): void;
}

/** Throws a `JsonFault` at the first thing that is wrong. */
export function jsonToExample(
  types: Types,
  type: string,
  json: unknown,
  onOpaque?: Reading["onOpaque"],
): ExampleMessage {
  return readMessage({ types, open: bytesToExample, onOpaque }, type, json, []) as ExampleMessage;
}

/** A number may be a `bigint`, which is exact. `path` starts that of the `JsonFault` that it throws. */
export function readMessage(
  reading: Reading,
  type: string,
  json: unknown,
  path: JsonPath,
): ExampleValue {
  const { types } = reading;
  if (path.length > MAX_JSON_DEPTH) throw new JsonFault(path, TOO_DEEP);
  if (type === ANY) return readAny(reading, json, path);
  const wellKnown = wellKnownType(type);
  if (wellKnown) return readWellKnown(wellKnown, json, path);
  if (isLeaf(types, type)) {
    reading.onOpaque?.(type, stringify(json) !== "{}", path);
    return {};
  }

  const fields = [...known(types.messages, type).fields.values()];
  const result: ExampleMessage = {};
  const taken = new Map<string, string>();
  for (const [key, value] of entriesOf(json, path)) {
    const at = [...path, key];
    // One field's JSON name may be another's name. As in buf, the JSON name wins.
    const field =
      fields.find((each) => jsonName(each) === key) ?? fields.find(({ name }) => name === key);
    if (!field) {
      const hint = suggestion(
        key,
        fields.map(({ name }) => name),
      );
      throw new JsonFault(at, `${lastName(type)} has no field "${key}".${hint}`);
    }
    const takesNull = isSingular(field) && (field.isNull || field.type === "google.protobuf.Value");
    if (value === null && !takesNull) continue;
    const earlier = taken.get(field.oneof ?? field.name);
    if (earlier !== undefined)
      throw new JsonFault(
        at,
        `"${earlier}" is already set, and a message has only one of the two.`,
      );
    taken.set(field.oneof ?? field.name, key);
    result[field.number] = readField(reading, field, value, at);
  }
  return result;
}

function readField(reading: Reading, field: Field, value: unknown, path: JsonPath): ExampleValue {
  if (isSingular(field)) return readItem(reading, field, value, path);
  const { key: keyType } = field;
  if (keyType === undefined) {
    if (!Array.isArray(value)) throw new JsonFault(path, "Expected a JSON array.");
    return value.map((item, index) => readItem(reading, field, item, [...path, index]));
  }
  return Object.fromEntries(
    entriesOf(value, path).map(([name, item]) => {
      const key = keyType === "bool" && /^(true|false)$/.test(name) ? name === "true" : name;
      const at = [...path, name];
      return [readScalar(keyType, key, at), readItem(reading, field, item, at)];
    }),
  );
}

function readItem(reading: Reading, field: Field, value: unknown, path: JsonPath): ExampleValue {
  if (field.kind === "message") return readMessage(reading, field.type, value, path);
  if (field.kind === "enum") return enumNumber(reading.types, field.type, value, path);
  if (field.isNull && (value === null || value === "NULL_VALUE")) return 0;
  const { embedded } = field;
  if (embedded && typeof value === "object") return readMessage(reading, embedded, value, path);
  const scalar = readScalar(field.type, value, path);
  if (!embedded || !reading.open || isLeaf(reading.types, embedded)) return scalar;
  return reading.open(reading.types, embedded, Buffer.from(String(scalar), "base64"), path);
}

function readScalar(type: string, value: unknown, path: JsonPath): ExampleValue {
  const json = scalarValue(type, value);
  if (json !== undefined) return json;
  throw new JsonFault(path, `Expected ${expectation(type)}, but found ${shown(value)}.`);
}

function enumNumber(types: Types, type: string, value: unknown, path: JsonPath): number {
  if (typeof value === "number" && (value | 0) === value) return value;
  const { values } = known(types.enums, type);
  for (const [number, names] of values)
    if (typeof value === "string" && names.includes(value)) return number;
  const hint = suggestion(
    typeof value === "string" ? value : shown(value),
    [...values.values()].flat(),
  );
  throw new JsonFault(path, `${lastName(type)} has no value ${shown(value)}.${hint}`);
}

function readWellKnown(type: Type, value: unknown, path: JsonPath): ExampleValue {
  const isExact = typeof value === "bigint" && type.name.endsWith("Int64Value");
  const json: unknown = isExact ? String(value) : JSON.parse(stringify(value));
  try {
    return respelled(type, json);
  } catch (error) {
    const cause = (error as Error).message.replace(/^\.?google\.protobuf\.[\w.]+:? /, "");
    const name = type.fullName.slice(1);
    throw new JsonFault(path, `This is not a valid ${name}: ${cause.slice(0, 200)}.`);
  }
}

/** A type that the contract does not hold keeps its name, and has no contents. */
function readAny(reading: Reading, json: unknown, path: JsonPath): ExampleValue {
  const entries = entriesOf(json, path);
  if (entries.length === 0) return {};
  const { "@type": url, ...contents } = Object.fromEntries(entries);
  if (typeof url !== "string" || url === "")
    throw new JsonFault(path, 'An Any needs "@type", such as "type.googleapis.com/pkg.Message".');
  const type = typeInUrl(url);
  if (!isDescribed(reading.types, type)) {
    if (entries.length > 1) reading.onOpaque?.(type, true, path);
    return { "@type": url };
  }
  const value = isWrappedInAny(type)
    ? readMessage(reading, type, contents.value ?? null, [...path, "value"])
    : readMessage(reading, type, contents, path);
  return { "@type": url, value };
}

function entriesOf(json: unknown, path: JsonPath): [string, unknown][] {
  if (typeof json !== "object" || json === null || Array.isArray(json))
    throw new JsonFault(path, "Expected a JSON object.");
  return Object.entries(json);
}

function stringify(value: unknown): string {
  return JSON.stringify(value, (_, item) => (typeof item === "bigint" ? Number(item) : item));
}

function shown(value: unknown): string {
  return (typeof value === "bigint" ? String(value) : stringify(value)).slice(0, 60);
}
