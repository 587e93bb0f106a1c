// Decodes validation rules, which a descriptor holds as bytes, by the validate.proto in the same set.
import type { Reader } from "protobufjs";
import { ensure } from "../../base/collections.js";
import { InputError } from "../../base/problems.js";
import { isScalar, type SCALARS, wireOf } from "../../contract/types.js";
import { protobufjs } from "../protobufjs.js";
import { qualified } from "./declarations.js";
import type {
  DescriptorProto,
  EnumDescriptorProto,
  FieldDescriptorProto,
  FileDescriptorProto,
} from "./descriptor-set.js";
import { RULE_OPTIONS, type RuleValue, ruleLines } from "./validation-rules.js";

export type RulesOf = (field: FieldDescriptorProto) => string[] | undefined;

/** By full name, with the leading dot that a descriptor gives it. */
interface Definitions {
  fields: Map<string, FieldDescriptorProto[]>;
  enums: Map<string, EnumDescriptorProto>;
  extensions: Map<string, FieldDescriptorProto>;
}

export function rulesReader(files: FileDescriptorProto[], file: string): RulesOf {
  const definitions = definitionsIn(files);
  return (field) => {
    const values = (Object.keys(RULE_OPTIONS) as (keyof typeof RULE_OPTIONS)[]).flatMap((name) => {
      const type = definitions.extensions.get(`.${name}`)?.typeName;
      const parts = field.options?.[`option${RULE_OPTIONS[name]}`] ?? [];
      try {
        return type ? parts.flatMap((bytes) => decode(definitions, type, bytes, [])) : [];
      } catch {
        const message = `The option (${name}) of the field ${field.name} is damaged. Build the set again.`;
        throw new InputError([{ file, message }]);
      }
    });
    return ruleLines(values);
  };
}

function definitionsIn(files: FileDescriptorProto[]): Definitions {
  const all: Definitions = { fields: new Map(), enums: new Map(), extensions: new Map() };
  const fieldsOf = (type: string): FieldDescriptorProto[] => ensure(all.fields, type, () => []);
  const add = (scope: string, inside: FileDescriptorProto | DescriptorProto): void => {
    for (const each of inside.enumType) all.enums.set(`.${qualified(scope, each.name)}`, each);
    for (const each of inside.extension) {
      all.extensions.set(`.${qualified(scope, each.name)}`, each);
      fieldsOf(each.extendee).push({ ...each, name: `(${each.name})` });
    }
    for (const each of "messageType" in inside ? inside.messageType : inside.nestedType) {
      fieldsOf(`.${qualified(scope, each.name)}`).push(...each.field);
      add(qualified(scope, each.name), each);
    }
  };
  for (const file of files) add(file.package ?? "", file);
  return all;
}

function decode(all: Definitions, type: string, bytes: Uint8Array, at: string[]): RuleValue[] {
  const values: RuleValue[] = [{ path: at, value: "{}" }];
  const { Reader } = protobufjs();
  const reader = Reader.create(bytes);
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    const field = all.fields.get(type)?.find(({ number }) => number === tag >>> 3);
    if (!field) {
      reader.skipType(tag & 7);
      continue;
    }
    const path = [...at, field.name];
    const kind = String(field.type).replace("TYPE_", "").toLowerCase();
    if (kind === "message")
      values.push(...decode(all, String(field.typeName), reader.bytes(), path));
    else if (wireOf({ kind: "scalar", type: kind }) === 2)
      values.push({ path, value: Buffer.from(reader.bytes()) });
    else if ((tag & 7) !== 2) values.push({ path, value: readNumber(all, field, kind, reader) });
    else
      for (const packed = Reader.create(reader.bytes()); packed.pos < packed.len; )
        values.push({ path, value: readNumber(all, field, kind, packed) });
  }
  return values;
}

function readNumber(
  { enums }: Definitions,
  { typeName = "" }: FieldDescriptorProto,
  kind: string,
  reader: Reader,
): string {
  if (isScalar(kind)) return String(reader[kind as (typeof SCALARS)[number]]());
  const number = reader.int32();
  return enums.get(typeName)?.value.find((each) => each.number === number)?.name ?? String(number);
}
