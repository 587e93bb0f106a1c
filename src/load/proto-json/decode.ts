// Bytes to protobuf JSON. protobuf-es converts, and a walk gives fields and values their names.
import { fromBinary, type JsonObject, type JsonValue, toJson } from "@bufbuild/protobuf";
import { base64Decode } from "@bufbuild/protobuf/wire";
import { known } from "../../base/collections.js";
import { ANY, type ExampleMessage, isWrappedInAny, typeInUrl } from "../../contract/examples.js";
import { derivedJsonName, type Field, type Types } from "../../contract/types.js";
import {
  isDescribed,
  JsonFault,
  type JsonPath,
  MAX_JSON_DEPTH,
  type Reading,
  readMessage,
  TOO_DEEP,
} from "./read.js";
import { readingSchemas, schemaKey, schemaOf, wellKnownSchemas } from "./schemas.js";

/** As `bytesToJson`, by field number. Fields that the type lacks are left out. */
export function bytesToExample(types: Types, type: string, bytes: Uint8Array): ExampleMessage {
  return readMessage({ types }, type, bytesToJson(types, type, bytes), []) as ExampleMessage;
}

/** Throws a `JsonFault` at the first thing that is wrong. */
export function jsonToExample(
  types: Types,
  type: string,
  json: unknown,
  onOpaque?: Reading["onOpaque"],
): ExampleMessage {
  const open: Reading["open"] = (held, bytes, path) => bytesToJson(types, held, bytes, path);
  return readMessage({ types, open, onOpaque }, type, json, []) as ExampleMessage;
}

/**
 * Keys are JSON names. A field with no presence is there even if it is zero, an embedded message is
 * an object, and a field of an external type is left out. Malformed bytes throw a `JsonFault`.
 */
export function bytesToJson(
  types: Types,
  type: string,
  bytes: Uint8Array,
  path: JsonPath = [],
): JsonValue {
  const schema = schemaOf(readingSchemas(types), type);
  let json: JsonValue;
  try {
    const options = { alwaysEmitImplicit: true, registry: wellKnownSchemas() };
    json = toJson(schema, fromBinary(schema, bytes), options);
  } catch (error) {
    throw new JsonFault(path, `These bytes are not a valid ${type}: ${(error as Error).message}.`);
  }
  return namedMessage(types, type, json, path);
}

function namedMessage(types: Types, type: string, json: JsonValue, path: JsonPath): JsonValue {
  if (path.length > MAX_JSON_DEPTH) throw new JsonFault(path, TOO_DEEP);
  if (wellKnownSchemas().getMessage(type)) return json;
  const object = json as JsonObject;
  if (type === ANY) return namedAny(types, String(object.f1), String(object.f2), path);
  return Object.fromEntries(
    [...known(types.messages, type).fields.values()].flatMap((field) => {
      const [key, value] = [field.json ?? derivedJsonName(field.name), object[schemaKey(field)]];
      return value === undefined ? [] : [[key, namedField(types, field, value, [...path, key])]];
    }),
  );
}

function namedField(types: Types, field: Field, value: JsonValue, path: JsonPath): JsonValue {
  const named = (item: JsonValue, at: JsonPath): JsonValue => {
    if (field.kind === "message") return namedMessage(types, field.type, item, at);
    if (field.kind === "enum")
      return known(types.enums, field.type).values.get(Number(item))?.[0] ?? item;
    if (field.embedded) return bytesToJson(types, field.embedded, base64Decode(String(item)), at);
    return field.isNull ? null : item;
  };
  if (field.label === "repeated")
    return (value as JsonValue[]).map((item, index) => named(item, [...path, index]));
  if (field.label === "map") {
    const entries = Object.entries(value as JsonObject);
    return Object.fromEntries(entries.map(([key, item]) => [key, named(item, [...path, key])]));
  }
  // An empty embedded message may hold itself, so opening it would never end.
  return field.embedded && value === "" ? {} : named(value, path);
}

function namedAny(types: Types, url: string, base64: string, path: JsonPath): JsonValue {
  const type = typeInUrl(url);
  if (!isDescribed(types, type)) return url === "" ? {} : { "@type": url };
  const isWrapped = isWrappedInAny(type);
  const value = bytesToJson(
    types,
    type,
    base64Decode(base64),
    isWrapped ? [...path, "value"] : path,
  );
  return { "@type": url, ...(isWrapped ? { value } : (value as JsonObject)) };
}
