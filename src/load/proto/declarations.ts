import type { Place } from "../../base/problems.js";
import type { Field, Label, Method, Range } from "../../contract/types.js";

/** A field whose `type` is still as it was written, and whose `default` is still its text. */
export type DeclaredField = Omit<Field, "kind">;

export interface DeclaredMessage {
  name: string;
  fields: DeclaredField[];
  reserved: Range[];
  reservedNames: string[];
}

export interface DeclaredEnum {
  name: string;
  values: { name: string; number: number }[];
  reserved: Range[];
  reservedNames: string[];
  allowsAliases: boolean;
}

/** One file's declarations, under their full names, before any reference is resolved. */
export interface Declarations {
  package: string;
  imports: string[];
  publicImports: string[];
  messages: DeclaredMessage[];
  enums: DeclaredEnum[];
  services: { name: string; methods: Method[] }[];
  extensions: { scope: string; field: DeclaredField; extendee: string }[];
}

export interface ProtoFile extends Declarations {
  /** The name by which it is imported. */
  name: string;
  /** Finds a declaration by full name, or an import by `import <name>`. */
  locate(name: string, occurrence?: number): Place;
}

export function noDeclarations(packageName: string): Declarations {
  return {
    package: packageName,
    imports: [],
    publicImports: [],
    messages: [],
    enums: [],
    services: [],
    extensions: [],
  };
}

export function qualified(scope: string, name: string): string {
  return scope ? `${scope}.${name}` : name;
}

/** The label that the `field_presence` feature gives a singular field outside a `oneof`. */
export function singularLabel(presence: string | undefined): Label {
  if (presence === "LEGACY_REQUIRED") return "required";
  return presence === "IMPLICIT" ? "implicit" : "explicit";
}

export function declareMethod(
  name: string,
  request: string,
  response: string,
  streamsRequest = false,
  streamsResponse = false,
): Method {
  const method: Method = { name, request, response };
  if (streamsRequest) method.streams = streamsResponse ? "both" : "request";
  else if (streamsResponse) method.streams = "response";
  return method;
}
