// Reads messages, enums, services and extensions, by recursive descent.
//
// capword has its own parser because protobufjs's refuses some valid files and gives no lines.
// test/load/descriptors.test.ts holds it to buf's descriptors and lines.
import {
  derivedJsonName,
  MAX_FIELD_NUMBER,
  type Method,
  type Range,
} from "../../contract/types.js";
import {
  type Declarations,
  type DeclaredEnum,
  type DeclaredField,
  type DeclaredMessage,
  declareMethod,
  qualified,
  singularLabel,
} from "./declarations.js";
import { defaultText } from "./escapes.js";
import { type Options, readOptionLine, readOptionList } from "./options.js";
import {
  accept,
  expect,
  isString,
  limitDepth,
  peek,
  readBytes,
  readInteger,
  readName,
  readPath,
  readSigned,
  refuse,
  type Tokens,
  unexpected,
} from "./tokens.js";
import { ruleLines } from "./validation-rules.js";

export interface Reader extends Tokens {
  /** `proto2`, `proto3` or a year. */
  edition: string;
  declared: Declarations;
  /** Told the tokens of each declaration, from `start` up to `end`. A block's stop after its name. */
  mark?: (name: string, start: number, end: number) => void;
}

/** The file or a message. */
export interface Scope {
  name: string;
  depth: number;
  options: Options;
  outer?: Scope;
}

const MAX_ENUM_NUMBER = 2 ** 31 - 1;

/** Passes empty statements and options. False once it has passed the block's `}`. */
function hasMember(reader: Reader, options: Options): boolean {
  for (let word = peek(reader); word !== "}"; word = peek(reader)) {
    if (word === ";") reader.at++;
    else if (word === "option") readOptionLine(reader, options);
    else return true;
  }
  reader.at++;
  return false;
}

/** Reads `keyword Name {`, and gives the full name. */
function openBlock(reader: Reader, scope: Scope, start: number): string {
  reader.at++;
  const name = qualified(scope.name, readName(reader));
  reader.mark?.(name, start, reader.at);
  expect(reader, "{");
  return name;
}

/** Reads a message, an enum or an `extend` block, if one is next. */
export function acceptDefinition(reader: Reader, scope: Scope): boolean {
  const start = reader.at;
  let word = peek(reader);
  if ((word === "export" || word === "local") && peek(reader, 3) === "{") {
    reader.at++;
    word = peek(reader);
  }
  if (word === "message") readMessage(reader, scope, openBlock(reader, scope, start));
  else if (word === "enum") readEnum(reader, openBlock(reader, scope, start));
  else if (word === "extend") readExtend(reader, scope);
  else return false;
  return true;
}

function readMessage(reader: Reader, outer: Scope, name: string): void {
  const scope: Scope = { name, depth: outer.depth + 1, options: new Map(), outer };
  limitDepth(reader, scope.depth);
  const message: DeclaredMessage = { name, fields: [], reserved: [], reservedNames: [] };
  reader.declared.messages.push(message);
  while (hasMember(reader, scope.options)) {
    if (accept(reader, "oneof")) {
      const oneof = readName(reader);
      expect(reader, "{");
      const options: Options = new Map();
      while (hasMember(reader, options)) message.fields.push(readField(reader, scope, oneof));
    } else if (accept(reader, "reserved")) {
      readReserved(reader, message, MAX_FIELD_NUMBER);
    } else if (accept(reader, "extensions")) {
      do readRange(reader, MAX_FIELD_NUMBER);
      while (accept(reader, ","));
      readOptionList(reader);
      expect(reader, ";");
    } else if (!acceptDefinition(reader, scope)) {
      message.fields.push(readField(reader, scope));
    }
  }
}

function readExtend(reader: Reader, scope: Scope): void {
  reader.at++;
  const extendee = readPath(reader);
  expect(reader, "{");
  while (hasMember(reader, new Map())) {
    const field = readField(reader, scope);
    reader.declared.extensions.push({ scope: scope.name, field, extendee });
  }
}

/** The label that a field has in the text, which its edition must allow. */
function readLabel(reader: Reader, isArm: boolean): string | undefined {
  const word = peek(reader);
  if (word === "map" && peek(reader, 1) === "<") {
    if (isArm) refuse(reader, reader.at, "A oneof cannot hold a map. Wrap it in a message.");
  } else if (word === "optional" || word === "required" || word === "repeated") {
    const { edition } = reader;
    if (isArm) refuse(reader, reader.at, `A field of a oneof cannot be ${word}.`);
    if (
      word !== "repeated" &&
      edition !== "proto2" &&
      (word !== "optional" || edition !== "proto3")
    )
      refuse(reader, reader.at, `A field cannot be ${word} in "${edition}". Remove the label.`);
  } else {
    if (reader.edition === "proto2" && !isArm)
      unexpected(reader, '"optional", "required" or "repeated", as the file is proto2,');
    return undefined;
  }
  reader.at++;
  return word;
}

