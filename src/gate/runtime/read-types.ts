import { type Fact, found, withKey } from "./facts.js";
import { lookupOf } from "./lookup.js";
import type { FieldNode, MessageNode, Options } from "./nodes.js";
import {
  ANY_WIRE,
  DELIMITED,
  FIXED32,
  FIXED64,
  GROUP,
  VARINT,
} from "./wire.js";

const NO_STEPS = new Uint8Array(0);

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
        addField(message, key, terms);
        continue;
      }
      const arms = optionsOf(under);
      const cell = message.cells++;
      for (const arm of under) {
        const field = addField(message, arm.key, arm.terms);
        field.arms = arms;
        field.cell = cell;
      }
    }
  }
  return messages;
}

function optionsOf(facts: Fact[]): Options {
  return {
    positions: lookupOf(facts.map(({ terms }, at) => [Number(terms[0]), at])),
    names: facts.map(({ terms }) => found(terms[1])),
  };
}

function emptyMessage(name: string, isLeaf: boolean): MessageNode {
  return {
    name,
    isLeaf,
    fields: [],
    steps: NO_STEPS,
    near: [undefined],
    far: undefined,
    defaults: undefined,
    cells: 0,
    chooses: false,
    start: 0,
    end: 0,
    depth: -1,
    serial: 0,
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
    trie: undefined,
  };
}
