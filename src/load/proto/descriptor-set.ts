// The parts of descriptor.proto that capword reads, as plain objects. An enum is its value's name.
import { descriptorSetType } from "../protobufjs.js";
import { RULE_OPTIONS } from "./validation-rules.js";

export interface Features {
  fieldPresence?: string;
  messageEncoding?: string;
  utf8Validation?: string;
}

interface Declaration {
  name: string;
  options?: { features?: Features; mapEntry?: boolean; allowAlias?: boolean };
}

interface Reserving extends Declaration {
  reservedRange: { start: number; end: number }[];
  reservedName: string[];
}

export interface FieldDescriptorProto extends Declaration {
  number: number;
  label?: string;
  type?: string;
  typeName?: string;
  extendee: string;
  defaultValue?: string;
  oneofIndex?: number;
  jsonName?: string;
  proto3Optional?: boolean;
  options?: { features?: Features; [custom: `option${number}`]: Uint8Array[] };
}

export interface EnumDescriptorProto extends Reserving {
  value: { name: string; number: number }[];
}

export interface DescriptorProto extends Reserving {
  field: FieldDescriptorProto[];
  extension: FieldDescriptorProto[];
  nestedType: DescriptorProto[];
  enumType: EnumDescriptorProto[];
  oneofDecl: Declaration[];
}

interface MethodDescriptorProto extends Declaration {
  inputType: string;
  outputType: string;
  clientStreaming?: boolean;
  serverStreaming?: boolean;
}

export interface FileDescriptorProto extends Declaration {
  package?: string;
  syntax?: string;
  /** Absent too where it is later than any that protobufjs knows. */
  edition?: string;
  dependency: string[];
  publicDependency: number[];
  messageType: DescriptorProto[];
  enumType: EnumDescriptorProto[];
  extension: FieldDescriptorProto[];
  service: { name: string; method: MethodDescriptorProto[] }[];
  sourceCodeInfo?: { location: { path: number[]; span: number[] }[] };
}

/** No files where the bytes are not a FileDescriptorSet. */
export function decodeSet(bytes: Uint8Array): FileDescriptorProto[] {
  const set = descriptorSetType(Object.values(RULE_OPTIONS));
  try {
    return set.toObject(set.decode(bytes), { enums: String, arrays: true }).file;
  } catch {
    return [];
  }
}