function readField(reader: Reader, scope: Scope, oneof?: string): DeclaredField {
  const start = reader.at;
  const written = readLabel(reader, oneof !== undefined);
  let key: string | undefined;
  if (written === "map") {
    expect(reader, "<");
    key = readName(reader);
    expect(reader, ",");
  }
  const type = readPath(reader);
  if (key) expect(reader, ">");
  const name = readName(reader);
  expect(reader, "=");
  const number = readInteger(reader);
  const options = readOptionList(reader);
  const end = reader.at + 1;
  const field: DeclaredField = { number, name, label: "explicit", type, key, oneof };

  if (written === "map" || written === "repeated" || written === "required") field.label = written;
  else if (!written && !oneof)
    field.label =
      reader.edition === "proto3"
        ? "implicit"
        : singularLabel(feature("features.field_presence", options, scope));

  if (type === "group" && !key && accept(reader, "{")) {
    Object.assign(field, { name: name.toLowerCase(), type: name, group: true });
    reader.mark?.(qualified(scope.name, name), start, end);
    readMessage(reader, scope, qualified(scope.name, name));
  } else {
    expect(reader, ";");
    const hasFeatures = reader.edition !== "proto3" && !key;
    if (hasFeatures && feature("features.message_encoding", options, scope) === "DELIMITED")
      field.group = true;
  }
  reader.mark?.(qualified(scope.name, field.name), start, end);
  if (reader.edition === "proto2" || feature("features.utf8_validation", options, scope) === "NONE")
    field.skipsUtf8Check = true;
  if (options) applyOptions(field, options);
  return field;
}

/** Inside `{ }`, an enum's value may be given by its number. */
const FEATURE_VALUES: Record<string, string[]> = {
  "features.field_presence": ["", "EXPLICIT", "IMPLICIT", "LEGACY_REQUIRED"],
  "features.message_encoding": ["", "LENGTH_PREFIXED", "DELIMITED"],
  "features.utf8_validation": ["", "", "VERIFY", "NONE"],
};

function feature(name: string, own: Options | undefined, scope?: Scope): string | undefined {
  const value = own?.get(name)?.toString();
  if (value === undefined) return scope && feature(name, scope.options, scope.outer);
  return FEATURE_VALUES[name]?.[Number(value)] ?? value;
}

function applyOptions(field: DeclaredField, options: Options): void {
  const value = options.get("default");
  if (value !== undefined)
    field.default = typeof value === "string" ? value : defaultText(field.type, value);
  const json = options.get("json_name")?.toString();
  if (json !== undefined && json !== derivedJsonName(field.name)) field.json = json;
  if (options.rules) field.rules = ruleLines(options.rules);
}

function readRange(reader: Reader, max: number): Range {
  const from = readSigned(reader);
  if (!accept(reader, "to")) return [from, from];
  return [from, accept(reader, "max") ? max : readSigned(reader)];
}

function readReserved(reader: Reader, type: DeclaredMessage | DeclaredEnum, max: number): void {
  do {
    if (isString(peek(reader))) type.reservedNames.push(readBytes(reader).toString());
    else if (reader.edition.startsWith("proto") || /^[-\d]/.test(peek(reader)))
      type.reserved.push(readRange(reader, max));
    else type.reservedNames.push(readName(reader));
  } while (accept(reader, ","));
  expect(reader, ";");
}

function readEnum(reader: Reader, name: string): void {
  const type: DeclaredEnum = {
    name,
    values: [],
    allowsAliases: false,
    reserved: [],
    reservedNames: [],
  };
  const options: Options = new Map();
  while (hasMember(reader, options)) {
    if (accept(reader, "reserved")) {
      readReserved(reader, type, MAX_ENUM_NUMBER);
      continue;
    }
    const start = reader.at;
    const value = readName(reader);
    expect(reader, "=");
    type.values.push({ name: value, number: readSigned(reader) });
    readOptionList(reader);
    expect(reader, ";");
    reader.mark?.(`${name}.${value}`, start, reader.at);
  }
  type.allowsAliases = options.get("allow_alias") === "true";
  reader.declared.enums.push(type);
}

export function readService(reader: Reader, scope: Scope): void {
  const name = openBlock(reader, scope, reader.at);
  const methods: Method[] = [];
  const options: Options = new Map();
  while (hasMember(reader, options)) {
    const start = reader.at;
    expect(reader, "rpc");
    const method = readName(reader);
    const request = readPayload(reader);
    expect(reader, "returns");
    const response = readPayload(reader);
    reader.mark?.(`${name}.${method}`, start, reader.at);
    if (!accept(reader, "{")) expect(reader, ";");
    else if (hasMember(reader, options)) unexpected(reader, '"option" or "}"');
    methods.push(
      declareMethod(method, request.type, response.type, request.streams, response.streams),
    );
  }
  reader.declared.services.push({ name, methods });
}

function readPayload(reader: Reader): { type: string; streams: boolean } {
  expect(reader, "(");
  const streams = accept(reader, "stream");
  const type = readPath(reader);
  expect(reader, ")");
  return { type, streams };
}
