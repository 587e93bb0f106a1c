// Reads a binary FileDescriptorSet into the same declarations that `.proto` files give.
import { InputError, type Place } from "../../base/problems.js";
import { derivedJsonName, type Label, type Method, type Range } from "../../contract/types.js";
import {
  type DeclaredField,
  declareMethod,
  noDeclarations,
  type ProtoFile,
  qualified,
  singularLabel,
} from "./declarations.js";
import { type RulesOf, rulesReader } from "./descriptor-rules.js";
import {
  type DescriptorProto,
  decodeSet,
  type EnumDescriptorProto,
  type Features,
  type FieldDescriptorProto,
  type FileDescriptorProto,
} from "./descriptor-set.js";
import { defaultText, unescapeBytes } from "./escapes.js";

/** Finds a declaration in the `.proto` file of this import name, given its place if the set has it. */
export type Locate = (file: string, declaration: string, inSet: Place | undefined) => Place;

const EDITIONS = ["EDITION_2023", "EDITION_2024", "EDITION_2026"];

export function readDescriptors(bytes: Uint8Array, file: string, locate: Locate): ProtoFile[] {
  const files = decodeSet(bytes);
  if (files.length === 0 || files.some(({ name }) => !name)) {
    const message =
      "This is not a binary FileDescriptorSet. Make one with `buf build -o FILE.binpb`, or `protoc --include_imports -o FILE`.";
    throw new InputError([{ file, message }]);
  }
  const later = files.find(
    ({ syntax, edition }) => syntax === "editions" && !EDITIONS.includes(String(edition)),
  );
  if (later) {
    const message = `${later.name} is of an edition after 2026, which capword does not read.`;
    throw new InputError([{ file, message }]);
  }
  const rulesOf = rulesReader(files, file);
  return files.map((each) => declareFile(each, locate, rulesOf));
}

function declareFile(file: FileDescriptorProto, locate: Locate, rulesOf: RulesOf): ProtoFile {
  const declared = noDeclarations(file.package ?? "");
  declared.imports = file.dependency;
  declared.publicImports = file.publicDependency.map((index) => file.dependency[index] ?? "");
  /** Each declaration's path of field numbers and indexes, by which the set gives its lines. */
  const paths = new Map<string, string>();
  const named = (scope: string, name: string, path: string): string => {
    paths.set(qualified(scope, name), path);
    return qualified(scope, name);
  };

  const declareEnum = (type: EnumDescriptorProto, scope: string, path: string): void => {
    const name = named(scope, type.name, path);
    for (const [index, value] of type.value.entries())
      named(name, value.name, `${path},2,${index}`);
    declared.enums.push({
      name,
      values: type.value.map(({ name, number }) => ({ name, number })),
      reserved: type.reservedRange.map(({ start, end }): Range => [start, end]),
      reservedNames: type.reservedName,
      allowsAliases: type.options?.allowAlias === true,
    });
  };
  const declareExtensions = (
    fields: FieldDescriptorProto[],
    scope: string,
    path: string,
    features: Features,
  ): void => {
    for (const [index, each] of fields.entries()) {
      named(scope, each.name, `${path},${index}`);
      const field = { ...declareField(each, undefined, undefined, features), rules: rulesOf(each) };
      declared.extensions.push({ scope, field, extendee: each.extendee });
    }
  };
  const declareMessage = (
    type: DescriptorProto,
    scope: string,
    path: string,
    outer: Features,
  ): void => {
    if (type.options?.mapEntry) return;
    const name = named(scope, type.name, path);
    const features = { ...outer, ...type.options?.features };
    const entries = new Map(
      type.nestedType
        .filter((each) => each.options?.mapEntry)
        .map((each) => [`.${name}.${each.name}`, each]),
    );
    for (const [index, field] of type.field.entries())
      named(name, field.name, `${path},2,${index}`);
    declared.messages.push({
      name,
      fields: type.field.map((field) => ({
        ...declareField(field, type, entries.get(String(field.typeName)), features),
        rules: rulesOf(field),
      })),
      reserved: type.reservedRange.map(({ start, end }): Range => [start, end - 1]),
      reservedNames: type.reservedName,
    });
    for (const [index, inner] of type.nestedType.entries())
      declareMessage(inner, name, `${path},3,${index}`, features);
    for (const [index, inner] of type.enumType.entries())
      declareEnum(inner, name, `${path},4,${index}`);
    declareExtensions(type.extension, name, `${path},6`, features);
  };

  const features = {
    fieldPresence: file.syntax === "proto3" ? "IMPLICIT" : "EXPLICIT",
    utf8Validation: file.syntax === "proto3" || file.syntax === "editions" ? "VERIFY" : "NONE",
    ...file.options?.features,
  };
  for (const [index, type] of file.messageType.entries())
    declareMessage(type, declared.package, `4,${index}`, features);
  for (const [index, type] of file.enumType.entries())
    declareEnum(type, declared.package, `5,${index}`);
  for (const [index, service] of file.service.entries()) {
    const name = named(declared.package, service.name, `6,${index}`);
    const methods = service.method.map((method, at): Method => {
      named(name, method.name, `6,${index},2,${at}`);
      return declareMethod(
        method.name,
        method.inputType,
        method.outputType,
        method.clientStreaming === true,
        method.serverStreaming === true,
      );
    });
    declared.services.push({ name, methods });
  }
  declareExtensions(file.extension, declared.package, "7", features);

  let spans: Map<string, number[]> | undefined;
  return {
    ...declared,
    name: file.name,
    locate(name) {
      spans ??= new Map(file.sourceCodeInfo?.location.map(({ path, span }) => [path.join(), span]));
      const path = paths.get(name);
      const whole = path === undefined ? undefined : spans.get(path);
      // As in the text, a block's span stops after its name, which is its field 1.
      const blocks = [...declared.messages, ...declared.enums, ...declared.services];
      const last = blocks.some((each) => each.name === name) ? spans.get(`${path},1`) : undefined;
      return locate(file.name, name, whole && placeBetween(file.name, whole, last ?? whole));
    },
  };
}

