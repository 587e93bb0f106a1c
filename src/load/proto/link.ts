import { groupBy } from "../../model/collections.js";
import { type Place, type Problem, report } from "../../model/problems.js";
import { type Field, joinRanges, type Method, SCALARS, type Types } from "../../model/types.js";
import { isWellKnown } from "../../model/well-known.js";
import {
  type DeclaredEnum,
  type DeclaredField,
  type ProtoFile,
  qualified,
} from "./declarations.js";
import {
  collectSymbols,
  outerScope,
  resolverFor,
  type TypeSymbol,
  unknownType,
} from "./symbols.js";
import { validateFile } from "./validate.js";

/** Every type of the files that were read, resolved. */
export interface Schema extends Types {
  /** Where each message that has extensions is first extended. */
  extended: Map<string, () => Place>;
  /** Finds a type, or a member written as `pkg.Type.member`. */
  locate(fullName: string): Place | undefined;
}

const scalars = new Set<string>(SCALARS);

export function link(files: Map<string, ProtoFile>, problems: Problem[]): Schema {
  const distinct = new Set(files.values());
  const symbols = collectSymbols(distinct, problems);
  const schema: Schema = {
    messages: new Map(),
    enums: new Map(),
    services: new Map(),
    extended: new Map(),
    locate: (name) => (symbols.get(name) ?? symbols.get(outerScope(name)))?.file.locate(name),
  };
  const enums = new Map(
    [...distinct].flatMap((file) => file.enums.map((type) => [type.name, type])),
  );

  for (const file of distinct) {
    validateFile(file, problems);
    const resolver = resolverFor(file, files, symbols);
    const resolve = (written: string, scope: string, member: string): TypeSymbol | undefined => {
      const symbol = resolver(written, scope);
      if (symbol && symbol.kind !== "service") return symbol;
      // An import that could not be read is already reported, and explains any missing type.
      if (file.imports.every((name) => files.has(name))) {
        const message = unknownType(written, file, symbols);
        report(problems, { ...file.locate(qualified(scope, member)), message });
      }
      return undefined;
    };

    for (const { name, fields: declared, reserved } of file.messages) {
      const fields = new Map<number, Field>();
      for (const field of isWellKnown(name) ? [] : declared) {
        const symbol = scalars.has(field.type) ? undefined : resolve(field.type, name, field.name);
        fields.set(field.number, linkField(field, symbol, symbol && enums.get(symbol.name)));
      }
      schema.messages.set(name, {
        name,
        fields,
        reserved: isWellKnown(name) ? [] : joinRanges(reserved),
      });
    }
    for (const { name, values: declared, reserved } of file.enums) {
      const groups = [...groupBy(declared, (value) => value.number)];
      const values = new Map(groups.map(([number, group]) => [number, group.map((v) => v.name)]));
      schema.enums.set(name, { name, values, reserved: joinRanges(reserved) });
    }
    for (const { name, methods: declared } of file.services) {
      const methods = new Map<string, Method>();
      for (const method of declared) {
        const [request = "", response = ""] = [method.request, method.response].map((written) => {
          const symbol = resolve(written, name, method.name);
          if (symbol?.kind === "enum") {
            const message = `${written} is an enum. A method takes and returns messages.`;
            report(problems, { ...file.locate(`${name}.${method.name}`), message });
          }
          return symbol?.name;
        });
        methods.set(method.name, { ...method, request, response });
      }
      schema.services.set(name, { name, methods });
    }
    for (const { scope, field, extendee } of file.extensions) {
      const name = resolve(extendee, scope, field)?.name;
      if (name === undefined || isWellKnown(name) || schema.extended.has(name)) continue;
      schema.extended.set(name, () => file.locate(qualified(scope, field)));
    }
  }
  return schema;
}

function linkField(declared: DeclaredField, symbol?: TypeSymbol, values?: DeclaredEnum): Field {
  // One shape for every field keeps each later pass over them fast.
  const { number, name, label, type, key, oneof, group, json } = declared;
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
  };
  if (symbol?.kind === "message") {
    field.kind = "message";
    field.type = symbol.name;
    if (field.label === "implicit") field.label = "explicit";
    return field;
  }
  field.group = undefined;
  if (symbol && isWellKnown(symbol.name)) {
    // A leaf among enums: any number is accepted.
    field.type = "int32";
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
  return size === 0 || size === 0n ? undefined : `${sign}${size}`;
}
