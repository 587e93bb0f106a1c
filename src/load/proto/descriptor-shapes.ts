// The parts of descriptor.proto that capword reads, as protobufjs decodes them.

export interface Features {
  fieldPresence?: string;
  messageEncoding?: string;
}

interface Named {
  name: string;
  options?: { features?: Features; mapEntry?: boolean; allowAlias?: boolean };
}

interface Reserving extends Named {
  reservedRange: { start?: number; end?: number }[];
  reservedName: string[];
}

export interface FieldDescriptor extends Named {
  number: number;
  label?: string;
  type?: string;
  typeName?: string;
  extendee?: string;
  defaultValue?: string;
  oneofIndex?: number;
  jsonName?: string;
  proto3Optional?: boolean;
}

export interface EnumDescriptor extends Reserving {
  value: { name: string; number?: number }[];
}

export interface MessageDescriptor extends Reserving {
  field: FieldDescriptor[];
  nestedType: MessageDescriptor[];
  enumType: EnumDescriptor[];
  extension: FieldDescriptor[];
  oneofDecl: Named[];
}

interface MethodDescriptor extends Named {
  inputType: string;
  outputType: string;
  clientStreaming?: boolean;
  serverStreaming?: boolean;
}

export interface FileDescriptor extends Named {
  package?: string;
  syntax?: string;
  edition?: string | number;
  dependency: string[];
  publicDependency: number[];
  messageType: MessageDescriptor[];
  enumType: EnumDescriptor[];
  service: (Named & { method: MethodDescriptor[] })[];
  extension: FieldDescriptor[];
  sourceCodeInfo?: { location: { path: number[]; span: number[] }[] };
}
