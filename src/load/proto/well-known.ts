import { WELL_KNOWN } from "../../contract/well-known.js";
import { noDeclarations, type ProtoFile } from "./declarations.js";
import { parseProto } from "./parse.js";

const PLUGIN = "google/protobuf/compiler/plugin.proto";

/** These are no leaves, so that a copy of the file on disk gives the same contract. */
const PLUGIN_TYPES = `package google.protobuf.compiler; import "google/protobuf/descriptor.proto";
  message Version {
    optional int32 major = 1; optional int32 minor = 2; optional int32 patch = 3;
    optional string suffix = 4;
  }
  message CodeGeneratorRequest {
    repeated string file_to_generate = 1; optional string parameter = 2;
    optional Version compiler_version = 3; repeated FileDescriptorProto proto_file = 15;
    repeated FileDescriptorProto source_file_descriptors = 17;
  }
  message CodeGeneratorResponse {
    optional string error = 1; optional uint64 supported_features = 2;
    optional int32 minimum_edition = 3; optional int32 maximum_edition = 4; repeated File file = 15;
    enum Feature { FEATURE_NONE = 0; FEATURE_PROTO3_OPTIONAL = 1; FEATURE_SUPPORTS_EDITIONS = 2; }
    message File {
      optional string name = 1; optional string insertion_point = 2; optional string content = 15;
      optional GeneratedCodeInfo generated_code_info = 16;
    }
  }`;

/** A stand-in for a file that ships with protoc. Their types are leaves, so their names are enough. */
export function wellKnownFile(name: string): ProtoFile | undefined {
  if (name === PLUGIN) return parseProto(PLUGIN_TYPES, name, name);
  const base = /^google\/protobuf\/(\w+)\.proto$/.exec(name)?.[1];
  if (base === undefined || !Object.hasOwn(WELL_KNOWN, base)) return undefined;
  const declared = noDeclarations("google.protobuf");
  for (const [, isEnum, type] of WELL_KNOWN[base]?.matchAll(/(\*?)([\w.]+)/g) ?? []) {
    const common = { name: `google.protobuf.${type}`, reserved: [], reservedNames: [] };
    if (isEnum) declared.enums.push({ ...common, values: [], allowsAliases: false });
    else declared.messages.push({ ...common, fields: [] });
  }
  return { ...declared, name, locate: () => ({ file: name, line: 1 }) };
}
