// Resolves the type names in parsed files.

import { ensure } from "../../base/collections.js";
import { type Place, type Problem, report } from "../../base/problems.js";
import { type Field, isScalar, joinRanges, type Method, type Types } from "../../contract/types.js";
import { isLeaf, isWellKnown } from "../../contract/well-known.js";
import {
  type DeclaredEnum,
  type DeclaredField,
  type ProtoFile,
  qualified,
} from "./declarations.js";
import { addExtensions, type Extension } from "./extensions.js";
import { inPackages, type MissingType, missingType } from "./missing.js";
import {
  collectSymbols,
  outerScope,
  resolverFor,
  type TypeSymbol,
  unknownType,
  visibleImports,
} from "./symbols.js";
import { validateFile } from "./validate.js";

/** Every type of the files that were read, resolved. */
export interface Schema extends Types {
  /** By the name of the leaf that stands in for each. One matters only if a root reaches it. */
  missing: Map<string, MissingType>;
  /** The messages that have extensions. */
  extended: Set<string>;
  /** Reports extensions that take a number twice, in the messages that are reached. */
  reportClashes(isReached: (type: string) => boolean, problems: Problem[]): void;
  /** Finds a type, or a member written as `pkg.Type.member`. */
  locate(fullName: string): Place | undefined;
}

type Target = Pick<TypeSymbol, "kind" | "name">;

/** The types of the `external` packages become leaves, whether or not a file declares them. */
export function link(
  files: Map<string, ProtoFile>,
  problems: Problem[],
  external: string[] = [],
): Schema {
  const distinct = new Set(files.values());
  const symbols = collectSymbols(distinct, problems);
  const types: Types = { messages: new Map(), enums: new Map(), services: new Map() };
  const missing: Schema["missing"] = new Map();
  const extensions: (Omit<Extension, "message"> & { extendee: string })[] = [];
  const enums = new Map(
    [...distinct].flatMap((file) => file.enums.map((type) => [type.name, type])),
  );
  const isExternal = (name: string): boolean => inPackages(external, name) && !isWellKnown(name);
  const leaf = (name: string): Target => {
    types.messages.set(name, { name, fields: new Map(), reserved: [], external: true });
    return { kind: "message", name };
  };

  for (const file of distinct) {
    validateFile(file, problems);
    const resolver = resolverFor(file, files, symbols);
    const absent = new Map([...visibleImports(file, files)].filter(([name]) => !files.has(name)));
    const resolve = (written: string, scope: string, member: string): Target | undefined => {
      const symbol = resolver(written, scope);
      if (symbol && symbol.kind !== "service")
        return isExternal(symbol.name) ? leaf(symbol.name) : symbol;
      if (absent.size === 0) {
        const message = unknownType(written, file, symbols);
        report(problems, { ...file.locate(qualified(scope, member)), message });
        return undefined;
      }
      const type = missingType(written, file, absent, external);
      if (isExternal(type.name)) return leaf(type.name);
      // No declared type has this name, so none is mistaken for the one that is missing.
      const standIn = `${type.name} (${type.from})`;
      if (!missing.has(standIn)) missing.set(standIn, type);
      return leaf(standIn);
    };
    const fieldIn = (scope: string, field: DeclaredField): Field => {
      const target = isScalar(field.type) ? undefined : resolve(field.type, scope, field.name);
      return linkField(field, target, target && enums.get(target.name));
    };

    for (const { name, fields: declared, reserved } of file.messages) {
      if (isExternal(name)) {
        leaf(name);
        continue;
      }
      const fields = new Map<number, Field>();
      for (const field of isWellKnown(name) ? [] : declared)
        fields.set(field.number, fieldIn(name, field));
      types.messages.set(name, {
        name,
        fields,
        reserved: isWellKnown(name) ? [] : joinRanges(reserved),
      });
    }
    for (const { name, values: declared, reserved } of file.enums) {
      const values = new Map<number, string[]>();
      for (const value of declared) ensure(values, value.number, () => []).push(value.name);
      types.enums.set(name, { name, values, reserved: joinRanges(reserved) });
    }
    for (const { name, methods: declared } of file.services) {
      const methods = new Map<string, Method>();
      for (const method of declared) {
        const [request = "", response = ""] = [method.request, method.response].map((written) => {
          const target = resolve(written, name, method.name);
          if (target?.kind === "enum") {
            const message = `${written} is an enum. A method takes and returns messages.`;
            report(problems, { ...file.locate(`${name}.${method.name}`), message });
          }
          return target?.name;
        });
        methods.set(method.name, { ...method, request, response });
      }
      types.services.set(name, { name, methods });
    }
    for (const { scope, field, extendee: written } of file.extensions) {
      // An option extends descriptor.proto, and never travels.
      if (isWellKnown(written.replace(/^\./, ""))) continue;
      const extendee = resolve(written, scope, field.name)?.name;
      if (extendee === undefined) continue;
      const fullName = qualified(scope, field.name);
      const place = (): Place => file.locate(fullName);
      extensions.push({ extendee, fullName, place, field: fieldIn(scope, field) });
    }
  }

  const followed = extensions.flatMap((extension) => {
    const message = types.messages.get(extension.extendee);
    return message && !isLeaf(types, message.name) ? [{ ...extension, message }] : [];
  });
  const { places, reportClashes } = addExtensions(followed);
  return {
    ...types,
    missing,
    extended: new Set(followed.map(({ extendee }) => extendee)),
    reportClashes,
    locate: (name) =>
      places.get(name)?.() ??
      (symbols.get(name) ?? symbols.get(outerScope(name)))?.file.locate(name),
  };
}

