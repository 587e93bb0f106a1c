import protobuf, {
  type Enum,
  type Field,
  type ReflectionObject,
  type Service,
  type Type,
} from "protobufjs";
import { derivedJsonName, type Label, type Method, type Range } from "../../model/types.js";
import { conflictLine, InputError, lineAt } from "../../support/problems.js";
import {
  type Declarations,
  type DeclaredField,
  type DeclaredMessage,
  declareMethod,
  noDeclarations,
  type ProtoFile,
  qualified,
  singularLabel,
} from "./declarations.js";
import { defaultText } from "./escapes.js";
import { parseSyntax, type Syntax } from "./grammar.js";
import { outline } from "./outline.js";
import { GROUP_BODY, prepare } from "./prepare.js";

const OTHER_WAY = "If protoc accepts the file, protocol.descriptors can read it.";

/** The edition features that show on the wire. */
interface Features {
  field_presence: string;
  message_encoding?: string;
}

/** Reads one `.proto` file. `name` is how it is imported, and `file` how messages give it. */
export function parseProto(source: string, name: string, file: string): ProtoFile {
  const prepared = prepare(source);
  let syntax: Syntax;
  try {
    syntax = parseSyntax(prepared);
  } catch (error) {
    throw syntaxError(error, prepared, file);
  }
  const edition = /^\s*(?:syntax|edition)\s*=\s*["']([^"']*)/.exec(prepared)?.[1] ?? "proto2";
  if (!/^(proto[23]|202[34])$/.test(edition)) {
    const message = `capword does not know "${edition}". It reads proto2, proto3, and editions 2023 and 2024, written as one plain string.`;
    throw new InputError([{ file, line: outline(prepared).get("syntax")?.[0] ?? 1, message }]);
  }
  const declared = noDeclarations(syntax.package ?? "");
  declared.imports = [...(syntax.imports ?? []), ...(syntax.weakImports ?? [])];
  for (const [, path = ""] of prepared.matchAll(/\bimport\s+public\s*["']([^"']*)/g)) {
    declared.publicImports.push(path);
  }
  const features = { field_presence: edition === "proto3" ? "IMPLICIT" : "EXPLICIT" };
  declareAll({ syntax, declared }, syntax.root, declared.package, features);

  let lines: Map<string, number[]> | undefined;
  const locate: ProtoFile["locate"] = (wanted, occurrence = 0) => {
    lines ??= outline(prepared);
    const found = lines.get(wanted) ?? [];
    return { file, line: found[occurrence] ?? found[0] ?? 1 };
  };
  return { ...declared, name, locate };
}

function syntaxError(error: unknown, prepared: string, file: string): InputError {
  const conflict = conflictLine(prepared);
  if (conflict) {
    const message = "This is a merge conflict marker. Resolve the conflict.";
    return new InputError([{ file, line: conflict, message }]);
  }
  const text = error instanceof Error ? error.message : String(error);
  const line = Number(/line (\d+)\)$/.exec(text)?.[1] ?? 1);
  const [, token, expected] =
    /^illegal [^']*'(.*?)'(?:, '(.+)' expected)? \(line/s.exec(text) ?? [];
  let message = `capword cannot parse this: ${text.replace(/ \(line \d+\)$/, "")}.`;
  if (token === "null")
    message = 'The file ends in the middle of a declaration. Is a "}" or ";" missing?';
  else if (expected)
    message = `Expected "${expected}" but found "${token}". Check this line and the one before.`;
  else if (token === "package") message += " A file has only one package line.";
  else if (text.includes("max depth")) {
    return new InputError([
      { file, line: deepestLine(prepared), message: "This is nested more than 32 levels deep." },
    ]);
  }
  return new InputError([{ file, line, message: `${message} ${OTHER_WAY}` }]);
}

function deepestLine(prepared: string): number {
  let depth = 0;
  for (const { 0: brace, index } of prepared.matchAll(/[{}]/g)) {
    depth += brace === "{" ? 1 : -1;
    if (depth > 32) return lineAt(prepared, index);
  }
  return 1;
}

interface Reader {
  syntax: Syntax;
  declared: Declarations;
}

function inherit(outer: Features, object: ReflectionObject): Features {
  const own = object.options?.features;
  return own ? { ...outer, ...own } : outer;
}

/** Declares what `parent` holds. Fields go to `message`, as arms if `parent` is a `oneof`. */
function declareAll(
  reader: Reader,
  parent: object,
  scope: string,
  outer: Features,
  message?: DeclaredMessage,
): void {
  const { syntax, declared } = reader;
  let group: Type | undefined;
  for (const member of syntax.members.get(parent) ?? []) {
    const features = inherit(outer, member);
    if (member instanceof protobuf.Field) {
      const own = group?.name === member.type ? group : undefined;
      const field = declareField(member, parent, features, own);
      if (member.extend) declared.extensions.push({ scope, field, extendee: member.extend });
      else message?.fields.push(field);
    } else if (member instanceof protobuf.Type) {
      const name = qualified(scope, member.name);
      const [first] = syntax.members.get(member) ?? [];
      const body = first?.name === GROUP_BODY ? (first as Type) : member;
      const inner: DeclaredMessage = { name, fields: [], ...reservations(body) };
      declared.messages.push(inner);
      declareAll(reader, body, name, features, inner);
    } else if (member instanceof protobuf.Enum) {
      declared.enums.push({
        name: qualified(scope, member.name),
        values: syntax.values.get(member) ?? [],
        allowsAliases: member.options?.allow_alias === true,
        ...reservations(member),
      });
    } else if (member instanceof protobuf.Service) {
      declareService(reader, member, scope);
    } else {
      declareAll(reader, member, scope, features, message);
    }
    // The parser adds a group's type and then, at once, its field.
    group =
      member instanceof protobuf.Type && (member as { group?: true }).group ? member : undefined;
  }
}

function declareField(
  field: Field,
  parent: object,
  features: Features,
  group: Type | undefined,
): DeclaredField {
  const { options } = group ?? field;
  const name = group ? field.name.toLowerCase() : field.name;
  const declared: DeclaredField = {
    number: field.id,
    name,
    label: labelOf(field, features),
    type: field.type,
  };
  if (field instanceof protobuf.MapField) declared.key = field.keyType;
  else if (group || features.message_encoding === "DELIMITED") declared.group = true;
  if (parent instanceof protobuf.OneOf) {
    declared.label = "explicit";
    if (!options?.proto3_optional) declared.oneof = parent.name;
  }
  if (options?.default_token !== undefined) declared.default = options.default_token;
  if (options?.default_hex !== undefined)
    declared.default = defaultText(field.type, Buffer.from(options.default_hex, "hex"));
  const json = options?.json_name_hex && Buffer.from(options.json_name_hex, "hex").toString();
  if (json !== undefined && json !== derivedJsonName(name)) declared.json = json;
  return declared;
}

function labelOf(field: Field, features: Features): Label {
  if (field.map) return "map";
  if (field.repeated) return "repeated";
  const { rule } = field as { rule?: string };
  return rule === "required" ? "required" : singularLabel(features.field_presence);
}

function reservations(type: Type | Enum): { reserved: Range[]; reservedNames: string[] } {
  const all = type.reserved ?? [];
  return {
    reserved: all.filter((item): item is Range => typeof item !== "string"),
    reservedNames: all.filter((item) => typeof item === "string"),
  };
}

function declareService({ syntax, declared }: Reader, service: Service, scope: string): void {
  const methods: Method[] = [];
  for (const rpc of syntax.members.get(service) ?? []) {
    if (!(rpc instanceof protobuf.Method)) continue;
    methods.push(
      declareMethod(
        rpc.name,
        rpc.requestType,
        rpc.responseType,
        rpc.requestStream,
        rpc.responseStream,
      ),
    );
  }
  declared.services.push({ name: qualified(scope, service.name), methods });
}
