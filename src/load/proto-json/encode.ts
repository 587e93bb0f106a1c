// A message by field number, to bytes.
import type { Writer } from "protobufjs";
import { ANY, type ExampleMessage, type ExampleValue, typeInUrl } from "../../contract/examples.js";
import { childOf, type Field, fieldOf, type Types, wireOf } from "../../contract/types.js";
import { protobufjs, wellKnownType } from "../protobufjs.js";
import {
  GROUP,
  GROUP_END,
  isZero,
  LENGTH,
  type NumberType,
  type Raw,
  type Shape,
} from "../wire.js";
import { wellKnownToBytes } from "./well-known.js";

export function exampleToBytes(types: Types, type: string, message: ExampleValue): Uint8Array {
  if (type === ANY) return anyToBytes(types, message as ExampleMessage);
  const wellKnown = wellKnownType(type);
  if (wellKnown) return wellKnownToBytes(wellKnown, message);
  return written((writer) => {
    for (const [number, value] of Object.entries(message as ExampleMessage))
      writeField(types, writer, fieldOf(types, { type, field: Number(number) }), value);
  });
}

function anyToBytes(types: Types, { "@type": url, value }: ExampleMessage): Uint8Array {
  const held = value === undefined ? [] : exampleToBytes(types, typeInUrl(String(url)), value);
  return written((writer) => {
    if (url) tag(writer, 1, LENGTH).string(String(url));
    if (held.length > 0) tag(writer, 2, LENGTH).bytes(held as Uint8Array);
  });
}

function writeField(types: Types, writer: Writer, field: Field, value: ExampleValue): void {
  const { number } = field;
  if (field.key !== undefined) {
    const key: Shape = { kind: "scalar", type: field.key };
    for (const [name, item] of Object.entries(value as ExampleMessage)) {
      tag(writer, number, LENGTH).fork();
      writeTagged(writer, 1, key, rawScalar(key, name));
      writeTagged(writer, 2, field, rawItem(types, field, item));
      writer.ldelim();
    }
    return;
  }
  const items = field.label === "repeated" ? (value as ExampleValue[]) : [value];
  const raws = items.map((item) => rawItem(types, field, item));
  if (field.label === "repeated" && raws.length > 0 && !Buffer.isBuffer(raws[0])) {
    tag(writer, number, LENGTH).fork();
    for (const raw of raws) writeNumber(writer, field, raw);
    writer.ldelim();
    return;
  }
  for (const raw of raws)
    if (field.label !== "implicit" || !isZero(raw)) writeTagged(writer, number, field, raw);
}

function rawItem(types: Types, field: Field, item: ExampleValue): Raw {
  const child = childOf(field);
  // An embedded message may have been left as base64.
  if (child === undefined || (field.embedded && typeof item === "string"))
    return rawScalar(field, item);
  return Buffer.from(exampleToBytes(types, child, item));
}

function rawScalar({ kind, type }: Shape, item: ExampleValue): Raw {
  if (kind === "enum") return Number(item);
  if (type === "string") return Buffer.from(String(item));
  if (type === "bytes") return Buffer.from(String(item), "base64");
  // A map's key is always text.
  if (type === "bool") return String(item) === "true";
  return type.endsWith("64") ? BigInt(String(item)) : Number(item);
}

function writeTagged(writer: Writer, number: number, shape: Shape, raw: Raw): void {
  tag(writer, number, wireOf(shape));
  if (!Buffer.isBuffer(raw)) writeNumber(writer, shape, raw);
  else if (wireOf(shape) === GROUP) tag(writer.raw(raw), number, GROUP_END);
  else writer.bytes(raw);
}

function writeNumber(writer: Writer, { kind, type }: Shape, raw: Raw): void {
  const method = kind === "enum" ? "int32" : (type as NumberType);
  writer[method]((typeof raw === "bigint" ? String(raw) : raw) as never);
}

function tag(writer: Writer, number: number, wire: number): Writer {
  return writer.uint32(number * 8 + wire);
}

function written(write: (writer: Writer) => void): Uint8Array {
  const writer = protobufjs().Writer.create();
  write(writer);
  return writer.finish();
}
