// Protobuf JSON to a message by field number. protobuf-es's errors have no path, and it knows nothing
// of `embedded`, so the walk is here. It asks values.ts about any value that is not a common one.
import {
  ANY,
  type ExampleMessage,
  type ExampleValue,
  isWrappedInAny,
  typeInUrl,
} from "../../model/examples.js";
import {
  derivedJsonName,
  type Field,
  isSingular,
  lastName,
  type Types,
} from "../../model/types.js";
import { isLeaf, isWellKnown } from "../../model/well-known.js";
import { known } from "../../support/collections.js";
import { suggestion } from "../../support/phrases.js";
import { JsonFault, type JsonPath, MAX_JSON_DEPTH, TOO_DEEP } from "./fault.js";
import { embeddedJson, hasSchema, type Judged, scalarValue, wellKnownValue } from "./values.js";

export interface Reading {
  types: Types;
  /** Whether an embedded message that is written as base64 is decoded, or stays so. */
  opens?: boolean;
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
  return readMessage({ types, opens: true, onOpaque }, type, json, []) as ExampleMessage;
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
  if (isWellKnown(type) && hasSchema(type)) {
    const isExact = typeof json === "bigint" && type.endsWith("Int64Value");
    return passed(wellKnownValue(type, isExact ? String(json) : JSON.parse(stringify(json))), path);
  }
  if (isLeaf(types, type)) {
    reading.onOpaque?.(type, stringify(json) !== "{}", path);
    return {};
  }

  const fields = [...known(types.messages, type).fields.values()];
  const result: ExampleMessage = {};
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
  if (!embedded || !reading.opens || isLeaf(reading.types, embedded)) return scalar;
  return readMessage(
    reading,
    embedded,
    passed(embeddedJson(reading.types, embedded, String(scalar)), path),
    path,
  );
}

function passed(judged: Judged, path: JsonPath): ExampleValue {
  if ("fault" in judged) throw new JsonFault(path, judged.fault);
  return judged.value;
}

function readScalar(type: string, value: unknown, path: JsonPath): ExampleValue {
  const common = commonScalar(type, value);
  if (common !== undefined) return common;
  const judged = scalarValue(type, value);
  if ("value" in judged) return judged.value;
  throw new JsonFault(path, `Expected ${judged.fault}, but found ${shown(value)}.`);
}

/** Text, a switch, or a whole number that fits every integer type. */
function commonScalar(type: string, value: unknown): ExampleValue | undefined {
  if (typeof value === "string")
    return type === "string" && !/\p{Cs}/u.test(value) ? value : undefined;
  if (typeof value === "boolean") return type === "bool" ? value : undefined;
  if (typeof value !== "number" || !Object.is(value & 0x7fffffff, value)) return undefined;
  return type.endsWith("64") ? String(value) : type.endsWith("32") ? value : undefined;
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

/** A type that the contract does not hold keeps its name, and has no contents. */
function readAny(reading: Reading, json: unknown, path: JsonPath): ExampleValue {
  const entries = entriesOf(json, path);
  if (entries.length === 0) return {};
  const { "@type": url, ...contents } = Object.fromEntries(entries);
  if (typeof url !== "string" || url === "")
    throw new JsonFault(path, 'An Any needs "@type", such as "type.googleapis.com/pkg.Message".');
  const type = typeInUrl(url);
  if (!reading.types.messages.has(type) && !hasSchema(type)) {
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