function linkField(declared: DeclaredField, symbol?: Target, values?: DeclaredEnum): Field {
  // One shape for every field keeps each later pass over them fast.
  const { number, name, label, type, key, oneof, group, json, rules } = declared;
  const field: Field = {
    number,
    name,
    label,
    kind: "scalar",
    type,
    key,
    oneof,
    default: declared.default,
    group,
    json,
    rules,
  };
  if (declared.skipsUtf8Check && (type === "string" || key === "string"))
    field.skipsUtf8Check = true;
  if (symbol?.kind === "message") {
    field.kind = "message";
    field.type = symbol.name;
    // An external enum is read as a message, and nothing is known of its values.
    field.default = undefined;
    if (field.label === "implicit") field.label = "explicit";
    return field;
  }
  field.group = undefined;
  if (symbol && isWellKnown(symbol.name)) {
    // A leaf among enums: any number is accepted.
    field.type = "int32";
    if (symbol.name === "google.protobuf.NullValue") field.isNull = true;
  } else if (symbol) {
    field.kind = "enum";
    field.type = symbol.name;
  }
  field.default = values ? enumDefault(field, values) : scalarDefault(field);
  return field;
}

/** Where no default is written, it is the first value, which in proto2 need not be zero. */
function enumDefault(field: Field, { name, values }: DeclaredEnum): string | undefined {
  if (field.label === "repeated" || field.label === "map" || isWellKnown(name)) return undefined;
  const value = values.find((each) => each.name === field.default) ?? values[0];
  return value?.number ? String(value.number) : undefined;
}

/** One spelling for each default, and none for the type's zero. */
function scalarDefault({ type, default: text }: Field): string | undefined {
  if (text === undefined || type === "string" || type === "bytes") return text || undefined;
  if (type === "bool") return text === "true" ? text : undefined;
  const sign = text.startsWith("-") ? "-" : "";
  const digits = text
    .replace(/^[-+]/, "")
    .replace(/^0(?=[0-7]+$)/, "0o")
    .replace(/^inf$/, "Infinity");
  const isInteger =
    type !== "float" && type !== "double" && /^(\d+|0o[0-7]+|0x[\da-f]+)$/i.test(digits);
  const size = isInteger
    ? BigInt(digits)
    : type === "float"
      ? Math.fround(Number(digits))
      : Number(digits);
  if (Number.isNaN(size)) return "NaN";
  return size === 0 || size === 0n ? undefined : `${sign}${size}`;
}
