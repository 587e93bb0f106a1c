import type { Types } from "./types.js";

/** The types in the files that ship with protoc. A `*` marks an enum. */
export const WELL_KNOWN: Record<string, string> = {
  any: "Any",
  api: "Api Method Mixin",
  descriptor: `FileDescriptorSet FileDescriptorProto DescriptorProto ExtensionRangeOptions
    FieldDescriptorProto OneofDescriptorProto EnumDescriptorProto EnumValueDescriptorProto
    ServiceDescriptorProto MethodDescriptorProto FileOptions MessageOptions FieldOptions
    OneofOptions EnumOptions EnumValueOptions ServiceOptions MethodOptions UninterpretedOption
    FeatureSet FeatureSetDefaults SourceCodeInfo GeneratedCodeInfo *Edition *SymbolVisibility
    *FieldDescriptorProto.Type *FieldDescriptorProto.Label *MethodOptions.IdempotencyLevel
    DescriptorProto.ExtensionRange DescriptorProto.ReservedRange SourceCodeInfo.Location
    EnumDescriptorProto.EnumReservedRange UninterpretedOption.NamePart GeneratedCodeInfo.Annotation
    *FileOptions.OptimizeMode *FieldOptions.CType *FieldOptions.JSType
    *FieldOptions.OptionRetention *FieldOptions.OptionTargetType FieldOptions.EditionDefault
    FieldOptions.FeatureSupport ExtensionRangeOptions.Declaration
    *ExtensionRangeOptions.VerificationState *GeneratedCodeInfo.Annotation.Semantic
    *FeatureSet.FieldPresence *FeatureSet.EnumType *FeatureSet.RepeatedFieldEncoding
    *FeatureSet.Utf8Validation *FeatureSet.MessageEncoding *FeatureSet.JsonFormat
    *FeatureSet.EnforceNamingStyle FeatureSetDefaults.FeatureSetEditionDefault
    FeatureSet.VisibilityFeature *FeatureSet.VisibilityFeature.DefaultSymbolVisibility
    FeatureSet.ProtoLimitsFeature *FeatureSet.ProtoLimitsFeature.EnforceProtoLimits`,
  duration: "Duration",
  empty: "Empty",
  field_mask: "FieldMask",
  source_context: "SourceContext",
  struct: "Struct Value ListValue *NullValue",
  timestamp: "Timestamp",
  type: "Type Field Enum EnumValue Option *Syntax *Field.Kind *Field.Cardinality",
  wrappers: `DoubleValue FloatValue Int64Value UInt64Value Int32Value UInt32Value BoolValue
    StringValue BytesValue`,
  // These are imported for their options.
  c_sharp_features: "",
  cpp_features: "",
  cpp_file_options: "",
  go_features: "",
  java_features: "",
  json_enumvalue_options: "",
  json_options: "",
};

const PREFIX = "google.protobuf.";
const NAMES = new Set(
  Object.values(WELL_KNOWN).flatMap((names) => names.match(/(?<![\w.])\w+/g) ?? []),
);

/**
 * Well-known types are leaves: they have no fields here, and nothing looks inside them. A type of
 * the user's own is not one, whatever its package.
 */
export function isWellKnown(name: string): boolean {
  return name.startsWith(PREFIX) && NAMES.has(name.slice(PREFIX.length).split(".", 1)[0] ?? "");
}

/** Whether nothing looks inside this type, because it is well known or external. */
export function isLeaf(types: Types, name: string): boolean {
  return isExternal(types, name) || isWellKnown(name);
}

export function isExternal(types: Types, name: string): boolean {
  return types.messages.get(name)?.external === true;
}
