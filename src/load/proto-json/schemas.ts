// A contract's types as protobuf-es descriptors, which hold only what decides the bytes.
// A field is named by its number, since protobuf-es would make `a_b` and `aB` one property. An enum
// is an `int32`, since any number may travel.
import {
  create,
  createFileRegistry,
  createRegistry,
  type DescMessage,
  type MessageInitShape,
  type Registry,
} from "@bufbuild/protobuf";
import * as wkt from "@bufbuild/protobuf/wkt";
import { derived } from "../../base/collections.js";
import { ANY } from "../../contract/examples.js";
import { type Field, isSingular, type MessageType, type Types } from "../../contract/types.js";
import { isExternal } from "../../contract/well-known.js";

type FieldShape = MessageInitShape<typeof wkt.FieldDescriptorProtoSchema>;
type MessageShape = MessageInitShape<typeof wkt.DescriptorProtoSchema>;
const { FieldDescriptorProto_Type: Type, FieldDescriptorProto_Label: Label } = wkt;

const FILES = [
  wkt.file_google_protobuf_api,
  wkt.file_google_protobuf_descriptor,
  wkt.file_google_protobuf_duration,
  wkt.file_google_protobuf_empty,
  wkt.file_google_protobuf_field_mask,
  wkt.file_google_protobuf_source_context,
  wkt.file_google_protobuf_struct,
  wkt.file_google_protobuf_timestamp,
  wkt.file_google_protobuf_type,
  wkt.file_google_protobuf_wrappers,
];

let wellKnown: Registry | undefined;

/** The well-known types that protobuf-es reads and writes unaided: all but `Any`. */
export function wellKnownSchemas(): Registry {
  wellKnown ??= createRegistry(...FILES);
  return wellKnown;
}

/** `Any` as a plain message, so that it may hold a type which the contract lacks. */
const PLAIN_ANY: MessageType = {
  name: ANY,
  fields: new Map([
    [1, { number: 1, name: "type_url", label: "implicit", kind: "scalar", type: "string" }],
    [2, { number: 2, name: "value", label: "implicit", kind: "scalar", type: "bytes" }],
  ]),
  reserved: [],
};

/** One identifier for each full name, and never the same for two. */
function schemaName(type: string): string {
  return type.replaceAll("_", "_0").replaceAll(".", "_1");
}

export function schemaOf(schemas: Registry, type: string): DescMessage {
  return (wellKnownSchemas().getMessage(type) ??
    schemas.getMessage(schemaName(type))) as DescMessage;
}

export function schemaKey({ number }: Pick<Field, "number">): string {
  return `f${number}`;
}

export const writingSchemas = derived((types: Types) => describe(types, () => true));

/** An external type may really be an enum, so its fields are skipped as unknown ones are. */
export const readingSchemas = derived((types: Types) =>
  describe(types, ({ type }) => !isExternal(types, type)),
);

function describe(types: Types, isKept: (field: Field) => boolean): Registry {
  const own = [...types.messages.values()].filter(
    ({ name }) => !wellKnownSchemas().getMessage(name),
  );
  // Packages may refer to each other and files may not, so one file has every type.
  const file = create(wkt.FileDescriptorProtoSchema, {
    name: "contract.proto",
    syntax: "editions",
    edition: wkt.Edition.EDITION_2023,
    dependency: FILES.map(({ proto }) => proto.name),
    messageType: [PLAIN_ANY, ...own.filter(({ name }) => name !== ANY)].map(({ name, fields }) =>
      describeMessage(name, [...fields.values()].filter(isKept)),
    ),
  });
  return createFileRegistry(file, (name) => FILES.find(({ proto }) => proto.name === name));
}

function describeMessage(name: string, fields: Field[]): MessageShape {
  const oneofs = [...new Set(fields.flatMap(({ oneof }) => oneof ?? []))];
  const nestedType: MessageShape[] = [];
  const field = fields.map((each): FieldShape => {
    if (each.key === undefined)
      return {
        ...describeField(each),
        ...(each.oneof === undefined ? {} : { oneofIndex: oneofs.indexOf(each.oneof) }),
      };
    const entry = `Entry${each.number}`;
    const part = { name: "", label: "explicit" } as const;
    nestedType.push({
      name: entry,
      options: { mapEntry: true },
      field: [
        describeField({ ...part, number: 1, kind: "scalar", type: each.key }),
        describeField({ ...part, number: 2, kind: each.kind, type: each.type }),
      ],
    });
    return {
      ...describeField({ ...each, kind: "message" }),
      typeName: `.${schemaName(name)}.${entry}`,
    };
  });
  return {
    name: schemaName(name),
    field,
    nestedType,
    oneofDecl: oneofs.map((_, index) => ({ name: `o${index}` })),
  };
}

function describeField(field: Field): FieldShape {
  const { number, kind, type, label, group } = field;
  const keyword = kind === "scalar" ? type : kind === "enum" ? "int32" : "message";
  return {
    number,
    name: schemaKey(field),
    jsonName: schemaKey(field),
    label: isSingular(field) ? Label.OPTIONAL : Label.REPEATED,
    type: Type[keyword.toUpperCase() as keyof typeof Type],
    typeName:
      kind === "message"
        ? `.${wellKnownSchemas().getMessage(type) ? type : schemaName(type)}`
        : undefined,
    options: {
      features: {
        fieldPresence: label === "implicit" ? wkt.FeatureSet_FieldPresence.IMPLICIT : undefined,
        messageEncoding: group && wkt.FeatureSet_MessageEncoding.DELIMITED,
      },
    },
  };
}
