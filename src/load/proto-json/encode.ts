// Protobuf JSON, or a message by field number, to bytes. protobuf-es writes them.
import { fromJson, type JsonValue, toBinary } from "@bufbuild/protobuf";
import { base64Encode } from "@bufbuild/protobuf/wire";
import {
  ANY,
  type ExampleMessage,
  type ExampleValue,
  mapItems,
  typeInUrl,
} from "../../contract/examples.js";
import { type Field, fieldOf, type Types } from "../../contract/types.js";
import { isLeaf } from "../../contract/well-known.js";
import { type JsonPath, RECURSION_LIMIT, readMessage } from "./read.js";
import { schemaKey, schemaOf, wellKnownSchemas, writingSchemas } from "./schemas.js";

/** A number may be a `bigint`, which is exact. `path` starts that of the `JsonFault` that it throws. */
export function jsonToBytes(
  types: Types,
  type: string,
  json: unknown,
  path: JsonPath = [],
): Uint8Array {
  return exampleToBytes(types, type, readMessage({ types }, type, json, path));
}

export function exampleToBytes(types: Types, type: string, message: ExampleValue): Uint8Array {
  const schema = schemaOf(writingSchemas(types), type);
  const options = { recursionLimit: RECURSION_LIMIT, registry: wellKnownSchemas() };
  return toBinary(
    schema,
    fromJson(schema, inSchemaTerms(types, type, message) as JsonValue, options),
  );
}

function inSchemaTerms(types: Types, type: string, message: ExampleValue): ExampleValue {
  if (type === ANY) {
    const { "@type": url = "", value } = message as ExampleMessage;
    if (value === undefined) return { f1: url };
    return { f1: url, f2: base64Encode(exampleToBytes(types, typeInUrl(String(url)), value)) };
  }
  if (isLeaf(types, type)) return message;
  return Object.fromEntries(
    Object.entries(message as ExampleMessage).map(([number, value]) => {
      const field = fieldOf(types, { type, field: Number(number) });
      return [
        schemaKey(field),
        mapItems(field, value, (item) => itemInSchemaTerms(types, field, item)),
      ];
    }),
  );
}

function itemInSchemaTerms(types: Types, field: Field, item: ExampleValue): ExampleValue {
  if (field.kind === "message") return inSchemaTerms(types, field.type, item);
  if (!field.embedded || typeof item === "string") return item;
  return base64Encode(exampleToBytes(types, field.embedded, item));
}
