// Random messages, and three ways to encode them.
import { createFileRegistry, fromBinary, fromJson, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import protobuf from "protobufjs";
import { childOf, isSingular, wireOf } from "../../src/contract/types.js";
import { tool } from "./folder.js";

const STRINGS = ["", "a", "ab", "abx", "ax", "x", "é", "oci://x", "git.ref"];

function randomValue(d, contract, field, depth) {
  const child = childOf(field);
  if (child) return randomMessage(d, contract, child, depth - 1);
  if (field.kind === "enum")
    return d.chance(5) ? 77 : d.pick([...contract.enums.get(field.type).values.keys()]);
  if (field.type === "string") return d.pick(STRINGS);
  if (field.type === "bytes") return new Uint8Array(d.int(3));
  if (field.type === "bool") return d.chance(70);
  return d.pick(/^(u|fixed)/.test(field.type) ? [0, 1, 300] : [0, 1, -1, 300]);
}

/** A message as `evaluate` takes it. */
export function randomMessage(d, contract, type, depth = 5) {
  const message = {};
  const fields = [...contract.messages.get(type).fields.values()];
  const oneofs = new Set(fields.flatMap((field) => field.oneof ?? []));
  const arms = [...oneofs].map(
    (oneof) => d.chance(85) && d.pick(fields.filter((field) => field.oneof === oneof)),
  );
  for (const field of depth > 0 ? fields : []) {
    if (field.oneof ? !arms.includes(field) : d.chance(55)) continue;
    const values = Array.from({ length: isSingular(field) ? 1 : d.int(3) }, () =>
      randomValue(d, contract, field, depth),
    );
    const key = () => (field.key === "string" ? d.pick(STRINGS) : String(d.int(3)));
    if (field.label === "map")
      message[field.number] = new Map(values.map((value) => [key(), value]));
    else message[field.number] = isSingular(field) ? values[0] : values;
  }
  return message;
}

/** The message as protobuf JSON. `embed` encodes what an embedded field holds. */
export function toJson(contract, type, message, embed) {
  const json = {};
  for (const [number, content] of Object.entries(message)) {
    const field = contract.messages.get(type).fields.get(Number(number));
    const convert = (value) => {
      const bytes = field.embedded ? embed(field.embedded, value) : value;
      if (bytes instanceof Uint8Array) return Buffer.from(bytes).toString("base64");
      return field.kind === "message" ? toJson(contract, field.type, value, embed) : value;
    };
    if (content instanceof Map)
      json[field.name] = Object.fromEntries(
        [...content].map(([key, value]) => [key, convert(value)]),
      );
    else json[field.name] = Array.isArray(content) ? content.map(convert) : convert(content);
  }
  return json;
}

/** Compiles protos with buf. */
export function descriptorsOf(folder, ...args) {
  return folder.must(tool("buf"), ["build", "-o", "-", "--as-file-descriptor-set", ...args], {
    encoding: "buffer",
  });
}

/** Encoders of protobufjs and @bufbuild/protobuf, each from the protos themselves. */
export function libraryEncoders(contract, descriptors, sources) {
  const registry = createFileRegistry(fromBinary(FileDescriptorSetSchema, descriptors));
  const root = new protobuf.Root();
  for (const source of sources)
    protobuf.parse(source.replace(/^extend .*?^}/gms, ""), root, { keepCase: true });
  for (const name of ["timestamp", "wrappers"])
    root.addJSON(protobuf.common.get(`google/protobuf/${name}.proto`).nested);
  const bufbuild = (type, message) => {
    const schema = registry.getMessage(type);
    return toBinary(schema, fromJson(schema, toJson(contract, type, message, bufbuild)));
  };
  const protobufjs = (name, message) => {
    const type = root.lookupType(name);
    return type.encode(type.fromObject(toJson(contract, name, message, protobufjs))).finish();
  };
  return { bufbuild, protobufjs };
}

/** Valid but unusual bytes: any order, packed or not, explicit zeros, and partial map entries. */
export function oddEncoding(d, contract, type, message, isEmbedded = false) {
  const write = (writer, field, value) =>
    field.kind === "enum" ? writer.int32(value) : writer[field.type](value);
  const one = (field, value) => {
    const writer = protobuf.Writer.create().uint32(field.number * 8 + wireOf(field));
    const child = childOf(field);
    if (!child) return write(writer, field, value).finish();
    const inner = oddEncoding(d, contract, child, value, isEmbedded || !!field.embedded);
    if (!field.group) return writer.bytes(inner).finish();
    return Buffer.concat([
      writer.finish(),
      inner,
      protobuf.Writer.create()
        .uint32(field.number * 8 + 4)
        .finish(),
    ]);
  };
  const wrap = (number, bytes) =>
    protobuf.Writer.create()
      .uint32(number * 8 + 2)
      .bytes(bytes)
      .finish();
  const shuffled = (parts) =>
    Buffer.concat(
      parts
        .map((part) => [d.int(100), part])
        .sort(([a], [b]) => a - b)
        .map(([, part]) => part),
    );
  const parts = [...contract.messages.get(type).fields.values()].flatMap((field) => {
    const content = message[field.number];
    if (content === undefined) {
      const zero = field.label === "implicit" && !isEmbedded && !field.embedded && d.chance(30);
      return zero ? [one(field, wireOf(field) === 2 ? "" : 0)] : [];
    }
    if (content instanceof Map) {
      const pair = (key, value) => [
        [{ number: 1, kind: "scalar", type: field.key }, key],
        [{ ...field, number: 2 }, value],
      ];
      const entry = (key, value) =>
        pair(field.key === "string" ? key : Number(key), value).filter(
          ([, each]) => each || d.chance(50),
        );
      return [...content].map(([key, value]) =>
        wrap(field.number, shuffled(entry(key, value).map((args) => one(...args)))),
      );
    }
    if (!Array.isArray(content)) return [one(field, content)];
    if (childOf(field) || wireOf(field) === 2 || d.chance(50))
      return content.map((value) => one(field, value));
    return [
      wrap(
        field.number,
        content
          .reduce((writer, value) => write(writer, field, value), protobuf.Writer.create())
          .finish(),
      ),
    ];
  });
  return shuffled(parts);
}
