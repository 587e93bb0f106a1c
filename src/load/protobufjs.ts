// protobufjs, loaded on first use: most runs read no bytes and no example. `load` is synchronous,
// so this cannot be `import()`.
import { createRequire } from "node:module";
import type * as Protobuf from "protobufjs";
import type * as ProtoJson from "protobufjs/ext/protojson.js";
import { isWellKnown } from "../contract/well-known.js";

const require = createRequire(import.meta.url);

let library: typeof Protobuf | undefined;
let root: Protobuf.Root | undefined;

export function protobufjs(): typeof Protobuf {
  library ??= require("protobufjs/light.js") as typeof Protobuf;
  return library;
}

export function protoJson(): typeof ProtoJson {
  return require("protobufjs/ext/protojson.js");
}

/**
 * A message of the files that ship with protoc. These are the only types that protobufjs is given:
 * it resolves some valid names wrongly, drops a field named `__proto__`, and is slow to build a
 * type with many fields.
 */
export function wellKnownType(name: string): Protobuf.Type | undefined {
  if (!isWellKnown(name)) return undefined;
  root ??= wellKnownRoot();
  const found = root.lookup(`.${name}`);
  return found instanceof protobufjs().Type ? found : undefined;
}

/** `FileDescriptorSet`, which keeps the bytes of these custom field options as `option1159`. */
export function descriptorSetType(options: number[]): Protobuf.Type {
  const { Field } = protobufjs();
  const all = wellKnownRoot();
  const type = all.lookupType(".google.protobuf.FieldOptions");
  for (const number of options) type.add(new Field(`option${number}`, number, "bytes", "repeated"));
  all.resolveAll();
  return all.lookupType(".google.protobuf.FileDescriptorSet");
}

function wellKnownRoot(): Protobuf.Root {
  const common = require("protobufjs/src/common.js");
  const files = [
    ...["api", "type", "descriptor"].map((name) =>
      require(`protobufjs/google/protobuf/${name}.json`),
    ),
    ...["any", "duration", "empty", "field_mask", "struct", "timestamp", "wrappers"].map((name) =>
      common.get(`google/protobuf/${name}.proto`),
    ),
  ];
  // Some files repeat the types that they import.
  const types = Object.assign(
    {},
    ...files.map((file) => file.nested.google.nested.protobuf.nested),
  );
  const all = new (protobufjs().Root)();
  all.define("google.protobuf", types);
  addEditions(all);
  all.resolveAll();
  return all;
}

/** protobufjs's copies of api.proto and type.proto are older than editions. */
function addEditions(all: Protobuf.Root): void {
  const { Field } = protobufjs();
  for (const [name, number] of Object.entries({ Api: 8, Method: 8, Type: 7, Enum: 6 })) {
    const type = all.lookupType(`.google.protobuf.${name}`);
    if (!type.get("edition")) type.add(new Field("edition", number, "string"));
  }
  const syntax = all.lookupEnum(".google.protobuf.Syntax");
  if (!("SYNTAX_EDITIONS" in syntax.values)) syntax.add("SYNTAX_EDITIONS", 2);
}
