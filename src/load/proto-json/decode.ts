// Bytes to a message by field number, as a peer's library reads them: the last copy of a scalar
// wins, and the copies of a message merge. Only a well-known type goes by way of JSON.
import { isUtf8 } from "node:buffer";
import type { Type } from "protobufjs";
import { ensure, known } from "../../base/collections.js";
import { ANY, type ExampleMessage, type ExampleValue, typeInUrl } from "../../contract/examples.js";
import {
  armsOf,
  type Field,
  isSingular,
  type MessageType,
  type Types,
} from "../../contract/types.js";
import { isExternal, isLeaf } from "../../contract/well-known.js";
import { wellKnownType } from "../protobufjs.js";
import {
  cursorOn,
  hasMore,
  isZero,
  Malformed,
  type Raw,
  readElements,
  readTag,
  skip,
  zeroOf,
} from "../wire.js";
import { JsonFault, type JsonPath, MAX_JSON_DEPTH, TOO_DEEP } from "./fault.js";
import { floatValue } from "./scalars.js";
import { bytesToWellKnown, isDescribed } from "./well-known.js";

/** The key under which a reply holds a well-known type that ProtoJSON cannot express. */
export const NO_JSON_FORM = "(no JSON form)";

interface Decoding {
  types: Types;
  /** Where the bytes stand in what the user wrote. A reply has none. */
  path?: JsonPath;
  depth: number;
}

/**
 * A field with no presence is there even if it is zero. Fields that the type lacks are left out,
 * and so are those of an external type. Malformed bytes throw a `JsonFault` at `path`.
 *
 * An example is kept as JSON, so with a `path`, a value that has no JSON form throws too. A reply
 * may hold one: a well-known type goes under `NO_JSON_FORM`, and a string is as `stringValue` says.
 */
export function bytesToExample(
  types: Types,
  type: string,
  bytes: Uint8Array,
  path?: JsonPath,
): ExampleMessage {
  try {
    const decoding = { types, path, depth: path?.length ?? 0 };
    return messageValue(decoding, type, Buffer.from(bytes)) as ExampleMessage;
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    throw new JsonFault(path ?? [], `These bytes are not a valid ${type}: ${error.message}.`);
  }
}

function messageValue(outer: Decoding, type: string, bytes: Buffer): ExampleValue {
  if (outer.depth > MAX_JSON_DEPTH) throw new JsonFault(outer.path ?? [], TOO_DEEP);
  const decoding = { ...outer, depth: outer.depth + 1 };
  if (type === ANY) return anyValue(decoding, bytes);
  const wellKnown = wellKnownType(type);
  if (wellKnown) return wellKnownValue(decoding, wellKnown, bytes);
  const message = known(decoding.types.messages, type);
  const copies = copiesIn(decoding.types, message, bytes);
  const result: ExampleMessage = {};
  for (const field of message.fields.values()) {
    const found = copies.get(field.number);
    const isAlwaysThere = field.label === "implicit" || !isSingular(field);
    if (found || (isAlwaysThere && !isExternal(decoding.types, field.type)))
      result[field.number] = fieldValue(decoding, type, field, found ?? []);
  }
  return result;
}

/** Each field's values on the wire, by its number. */
function copiesIn(types: Types, message: MessageType, bytes: Buffer): Map<number, Raw[]> {
  const copies = new Map<number, Raw[]>();
  for (const at = cursorOn(bytes, message.name); hasMore(at); ) {
    const { number, wire } = readTag(at);
    const field = message.fields.get(number);
    // An external type may really be an enum, so its fields are skipped as unknown ones are.
    if (!field || isExternal(types, field.type)) {
      skip(at, number, wire);
      continue;
    }
    for (const arm of field.oneof === undefined ? [] : armsOf(message, field.oneof))
      if (arm !== field) copies.delete(arm.number);
    const list = ensure(copies, number, () => []);
    const shape = field.key === undefined ? field : scalarField(number, "bytes");
    for (const raw of readElements(at, shape, wire)) list.push(raw);
  }
  return copies;
}

function fieldValue(decoding: Decoding, owner: string, field: Field, copies: Raw[]): ExampleValue {
  if (field.label === "repeated") return copies.map((raw) => itemValue(decoding, field, raw));
  if (field.key === undefined) {
    const raw = merged(field, copies);
    // An empty embedded message may hold itself, so opening it would never end.
    const isEmpty = field.embedded && !isLeaf(decoding.types, field.embedded) && isZero(raw);
    return isEmpty ? {} : itemValue(decoding, field, raw);
  }
  const key = { ...scalarField(1, field.key), skipsUtf8Check: field.skipsUtf8Check };
  const item: Field = { ...field, number: 2, label: "explicit", key: undefined };
  return Object.fromEntries(
    copies.map((entry) => {
      const pair = pairIn(decoding.types, `${owner}.${field.name}`, [key, item], entry as Buffer);
      return [itemValue(decoding, key, pair[0]), itemValue(decoding, item, pair[1])];
    }),
  );
}

