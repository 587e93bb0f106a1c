// Protobuf JSON to bytes. protobuf-es converts, but its errors have no path and it knows nothing of
// `embedded`, so a walk first checks each value and puts it in the terms of schemas.ts.
import {
  type DescMessage,
  fromJson,
  type JsonObject,
  type JsonValue,
  toBinary,
} from "@bufbuild/protobuf";
import { base64Encode } from "@bufbuild/protobuf/wire";
import { hasCustomJsonRepresentation } from "@bufbuild/protobuf/wkt";
import {
  derivedJsonName,
  type Field,
  isSingular,
  lastName,
  type Types,
} from "../../model/types.js";
import { isLeaf } from "../../model/well-known.js";
import { known } from "../../support/collections.js";
import { suggestion } from "../../support/phrases.js";
import { expectation, scalarJson } from "./scalars.js";
import { ANY, schemaKey, schemaOf, WELL_KNOWN_SCHEMAS, writingSchemas } from "./schemas.js";

/** The keys and indexes that lead to a value. */
export type JsonPath = (string | number)[];

export class JsonFault extends Error {
  constructor(
    readonly path: JsonPath,
    message: string,
  ) {
    super(message);
  }
}

export const MAX_JSON_DEPTH = 400;
export const TOO_DEEP = `This is nested more than ${MAX_JSON_DEPTH} levels deep.`;

const OPTIONS = { recursionLimit: 2 * MAX_JSON_DEPTH, registry: WELL_KNOWN_SCHEMAS };

/** A number may be a `bigint`, which is exact. `path` starts that of the `JsonFault` that it throws. */
export function jsonToBytes(
  types: Types,
  type: string,
  json: unknown,
  path: JsonPath = [],
): Uint8Array {
  const schema = schemaOf(writingSchemas(types), type);
  return toBinary(schema, fromJson(schema, messageJson(types, type, json, path), OPTIONS));
}

function messageJson(types: Types, type: string, json: unknown, path: JsonPath): JsonValue {
  if (path.length > MAX_JSON_DEPTH) throw new JsonFault(path, TOO_DEEP);
  if (type === ANY) return anyJson(types, json, path);
  const wellKnown = WELL_KNOWN_SCHEMAS.getMessage(type);
  if (wellKnown) return wellKnownJson(wellKnown, json, path);
  if (isLeaf(types, type)) return {};

  const fields = [...known(types.messages, type).fields.values()];
  const result: JsonObject = {};
  const taken = new Map<string, string>();
  for (const [key, value] of entriesOf(json, path)) {
    const at = [...path, key];
    const field =
      fields.find(({ name }) => name === key) ??
      fields.find(({ name, json }) => (json ?? derivedJsonName(name)) === key);
    if (!field) {
      const hint = suggestion(
        key,
        fields.map(({ name }) => name),
      );
      throw new JsonFault(at, `${lastName(type)} has no field "${key}".${hint}`);
    }
    const takesNull = isSingular(field) && (field.isNull || field.type === "google.protobuf.Value");
    if (value === null && !takesNull) continue;
    const rival = taken.get(field.oneof ?? field.name);
    if (rival !== undefined)
      throw new JsonFault(at, `"${rival}" is already set, and a message has only one of the two.`);
    taken.set(field.oneof ?? field.name, key);
    result[schemaKey(field)] = fieldJson(types, field, value, at);
  }
  return result;
}

function fieldJson(types: Types, field: Field, value: unknown, path: JsonPath): JsonValue {
  if (isSingular(field)) return itemJson(types, field, value, path);
  const { key: keyType } = field;
  if (keyType === undefined) {
    if (!Array.isArray(value)) throw new JsonFault(path, "Expected a JSON array.");
    return value.map((item, index) => itemJson(types, field, item, [...path, index]));
  }
  return Object.fromEntries(
    entriesOf(value, path).map(([name, item]) => {
      const key = keyType === "bool" && /^(true|false)$/.test(name) ? name === "true" : name;
      const at = [...path, name];
      return [checkedScalar(keyType, key, at), itemJson(types, field, item, at)];
    }),
  );
}

function itemJson(types: Types, field: Field, value: unknown, path: JsonPath): JsonValue {
  if (field.kind === "message") return messageJson(types, field.type, value, path);
  if (field.kind === "enum") return enumNumber(types, field.type, value, path);
  if (field.isNull && (value === null || value === "NULL_VALUE")) return 0;
  if (field.embedded && typeof value === "object")
    return base64Encode(jsonToBytes(types, field.embedded, value, path));
  return checkedScalar(field.type, value, path);
}

function checkedScalar(type: string, value: unknown, path: JsonPath): JsonValue {
  const json = scalarJson(type, value);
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

function wellKnownJson(schema: DescMessage, value: unknown, path: JsonPath): JsonValue {
  const isExact = typeof value === "bigint" && schema.name.endsWith("Int64Value");
  const json: JsonValue = isExact ? String(value) : JSON.parse(stringify(value));
  try {
    fromJson(schema, json, OPTIONS);
    return json;
  } catch (error) {
    const cause = (error as Error).message.replace(/^.*? from JSON:? /, "").slice(0, 200);
    throw new JsonFault(path, `This is not a valid ${schema.typeName}: ${cause}.`);
  }
}

/** A type that the contract does not hold keeps its name, and has no contents. */
function anyJson(types: Types, json: unknown, path: JsonPath): JsonValue {
  const entries = entriesOf(json, path);
  if (entries.length === 0) return {};
  const { "@type": url, ...contents } = Object.fromEntries(entries);
  if (typeof url !== "string" || url === "")
    throw new JsonFault(path, 'An Any needs "@type", such as "type.googleapis.com/pkg.Message".');
  const type = url.slice(url.lastIndexOf("/") + 1);
  if (!isDescribed(types, type)) return { f1: url };
  const bytes = isWrappedInAny(type)
    ? jsonToBytes(types, type, contents.value ?? null, [...path, "value"])
    : jsonToBytes(types, type, contents, path);
  return { f1: url, f2: base64Encode(bytes) };
}

export function isDescribed(types: Types, type: string): boolean {
  return types.messages.has(type) || WELL_KNOWN_SCHEMAS.getMessage(type) !== undefined;
}

/** Whether the type has a JSON form of its own, which an `Any` holds under "value". */
export function isWrappedInAny(type: string): boolean {
  const schema = WELL_KNOWN_SCHEMAS.getMessage(type);
  return type === ANY || (schema !== undefined && hasCustomJsonRepresentation(schema));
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
