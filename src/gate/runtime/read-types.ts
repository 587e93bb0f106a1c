import { type Fact, found, withKey } from "./facts.js";
import { globOf } from "./globs.js";
import { ensure, lookupOf } from "./lookup.js";
import type { FieldNode, IntegerType, MessageNode, Options } from "./nodes.js";
import {
  ANY_WIRE,
  DELIMITED,
  FIXED32,
  FIXED64,
  GROUP,
  VARINT,
} from "./wire.js";

export const FIELD_MASK = "google.protobuf.FieldMask";
const ANY = "google.protobuf.Any";

/** The types that are not varints. */
const WIRES: Partial<Record<string, number>> = {
  string: DELIMITED,
  bytes: DELIMITED,
  message: DELIMITED,
  group: GROUP,
  external: ANY_WIRE,
  float: FIXED32,
  fixed32: FIXED32,
  sfixed32: FIXED32,
  double: FIXED64,
  fixed64: FIXED64,
  sfixed64: FIXED64,
};

/** The messages by name, and after them the entries of their maps. */
export function readTypes(facts: Fact[]): Map<string, MessageNode> {
  const enums = new Map<string, Options>();
  for (const { terms, under } of withKey(facts, "enum")) {
    enums.set(found(terms[0]), optionsOf(under));
  }
  const messages = new Map<string, MessageNode>();
  const declared = withKey(facts, "message", "leaf");
  for (const { key, terms } of declared) {
    const message = emptyMessage(found(terms[0]), key === "leaf");
    messages.set(message.name, message);
  }

  const addField = (to: MessageNode, label: string, terms: string[]) => {
    const field = emptyField(to.name, label, terms);
    const type = found(terms[2]);
    to.fields.push(field);
    if (field.isMap) {
      const entry = emptyMessage(`${to.name}.${field.name}`, false);
      messages.set(`entry of ${entry.name}`, entry);
      addField(entry, "optional", ["1", field.name, type]);
      const rest = ["2", field.name, ...terms.slice(3)];
      addField(entry, "optional", rest).owner = to.name;
      field.wire = DELIMITED;
      field.message = entry;
    } else if (type === "enum") {
      field.values = found(enums.get(found(terms[3])));
    } else if (type === "message" || type === "group") {
      field.message = found(messages.get(found(terms[3])));
      if (!field.repeated && label !== "arm") field.cell = to.cells++;
    }
    return field;
  };

  for (const fact of declared) {
    const message = found(messages.get(found(fact.terms[0])));
    for (const { key, terms, under } of fact.under) {
      if (key !== "oneof") {
        readContents(messages, addField(message, key, terms), under);
        continue;
      }
      const arms = optionsOf(under);
      const cell = message.cells++;
      for (const arm of under) {
        const field = addField(message, arm.key, arm.terms);
        field.arms = arms;
        field.cell = cell;
        readContents(messages, field, arm.under);
      }
    }
  }
  return messages;
}

/** The field that has the value: itself, or that of its map's entry. */
export function valuePart(field: FieldNode): FieldNode {
  return field.isMap ? found(field.message?.fields[1]) : field;
}

/** Reads the `bits` or `holds` line under a field. */
function readContents(
  messages: Map<string, MessageNode>,
  field: FieldNode,
  under: Fact[],
): void {
  const fact = under.find(({ key }) => key === "bits" || key === "holds");
  if (!fact) return;
  watchField(messages, field);
  if (fact.key === "holds") {
    field.holds = fact.under.map(({ terms: [name = ""] }) => ({
      name: globOf([name]),
      message: found(messages.get(name)),
    }));
    return;
  }
  const names = new Map(
    fact.under.map((f) => [Number(f.terms[0]), f.terms[1]]),
  );
  const low = Array.from(names.keys()).reduce((all, at) => all | (1 << at), 0);
  field.bits = { low, names };
}

/** Has the walk refuse a second copy of a singular field. */
export function allowOnce(message: MessageNode, field: FieldNode): void {
  if (field.repeated || field.isMap || field.cell >= 0) return;
  field.cell = message.cells++;
}

/** Has the walk refuse what would make the field's elements ambiguous. */
export function watchField(
  messages: Map<string, MessageNode>,
  field: FieldNode,
): void {
  const entry = field.isMap ? found(field.message) : undefined;
  for (const part of entry?.fields ?? []) allowOnce(found(entry), part);
  if (entry) entry.holder = field;
  const value = valuePart(field);
  const name = value.message?.name;
  if (name !== ANY && name !== FIELD_MASK) return;
  const holder = name === FIELD_MASK && !entry ? field : undefined;
  const key = holder ? `${field.owner}.${field.name}` : name;
  value.message = ensure(messages, `watched ${key}`, () => {
    const leaf = emptyMessage(name, true);
    leaf.holder = holder;
    const label = name === ANY ? "optional" : "repeated";
    for (const number of name === ANY ? ["1", "2"] : ["1"]) {
      const part = emptyField(name, label, [number, "", "bytes"]);
      leaf.fields.push(part);
      allowOnce(leaf, part);
    }
    return leaf;
  });
}

/** Field numbers below this have a tag of one or two bytes. */
const NEAR = 2048;

/** Numbers the types and indexes their fields, once every use is in place. */
export function indexTypes(messages: Map<string, MessageNode>): MessageNode[] {
  return Array.from(messages.values(), (type, id) => {
    const { near } = type;
    type.id = id;
    for (const field of type.fields) {
      if (field.number < NEAR) {
        while (near.length < field.number) near[near.length] = undefined;
        near[field.number] = field;
      } else {
        type.far ??= new Map();
        type.far.set(field.number, field);
      }
    }
    return type;
  });
}

/** A map's key and value count as zero where absent, so a scan notes each. */
export function planEntry(entry: MessageNode): void {
  const watched = entry.fields.filter((field) => field.values ?? field.trie);
  for (const field of watched) if (field.cell < 0) field.cell = entry.cells++;
  entry.defaults = watched;
}

const INTEGER_TYPES = new Map<string, IntegerType>();

function integerType(type: string): IntegerType {
  return ensure(INTEGER_TYPES, type, () => ({
    wire: WIRES[type] ?? VARINT,
    isWide: /64|bool|double/.test(type),
    isSigned: /^(int|sint|sfixed|enum)/.test(type),
    isZigzag: type.startsWith("sint"),
  }));
}

function optionsOf(facts: Fact[]): Options {
  const numbers = facts.map(({ terms }) => Number(terms[0]));
  return {
    positions: lookupOf(numbers.map((number, at) => [number, at])),
    names: facts.map(({ terms }) => found(terms[1])),
    numbers,
  };
}

function emptyMessage(name: string, isLeaf: boolean): MessageNode {
  return {
    id: 0,
    name,
    isLeaf,
    fields: [],
    near: [undefined],
    far: undefined,
    defaults: [],
    cells: 0,
    homed: [],
    holder: undefined,
  };
}

function emptyField(owner: string, label: string, terms: string[]): FieldNode {
  return {
    owner,
    name: found(terms[1]),
    number: Number(terms[0]),
    wire: WIRES[found(terms[2])] ?? VARINT,
    repeated: label === "repeated",
    implicit: label === "field",
    isMap: label === "map",
    cell: -1,
    message: undefined,
    arms: undefined,
    values: undefined,
    use: undefined,
    valueUses: undefined,
    patterns: undefined,
    trie: undefined,
    questions: undefined,
    integer: integerType(found(terms[label === "map" ? 3 : 2])),
    tried: undefined,
    bits: undefined,
    holds: undefined,
  };
}
