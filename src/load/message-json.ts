// Encodes a message given as protobuf JSON. protobufjs's own reader drops what it does not know.
import protobuf, { type Writer } from "protobufjs";
import {
  derivedJsonName,
  type Field,
  isSingular,
  lastName,
  type Types,
  wireOf,
} from "../model/types.js";
import { isLeaf } from "../model/well-known.js";
import { known } from "../support/collections.js";
import { suggestion } from "../support/phrases.js";
import { InputError, lineAt } from "../support/problems.js";

type Scalar = Pick<Field, "number" | "kind" | "type" | "group" | "embedded" | "isNull">;
type Step = string | number;

class JsonError extends Error {
  constructor(
    readonly path: Step[],
    message: string,
  ) {
    super(message);
  }
}

export function encodeJson(types: Types, type: string, text: string, file: string): Uint8Array {
  try {
    return encodeMessage(types, type, JSON.parse(text), []);
  } catch (error) {
    if (error instanceof SyntaxError) {
      const line = lineAt(text, Number(/position (\d+)/.exec(error.message)?.[1] ?? 0));
      throw new InputError([
        {
          file,
          line,
          message: `This is not valid JSON: ${error.message}. For encoded bytes, pass --binary.`,
        },
      ]);
    }
    if (!(error instanceof JsonError)) throw error;
    const keys = error.path.filter((step) => typeof step === "string");
    const offset = keys.reduce(
      (from, key) => Math.max(from, text.indexOf(JSON.stringify(key), from)),
      0,
    );
    const where = error.path.length > 0 ? `At ${error.path.slice(0, 20).join(".")}: ` : "";
    throw new InputError([{ file, line: lineAt(text, offset), message: where + error.message }]);
  }
}

function entriesOf(json: unknown, path: Step[]): [string, unknown][] {
  if (typeof json !== "object" || json === null || Array.isArray(json))
    throw new JsonError(path, "Expected a JSON object.");
  return Object.entries(json);
}

function encodeMessage(types: Types, type: string, json: unknown, path: Step[]): Uint8Array {
  const writer = protobuf.Writer.create();
  if (isLeaf(types, type)) return writer.finish();
  if (path.length > 400) throw new JsonError(path, "This is nested too deeply.");
  const fields = [...known(types.messages, type).fields.values()];
  const taken = new Map<string, string>();
  for (const [key, value] of entriesOf(json, path)) {
    const at = [...path, key];
    const field =
      fields.find(({ name }) => name === key) ??
      fields.find(({ name, json }) => (json ?? derivedJsonName(name)) === key);
    if (!field)
      throw new JsonError(
        at,
        `${lastName(type)} has no field "${key}".${suggestion(
          key,
          fields.map(({ name }) => name),
        )}`,
      );
    const takesNull = isSingular(field) && (field.isNull || field.type === "google.protobuf.Value");
    if (value === null && !takesNull) continue;
    const rival = taken.get(field.oneof ?? field.name);
    if (rival !== undefined)
      throw new JsonError(at, `"${rival}" is already set, and a message has only one of the two.`);
    taken.set(field.oneof ?? field.name, key);

    if (isSingular(field)) write(types, writer, field, value, at);
    else if (field.key !== undefined) {
      for (const [name, item] of entriesOf(value, at)) {
        writer.uint32(field.number * 8 + 2).fork();
        const keyValue =
          field.key === "bool" && /^(true|false)$/.test(name) ? name === "true" : name;
        write(types, writer, { number: 1, kind: "scalar", type: field.key }, keyValue, [
          ...at,
          name,
        ]);
        write(types, writer, { ...field, number: 2 }, item, [...at, name]);
        writer.ldelim();
      }
    } else if (!Array.isArray(value)) throw new JsonError(at, "Expected a JSON array.");
    else
      for (const [index, item] of value.entries())
        write(types, writer, field, item, [...at, index]);
  }
  return writer.finish();
}

function write(types: Types, writer: Writer, field: Scalar, value: unknown, path: Step[]): void {
  const expected = (what: string): never => {
    throw new JsonError(path, `Expected ${what}, but found ${JSON.stringify(value).slice(0, 60)}.`);
  };
  const { type, embedded } = field;
  writer.uint32(field.number * 8 + wireOf(field));
  if (field.group) writer.raw(encodeMessage(types, type, value, path)).uint32(field.number * 8 + 4);
  else if (field.kind === "message") writer.bytes(encodeMessage(types, type, value, path));
  else if (field.kind === "enum") writer.int32(enumNumber(types, type, value, path));
  else if (field.isNull && (value === null || value === "NULL_VALUE")) writer.int32(0);
  else if (embedded && typeof value === "object")
    writer.bytes(encodeMessage(types, embedded, value, path));
  else if (type === "bytes")
    writer.bytes(
      typeof value === "string" && /^[\w+/-]*={0,2}$/.test(value)
        ? Buffer.from(value, "base64")
        : expected("base64"),
    );
  else if (type === "string")
    writer.string(typeof value === "string" ? value : expected("a string"));
  else if (type === "bool")
    writer.bool(typeof value === "boolean" ? value : expected("true or false"));
  else {
    const text = typeof value === "number" || typeof value === "string" ? String(value) : "";
    const isFloat = type === "float" || type === "double";
    const number = /^(-?\d+(\.\d+)?([eE][-+]?\d+)?|NaN|-?Infinity)$/.test(text)
      ? Number(value)
      : expected("a number");
    const bits = (type.endsWith("64") ? 64 : 32) - (/^[uf]/.test(type) ? 0 : 1);
    const fits =
      Number.isInteger(number) &&
      number <= 2 ** bits - 1 &&
      number >= (/^[uf]/.test(type) ? 0 : -(2 ** bits));
    if (!isFloat && !fits) expected(`a whole number that fits ${type}`);
    // No verdict depends on more than whether a number is zero, so rounding does no harm.
    writer[type as "double"](isFloat ? number : Math.abs(Math.sign(number)));
  }
}

function enumNumber(types: Types, type: string, value: unknown, path: Step[]): number {
  if (typeof value === "number" && (value | 0) === value) return value;
  const { values } = known(types.enums, type);
  for (const [number, names] of values)
    if (typeof value === "string" && names.includes(value)) return number;
  throw new JsonError(
    path,
    `${lastName(type)} has no value ${JSON.stringify(value)}.${suggestion(String(value), [...values.values()].flat())}`,
  );
}
