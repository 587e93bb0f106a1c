// The reference for what a contract decides. It is written to be read, not to be fast: the check
// and the gate are both tested against it.
//
// Random messages go through both it and the gates. For random edits, every small message is
// evaluated under both contracts, and the comparison must agree. Each row of the tables in `explain`,
// `diff` and the reference is evaluated as a message.

import { known } from "../../base/collections.js";
import {
  type Contract,
  entriesByUse,
  liveWords,
  type OwnedEntry,
  unindexedUses,
} from "../contract.js";
import { type Command, commandsIn, type WithList } from "../entries.js";
import { stepEntries, stepsInPath } from "../masks.js";
import { rootName, rootsOf, rootUses } from "../reach.js";
import { spell, spellField, spellShort } from "../spelling.js";
import {
  ANY,
  bitsIn,
  bitWidth,
  childOf,
  FIELD_MASK,
  type Field,
  fieldOf,
  hasStructKeys,
  integerRange,
  knownBits,
  type MessageType,
  scalarOf,
  wrappedIn,
} from "../types.js";
import {
  type FieldUse,
  isFieldUse,
  matches,
  type Setting,
  type Use,
  useKey,
  usesOf,
} from "../uses.js";
import { isLeaf } from "../well-known.js";
import { askedUses } from "./asked.js";
import { activeAt, commandsAt, decide, holds, type Surroundings } from "./lists.js";

/**
 * An enum is its number. A field that is `embedded` holds the decoded message. An `Any` is
 * `{ 1: typeUrl, 2: value }`, whose value is decoded if its type is listed, and a `FieldMask` is
 * `{ 1: paths }`. A wrapper is `{ 1: value }`, and a `Struct` is `{ 1: map }`.
 */
export type Value = number | bigint | boolean | string | Uint8Array | Message;

/** A decoded message, by field number. A field or a key that comes twice is a list of its copies. */
export interface Message {
  [field: number]: Value | Value[] | Map<string, Value | Value[]>;
}

export interface Verdict {
  /** The words that the message needs, sorted. */
  needs: string[];
  /** The uses for which it goes to nobody, with full names, sorted. */
  uncovered: string[];
}

/** A use that needs a word or, with no word, is uncovered. */
export interface Ground {
  word?: string;
  /** With its type's full name. */
  use: string;
  /** As a gate's refusal gives it: `force with stop`. */
  text: string;
}

/** A setting, with the value that the message has there. */
type Element = Setting & { content: Value };

/** A message whose fields are read as settings. */
interface Opened {
  message: MessageType;
  settings: Element[];
}

/** `root` is a sent message's full name, or a gRPC path. */
export function evaluate(contract: Contract, root: string, message: Message): Verdict {
  return verdictOn(groundsIn(contract, root, message));
}

export function verdictOn(grounds: Ground[]): Verdict {
  const needs = new Set(grounds.flatMap(({ word }) => word ?? []));
  const uncovered = new Set(grounds.flatMap(({ word, use }) => (word === undefined ? use : [])));
  return { needs: [...needs].sort(), uncovered: [...uncovered].sort() };
}

export function unknownGround(use: string): Ground {
  return { use, text: `the unknown ${use}` };
}