/** The one value of a singular field. To join the bytes of two messages is to merge them. */
function merged(field: Field, copies: Raw[]): Raw {
  if (field.kind === "message" && copies.length > 1) return Buffer.concat(copies as Buffer[]);
  return copies.at(-1) ?? zeroOf(field);
}

function scalarField(number: number, type: string): Field {
  return { number, name: "", label: "explicit", kind: "scalar", type };
}

/** The two fields of a map's entry or of an `Any`. */
function pairIn(types: Types, name: string, pair: [Field, Field], bytes: Buffer): [Raw, Raw] {
  const fields = new Map(pair.map((field) => [field.number, field]));
  const copies = copiesIn(types, { name, fields, reserved: [] }, bytes);
  return pair.map((field) => merged(field, copies.get(field.number) ?? [])) as [Raw, Raw];
}

function itemValue(decoding: Decoding, field: Field, raw: Raw): ExampleValue {
  const { kind, type, embedded } = field;
  if (!Buffer.isBuffer(raw)) {
    if (kind === "enum") return Number(raw);
    if (type === "float" || type === "double") return floatValue(type, Number(raw));
    return type.endsWith("64") ? String(raw) : (raw as number | boolean);
  }
  if (kind === "message") return messageValue(decoding, type, raw);
  if (type === "string") return stringValue(decoding, field, raw);
  const opened = embedded === undefined ? undefined : messageValue(decoding, embedded, raw);
  // Text in a `bytes` field is base64, so an embedded `Duration` cannot be "1s".
  return typeof opened === "object" ? opened : raw.toString("base64");
}

/**
 * Where it is not UTF-8, each byte past ASCII becomes half a surrogate pair: 0xE9 is "\udce9". No
 * valid string has one, and no example may.
 */
function stringValue(decoding: Decoding, field: Field, bytes: Buffer): ExampleValue {
  if (isUtf8(bytes)) return bytes.toString();
  if (!field.skipsUtf8Check) throw new Malformed("a string is not UTF-8");
  const half = (byte: string): string => String.fromCharCode(0xdc00 + byte.charCodeAt(0));
  return noJsonForm(decoding, "string", bytes.toString("latin1").replace(/[\x80-\xff]/g, half));
}

function anyValue(decoding: Decoding, bytes: Buffer): ExampleValue {
  const fields: [Field, Field] = [scalarField(1, "string"), scalarField(2, "bytes")];
  const [rawUrl, held] = pairIn(decoding.types, ANY, fields, bytes);
  const url = String(itemValue(decoding, fields[0], rawUrl));
  const [type, payload] = [typeInUrl(url), held as Buffer];
  const head: ExampleMessage = url === "" ? {} : { "@type": url };
  const unopened = (): ExampleValue => ({
    ...head,
    [NO_JSON_FORM]: `0x${payload.toString("hex")}`,
  });
  if (!isDescribed(decoding.types, type)) {
    // A type that the contract lacks is left out, as a field is. Where a reply's URL names no type
    // at all, its payload is kept, to be compared.
    const isTypeless = !/^\w+(\.\w+)*$/.test(type) && payload.length > 0;
    return isTypeless && !decoding.path ? unopened() : head;
  }
  try {
    return { ...head, value: messageValue(decoding, type, payload) };
  } catch (error) {
    // Protobuf's parsers do not look into the payload.
    if (error instanceof Malformed && !decoding.path) return unopened();
    throw error;
  }
}

function wellKnownValue(decoding: Decoding, type: Type, bytes: Buffer): ExampleValue {
  const name = type.fullName.slice(1);
  let json: ExampleValue;
  try {
    json = bytesToWellKnown(type, bytes, (part, fields, nearest) =>
      noJsonForm(decoding, part, { [NO_JSON_FORM]: fields }, nearest),
    );
  } catch (error) {
    if (error instanceof JsonFault) throw error;
    throw new Malformed(`in ${name}, ${(error as Error).message}`);
  }
  // protobufjs gives the float 0.1 as 0.10000000149011612.
  const isFloat = type.name === "FloatValue" && typeof json === "number" && json !== 0;
  return isFloat ? floatValue("float", Number(json)) : json;
}

function noJsonForm(
  { path }: Decoding,
  type: string,
  inReply: ExampleValue,
  inExample?: ExampleValue,
): ExampleValue {
  if (!path) return inReply;
  if (inExample !== undefined) return inExample;
  throw new JsonFault(path, `These bytes hold a ${type} that JSON cannot express.`);
}