/** A set's span is `[line, column, endLine, endColumn]` from 0, without `endLine` where that is `line`. */
function placeBetween(file: string, [line = 0, column = 0]: number[], last: number[]): Place {
  const [endLine = 0, endColumn = 0] = last.length === 4 ? last.slice(2) : [last[0], last[2]];
  return {
    file,
    line: line + 1,
    column: column + 1,
    endLine: endLine + 1,
    endColumn: endColumn + 1,
  };
}

function typeOf(field: FieldDescriptorProto | undefined): string {
  return field?.typeName || String(field?.type).replace("TYPE_", "").toLowerCase();
}

function declareField(
  field: FieldDescriptorProto,
  owner: DescriptorProto | undefined,
  entry: DescriptorProto | undefined,
  outer: Features,
): DeclaredField {
  const { name, number, oneofIndex, jsonName, defaultValue } = field;
  const oneof = oneofIndex === undefined ? undefined : owner?.oneofDecl[oneofIndex];
  const features = { ...outer, ...oneof?.options?.features, ...field.options?.features };
  const part = (wanted: number): string =>
    typeOf(entry?.field.find((each) => each.number === wanted));
  const declared: DeclaredField = entry
    ? { number, name, label: "map", type: part(2), key: part(1) }
    : { number, name, label: oneof ? "explicit" : labelOf(field, features), type: typeOf(field) };
  if (!entry && (field.type === "TYPE_GROUP" || features.messageEncoding === "DELIMITED"))
    declared.group = true;
  if (features.utf8Validation === "NONE") declared.skipsUtf8Check = true;
  if (oneof && !field.proto3Optional) declared.oneof = oneof.name;
  if (defaultValue !== undefined)
    declared.default =
      declared.type === "bytes" ? defaultText("bytes", unescapeBytes(defaultValue)) : defaultValue;
  if (jsonName !== undefined && jsonName !== derivedJsonName(name)) declared.json = jsonName;
  return declared;
}

function labelOf({ label }: FieldDescriptorProto, { fieldPresence }: Features): Label {
  if (label === "LABEL_REPEATED") return "repeated";
  return label === "LABEL_REQUIRED" ? "required" : singularLabel(fieldPresence);
}