/** Every reason why this message could not go to an agent that announces no words. */
export function groundsIn(contract: Contract, root: string, message: Message): Ground[] {
  const start = rootsOf(contract).find((each) => each.sent && rootName(each) === root);
  if (!start) return [unknownGround(root)];
  const grounds = new Map<string, Ground>();
  const add = (ground: Ground): void => {
    grounds.set(`${ground.word} ${ground.use} ${ground.text}`, ground);
  };

  /** `scope` has the messages at and around the use, nearest first. */
  const judge = (
    use: Use,
    scope: Opened[],
    entries = entriesByUse(contract).get(useKey(use)),
  ): void => {
    if (!entries) return;
    const surroundings = {
      method: start.method,
      root: start.type,
      nearest: (type: string) => scope.find((each) => each.message.name === type),
    };
    const commands = entries.flatMap(({ entry }) =>
      entry.with ? commandsAt(entry.with, surroundings) : [],
    );
    const active = activeAt(entries, surroundings);
    const ground = (word: string | undefined, where: string | undefined): Ground => ({
      word,
      use: spell(contract, use),
      text: inSentence(contract, use) + (where ? ` ${where}` : ""),
    });
    const withCommand = ({ entry }: OwnedEntry): string | undefined => {
      const command = entry.with && picked(contract, entry.with, surroundings);
      return command && `with ${inSentence(contract, command)}`;
    };
    if (decide(active, commands).uncovered)
      add(ground(undefined, entries.map(withCommand).find(Boolean) ?? OUTSIDE));
    for (const owned of active)
      if (owned.word !== undefined && (!owned.entry.with || holds(owned.entry.with, surroundings)))
        add(ground(owned.word, withCommand(owned)));
  };

  const walk = (type: string, fields: Message, around: Opened[]): void => {
    if (isLeaf(contract, type)) return;
    const declared = known(contract.messages, type);
    const scope = [outline(contract, declared, fields), ...around];
    for (const number of Object.keys(fields).map(Number))
      if (!declared.fields.has(number)) add(unknownGround(`${type}.#${number}`));
    for (const setting of settingsOf(declared, fields)) {
      for (const use of usesOf(type, setting, unindexedUses(contract, type, setting.field)))
        judge(use, scope);
      const field = known(declared.fields, setting.field);
      if (field.masks !== undefined && setting.text !== undefined)
        for (const step of stepsInPath(contract, field.masks, setting.text))
          judge(step, scope, stepEntries(contract, step));
      const child = childIn(field, setting);
      if (child) walk(...child, scope);
      for (const use of unknownIn(contract, type, field, setting))
        add(unknownGround(spell(contract, use)));
    }
  };

  const top = outline(contract, known(contract.messages, start.type), message);
  for (const use of rootUses(start)) judge(use, [top]);
  walk(start.type, message, []);
  return [...grounds.values()];
}

const OUTSIDE = "outside the commands it lists";

function inSentence(contract: Contract, use: Use): string {
  return isFieldUse(use) ? spellField(contract, use) : spellShort(contract, use);
}

/** The arm, known value or method that the message picks, of the decision that the list draws on. */
function picked(contract: Contract, list: WithList, at: Surroundings): Command | undefined {
  const [first] = commandsIn(list);
  if (!first) return undefined;
  return commandsAt(list, at).find((command) => {
    if (!isFieldUse(command) || !isFieldUse(first)) return command.kind === "method";
    if (command.kind === "value")
      return known(contract.enums, fieldOf(contract, command).type).values.has(command.value);
    return fieldOf(contract, command).oneof === fieldOf(contract, first).oneof;
  });
}

/**
 * The message, cut down to what lists and conditions ask about. If the only condition is `tags =
 * "a"`, a thousand tags become at most two: an "a", and one other. Without this, judging each
 * element of a long list would search all the others.
 */
function outline(contract: Contract, message: MessageType, fields: Message): Opened {
  const distinct = new Map<string, Element>();
  for (const setting of settingsOf(message, fields)) {
    const answers = askedUses(contract, message.name, setting.field).map((use) =>
      matches(use, setting),
    );
    distinct.set(`${setting.field} ${answers}`, setting);
  }
  return { message, settings: [...distinct.values()] };
}

/** The words that a received message announces, sorted. `root` is its full name, or a gRPC path. */
export function announcedIn(contract: Contract, root: string, message: Message): string[] {
  const start = rootsOf(contract).find(
    (each) => !each.sent && [rootName(each), each.type].includes(root),
  );
  const words = new Set<string>();
  const queue: [string, Message][] = start ? [[start.type, message]] : [];
  for (const [type, fields] of queue) {
    const opened = open(known(contract.messages, type), fields);
    for (const setting of opened.settings) {
      for (const { name, announced } of liveWords(contract))
        if (announced?.type === type && matches(announced, setting)) words.add(name);
      const child = childIn(known(opened.message.fields, setting.field), setting);
      if (child) queue.push(child);
    }
  }
  return [...words].sort();
}

