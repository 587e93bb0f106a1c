// The reference for what a contract decides. It is written to be read, not to be fast: the check
// and the gate are both tested against it.
import { type Contract, entriesByUse, liveWords, unindexedUses } from "../model/contract.js";
import { rootName, rootsOf, rootUses } from "../model/reach.js";
import { spell } from "../model/spelling.js";
import {
  ANY,
  bitsIn,
  bitWidth,
  childOf,
  FIELD_MASK,
  type Field,
  integerRange,
  knownBits,
  type MessageType,
} from "../model/types.js";
import { type FieldUse, matches, type Setting, type Use, useKey, usesOf } from "../model/uses.js";
import { isLeaf } from "../model/well-known.js";
import { known } from "../support/collections.js";
import { activeAt, commandsAt, decide } from "./lists.js";

/**
 * An enum is its number. A field that is `embedded` holds the decoded message. An `Any` is
 * `{ 1: typeUrl, 2: value }`, whose value is decoded if its type is listed, and a `FieldMask` is
 * `{ 1: paths }`.
 */
export type Value = number | bigint | boolean | string | Uint8Array | Message;

/** A decoded message, by field number. */
export interface Message {
  [field: number]: Value | Value[] | Map<string, Value>;
}

export interface Verdict {
  /** The words that the message needs, sorted. */
  needs: string[];
  /** The uses for which it goes to nobody, with full names, sorted. */
  uncovered: string[];
}

/** A message whose fields are read as settings. `content` is what each sets the field to. */
interface Opened {
  message: MessageType;
  settings: (Setting & { content: Value })[];
}

/** `root` is a sent message's full name, or a gRPC path. */
export function evaluate(contract: Contract, root: string, message: Message): Verdict {
  const start = rootsOf(contract).find((each) => each.sent && rootName(each) === root);
  if (!start) return { needs: [], uncovered: [root] };
  const needs = new Set<string>();
  const uncovered = new Set<string>();

  /** `scope` has the messages at and around the use, nearest first. */
  const judge = (use: Use, scope: Opened[]): void => {
    const entries = entriesByUse(contract).get(useKey(use));
    if (!entries) return;
    const surroundings = {
      method: start.method,
      root: start.type,
      nearest: (type: string) => scope.find((each) => each.message.name === type),
    };
    const commands = entries.flatMap(({ entry }) =>
      entry.with ? commandsAt(entry.with, surroundings) : [],
    );
    const need = decide(activeAt(entries, surroundings), commands);
    for (const word of need.words) needs.add(word);
    if (need.uncovered) uncovered.add(spell(contract, use));
  };

  const walk = (type: string, fields: Message, around: Opened[]): void => {
    if (isLeaf(contract, type)) return;
    const opened = open(known(contract.messages, type), fields);
    const scope = [opened, ...around];
    for (const number of Object.keys(fields).map(Number))
      if (!opened.message.fields.has(number)) uncovered.add(`${type}.#${number}`);
    for (const setting of opened.settings) {
      for (const use of usesOf(type, setting, unindexedUses(contract, type, setting.field)))
        judge(use, scope);
      const field = known(opened.message.fields, setting.field);
      const child = childIn(field, setting);
      if (child) walk(...child, scope);
      for (const use of unknownIn(contract, type, field, setting))
        uncovered.add(spell(contract, use));
    }
  };

  const top = open(known(contract.messages, start.type), message);
  for (const use of rootUses(start)) judge(use, [top]);
  walk(start.type, message, []);
  return { needs: [...needs].sort(), uncovered: [...uncovered].sort() };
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
function childIn(
  field: Field,
  { content, held = "" }: Opened["settings"][number],
): [string, Message] | undefined {
  if (field.holds?.includes(held)) return [held, ((content as Message)[2] ?? {}) as Message];
  const child = childOf(field);
  return child === undefined ? undefined : [child, content as Message];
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
    return [{ kind: "held", ...at, message: held }];
  if (number === undefined) return [];
  const unknown = BigInt.asUintN(bitWidth(field), number) & ~knownBits(contract, field);
  return bitsIn(unknown).map((bit) => ({ kind: "bit", ...at, bit }));
}

export function open(message: MessageType, fields: Message): Opened {
  const settings = Object.keys(fields).flatMap((number) => {
    const field = message.fields.get(Number(number));
    if (!field) return [];
    const elements = elementsOf(field, fields[field.number]);
    return elements.flatMap(([key, content]) =>
      textsOf(field, content).map((text) => ({
        field: field.number,
        content,
        key,
        text,
        count: elements.length,
        value: field.kind === "enum" ? Number(content) : undefined,
        number: integerRange(field) && BigInt(content as number),
        held:
          field.type === ANY
            ? String((content as Message)[1] ?? "").replace(/^.*\//s, "")
            : undefined,
      })),
    );
  });
  return { message, settings };
}

/** A `FieldMask` is set once for each of its paths. */
function textsOf({ type }: Field, content: Value): (string | undefined)[] {
  if (type === "string") return [String(content)];
  const paths = type === FIELD_MASK ? (((content as Message)[1] ?? []) as string[]) : [];
  return paths.length > 0 ? paths : [undefined];
}

/** What the field holds, with each element's key. There is nothing where it is not set. */
export function elementsOf(
  field: Field,
  content: Message[number] | undefined,
): [string | undefined, Value][] {
  if (content === undefined) return [];
  if (content instanceof Map) return [...content].map(([key, each]) => [String(key), each]);
  if (Array.isArray(content)) return content.map((each) => [undefined, each]);
  return field.label === "implicit" && isZero(content) ? [] : [[undefined, content]];
}

/** As in protobuf, -0.0 is not zero. An empty object is an embedded message of no bytes. */
function isZero(value: Value): boolean {
  if (typeof value === "object") return Object.keys(value).length === 0;
  return Object.is(value, 0) || value === 0n || value === false || value === "";
}
