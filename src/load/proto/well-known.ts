import { noDeclarations, type ProtoFile } from "./declarations.js";

/** The types in the files that ship with protoc. A `*` marks an enum. */
const WELL_KNOWN: Record<string, string> = {
  any: "Any",
  api: "Api Method Mixin",
  descriptor: `FileDescriptorSet FileDescriptorProto DescriptorProto ExtensionRangeOptions
    FieldDescriptorProto OneofDescriptorProto EnumDescriptorProto EnumValueDescriptorProto
    ServiceDescriptorProto MethodDescriptorProto FileOptions MessageOptions FieldOptions
    OneofOptions EnumOptions EnumValueOptions ServiceOptions MethodOptions UninterpretedOption
    FeatureSet FeatureSetDefaults SourceCodeInfo GeneratedCodeInfo *Edition *SymbolVisibility
    *FieldDescriptorProto.Type *FieldDescriptorProto.Label *MethodOptions.IdempotencyLevel`,
  duration: "Duration",
  empty: "Empty",
  field_mask: "FieldMask",
  source_context: "SourceContext",
  struct: "Struct Value ListValue *NullValue",
  timestamp: "Timestamp",
  type: "Type Field Enum EnumValue Option *Syntax *Field.Kind *Field.Cardinality",
  wrappers: `DoubleValue FloatValue Int64Value UInt64Value Int32Value UInt32Value BoolValue
    StringValue BytesValue`,
  cpp_features: "",
  go_features: "",
  java_features: "",
};

/** A stand-in for one of those files. Their types are leaves, so their names are enough. */
export function wellKnownFile(name: string): ProtoFile | undefined {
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
