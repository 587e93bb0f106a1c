// The `message`, `leaf` and `enum` lines of the gate's data.
import { bitsIn, childOf, type Field, knownBits, type Label, type Types } from "../model/types.js";
import { isExternal, isLeaf } from "../model/well-known.js";
import { ensure, known } from "../support/collections.js";
import { escaped, fact } from "./lines.js";

/** The fields to state of a message, or nothing for a leaf. */
export type FieldsOf = (name: string) => Field[] | undefined;

/** These messages, and then the enums that their fields have. */
export function typeFacts(
  types: Types,
  names: Iterable<string>,
  fieldsOf: FieldsOf = (name) =>
    isLeaf(types, name) ? undefined : [...known(types.messages, name).fields.values()],
): string[] {
  const enums = new Set<string>();
  const messages = [...names].sort().map((name) => {
    const fields = fieldsOf(name);
    for (const { kind, type } of fields ?? []) if (kind === "enum") enums.add(type);
    return fields ? messageFact(types, name, fields) : fact(["leaf", name]);
  });
  return [...messages, ...[...enums].sort().map((name) => enumFact(types, name))];
}

const KEYS: Record<Label, string> = {
  implicit: "field",
  explicit: "optional",
  required: "optional",
  repeated: "repeated",
  map: "map",
};

function messageFact(types: Types, name: string, fields: Field[]): string {
  const oneofs = new Map<string, string[]>();
  // Fields and values are most of the data, so their lines are written without `fact`.
  let text = `message ${escaped(name)}`;
  for (const field of fields.sort((a, b) => a.number - b.number)) {
    const key = field.key ? `${escaped(field.key)} ` : "";
    let terms = `${field.number} ${escaped(field.name)} ${key}${typeTerms(types, field)}`;
    const contents = contentsFact(types, field);
    if (contents) terms += `\n${contents}`.replaceAll("\n", field.oneof ? "\n      " : "\n    ");
    if (field.oneof) ensure(oneofs, field.oneof, () => []).push(`\n    arm ${terms}`);
    else text += `\n  ${KEYS[field.label]} ${terms}`;
  }
  for (const oneof of [...oneofs.keys()].sort())
    text += `\n  oneof ${escaped(oneof)}${known(oneofs, oneof).join("")}`;
  return text;
}

function typeTerms(types: Types, field: Field): string {
  if (field.kind === "scalar" && field.embedded === undefined) return field.type;
  if (isExternal(types, field.type)) return "external";
  const child = childOf(field);
  if (child !== undefined) return `${field.group ? "group" : "message"} ${escaped(child)}`;
  return field.kind === "enum" ? `enum ${escaped(field.type)}` : field.type;
}

/** The bits or the types that the field is declared to hold. */
function contentsFact(types: Types, field: Field): string | undefined {
  if (field.holds)
    return fact(
      ["holds"],
      field.holds.map((type) => fact(["type", type])),
    );
  if (field.bits === undefined) return undefined;
  const { values } = known(types.enums, field.bits);
  return fact(
    ["bits"],
    bitsIn(knownBits(types, field)).map((bit) =>
      fact(["bit", String(bit), ...(values.get(1 << bit)?.slice(0, 1) ?? [])]),
    ),
  );
}

function enumFact(types: Types, name: string): string {
  const { values } = known(types.enums, name);
  const lines = [...values.keys()]
    .sort((a, b) => a - b)
    .map((number) => `\n  value ${number} ${escaped(values.get(number)?.[0] ?? String(number))}`);
  return `enum ${escaped(name)}${lines.join("")}`;
}