/** The message that a walk enters through this setting, with its type. */
function childIn(field: Field, { content, held }: Element): [string, Message] | undefined {
  if (held !== undefined && field.holds?.includes(held))
    return [held, ((content as Message)[2] ?? {}) as Message];
  const child = childOf(field);
  return child === undefined || wrappedIn(field) ? undefined : [child, content as Message];
}

/** The enum number, bits or type of this setting that the contract does not know. */
function unknownIn(
  contract: Contract,
  type: string,
  field: Field,
  { value, number, held }: Setting,
): FieldUse[] {
  const at = { type, field: field.number };
  if (value !== undefined && !known(contract.enums, field.type).values.has(value))
    return [{ kind: "value", ...at, value }];
  if (held !== undefined && field.holds?.includes(held) === false)
    return [{ kind: "held", ...at, message: held || "(no type)" }];
  if (number === undefined) return [];
  const unknown = BigInt.asUintN(bitWidth(field), number) & ~knownBits(contract, field);
  return bitsIn(unknown).map((bit) => ({ kind: "bit", ...at, bit }));
}

export function open(message: MessageType, fields: Message): Opened {
  return { message, settings: [...settingsOf(message, fields)] };
}

function* settingsOf(message: MessageType, fields: Message): Generator<Element> {
  for (const number of Object.keys(fields)) {
    const field = message.fields.get(Number(number));
    if (!field) continue;
    const elements = elementsOf(field, fields[field.number]);
    const isInteger = integerRange(field) !== undefined;
    for (const [mapKey, element] of elements) {
      const content = wrappedIn(field) ? unwrapped(field, element as Message) : element;
      for (const key of hasStructKeys(field) ? keysOf(content as Message) : [mapKey])
        for (const text of textsOf(field, content))
          yield {
            field: field.number,
            content,
            key,
            text,
            count: elements.length,
            value: field.kind === "enum" ? Number(content) : undefined,
            number: isInteger ? BigInt(content as number) : undefined,
            bool: scalarOf(field) === "bool" ? Boolean(content) : undefined,
            held:
              field.type === ANY
                ? String((content as Message)[1] ?? "").replace(/^.*\//s, "")
                : undefined,
          };
    }
  }
}

/** An empty wrapper holds its type's zero, and of several values the last counts. */
function unwrapped(field: Field, wrapper: Message): Value {
  const last = [wrapper[1]].flat().at(-1) as Value | undefined;
  return last ?? (wrappedIn(field) === "string" ? "" : 0);
}

/** A `Struct` is set once for each of its keys. */
function keysOf({ 1: entries }: Message): (string | undefined)[] {
  return entries instanceof Map && entries.size > 0 ? [...entries.keys()] : [undefined];
}

/** A `FieldMask` is set once for each of its paths. */
function textsOf(field: Field, content: Value): (string | undefined)[] {
  if (scalarOf(field) === "string") return [String(content)];
  const paths = field.type === FIELD_MASK ? (((content as Message)[1] ?? []) as string[]) : [];
  return paths.length > 0 ? paths : [undefined];
}

/** What the field holds, with each element's key. There is nothing where it is not set. */
export function elementsOf(
  field: Field,
  content: Message[number] | undefined,
): [string | undefined, Value][] {
  if (content === undefined) return [];
  if (content instanceof Map)
    return [...content].flatMap(([key, copies]) =>
      [copies].flat().map((each): [string, Value] => [String(key), each]),
    );
  if (Array.isArray(content)) return content.map((each) => [undefined, each]);
  return field.label === "implicit" && isZero(content) ? [] : [[undefined, content]];
}

/** As in protobuf, -0.0 is not zero. An empty object is an embedded message of no bytes. */
function isZero(value: Value): boolean {
  if (typeof value === "object") return Object.keys(value).length === 0;
  return Object.is(value, 0) || value === 0n || value === false || value === "";
}
