// The messages of one protocol in the gate's data, ready to have uses put on their fields.
import { type Fact, found, ownerAndMember, withKey } from "../../../gate/runtime/facts.js";
import { ensure } from "../../../support/collections.js";

/** The arms of a oneof, or the values of an enum. */
export interface Choices {
  name: string;
  numbers: Map<string, number>;
}

export interface Message {
  name: string;
  isOpen: boolean;
  isEntry: boolean;
  fields: Map<string, Field>;
  /** How many of a frame's flags and answers it takes. */
  flags: number;
  answers: number;
}

export interface Field {
  owner: Message;
  /** Its full name, and the last part of that. A map's key and value have the map's. */
  name: string;
  member: string;
  number: number;
  /** The key of its line. */
  label: string;
  /** The first term of its `KIND`. */
  kind: string;
  message?: Message;
  arms?: Choices;
  values?: Choices;
  /** The name of each known bit, which may be empty. */
  bits?: Map<number, string>;
  holds?: Message[];
  single?: number;
  /** Whether a `with` list names it. */
  isListed?: boolean;
  /** The rest are Rust expressions for its uses. */
  set?: string;
  valueUses: Map<number, string>;
  patterns: { text: string; isPrefix: boolean; use: string }[];
  /** There if it is watched. */
  watched?: string[];
}

export type Messages = Map<string, Message>;

export const ANY = "google.protobuf.Any";
export const FIELD_MASK = "google.protobuf.FieldMask";

function emptyMessage(name: string, isOpen: boolean, isEntry = false): Message {
  return { name, isOpen, isEntry, fields: new Map(), flags: 0, answers: 0 };
}

function addField(owner: Message, key: string, label: string, number: number, kind: string): Field {
  const name = owner.isEntry ? owner.name : `${owner.name}.${key}`;
  const member = ownerAndMember(name)[1];
  const uses = { valueUses: new Map(), patterns: [] };
  const field = { owner, name, member, number, label, kind, ...uses };
  owner.fields.set(key, field);
  return field;
}

function choicesOf(name: string, facts: Fact[]): Choices {
  const pairs = facts.map(({ terms }) => [found(terms[1]), Number(terms[0])] as const);
  return { name, numbers: new Map(pairs) };
}

/** Makes a second copy of it malformed. */
export function makeSingle(field: Field): void {
  if (field.label !== "repeated" && field.label !== "map") field.single ??= field.owner.flags++;
}

/** A map's key or value. Any other field stands for both. */
export function partOf(field: Field, part: "key" | "value"): Field {
  return field.label === "map" ? found(field.message?.fields.get(part)) : field;
}

export function fieldNamed(messages: Messages, name: string): Field {
  const [type, member] = ownerAndMember(name);
  return found(messages.get(type)?.fields.get(member));
}

/** Gives the list of its watched uses. What those read inside it must now be well formed too. */
export function watch(messages: Messages, field: Field): string[] {
  if (field.watched) return field.watched;
  const value = partOf(field, "value");
  if (value !== field) for (const part of [partOf(field, "key"), value]) makeSingle(part);
  const type = value.message?.name;
  if (type === ANY || type === FIELD_MASK)
    value.message = ensure(messages, `watched ${type}`, () => watchedType(type));
  field.watched = [];
  return field.watched;
}

function watchedType(name: string): Message {
  const message = emptyMessage(name, true);
  if (name === FIELD_MASK) addField(message, "paths", "repeated", 1, "string");
  else {
    makeSingle(addField(message, "type_url", "optional", 1, "string"));
    makeSingle(addField(message, "value", "optional", 2, "bytes"));
  }
  return message;
}

/** With `areOpen`, every message may hold unknown fields. */
export function readMessages(facts: Fact[], areOpen: boolean): Messages {
  const nameOf = ({ terms }: Fact): string => found(terms[0]);
  const enums = new Map(
    withKey(facts, "enum").map((fact) => [nameOf(fact), choicesOf(nameOf(fact), fact.under)]),
  );
  const declared = withKey(facts, "message", "leaf");
  const messages: Messages = new Map();
  for (const fact of declared)
    messages.set(nameOf(fact), emptyMessage(nameOf(fact), areOpen || fact.key === "leaf"));

  const setType = (field: Field, type = ""): void => {
    if (field.kind === "enum") field.values = found(enums.get(type));
    if (field.kind !== "message" && field.kind !== "group") return;
    field.message = found(messages.get(type));
    if (field.label !== "arm") makeSingle(field);
  };

  const readField = (owner: Message, { key, terms, under }: Fact): Field => {
    const [number, name = "", kind = "", type = "", valueType] = terms;
    const field = addField(owner, name, key, Number(number), key === "map" ? key : kind);
    if (key === "map") {
      field.message = emptyMessage(field.name, areOpen, true);
      messages.set(`entry of ${field.name}`, field.message);
      addField(field.message, "key", "optional", 1, kind);
      setType(addField(field.message, "value", "optional", 2, type), valueType);
    } else setType(field, type);
    for (const { key: declares, under: items } of under) {
      if (declares === "holds")
        field.holds = items.map((item) => found(messages.get(nameOf(item))));
      else field.bits = new Map(items.map(({ terms: [bit, value = ""] }) => [Number(bit), value]));
      watch(messages, field);
    }
    return field;
  };

  for (const fact of declared) {
    const message = found(messages.get(nameOf(fact)));
    for (const line of fact.under) {
      if (line.key !== "oneof") {
        readField(message, line);
        continue;
      }
      const arms = choicesOf(`${message.name}.${nameOf(line)}`, line.under);
      const single = message.flags++;
      for (const arm of line.under) Object.assign(readField(message, arm), { arms, single });
    }
  }
  return messages;
}
