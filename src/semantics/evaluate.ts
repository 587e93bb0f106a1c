// The reference for what a contract decides. It is written to be read, not to be fast: the check
// and the gate are both tested against it.
import { type Contract, entriesByUse } from "../model/contract.js";
import { rootName, rootsOf, rootUses } from "../model/reach.js";
import { spell } from "../model/spelling.js";
import { childOf, type Field, type MessageType } from "../model/types.js";
import { type Setting, type Use, useKey, usesOf } from "../model/uses.js";
import { isLeaf } from "../model/well-known.js";
import { known } from "../support/collections.js";
import { commandsAt, decide } from "./lists.js";

/** An enum is its number. A field that is `embedded` holds the decoded message. */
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
      nearest: (type: string) => scope.find((each) => each.message.name === type),
    };
    const commands = entries.flatMap(({ entry }) =>
      entry.with ? commandsAt(entry.with, surroundings) : [],
    );
    const need = decide(entries, commands);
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
      for (const use of usesOf(type, setting)) judge(use, scope);
      const field = known(opened.message.fields, setting.field);
      const child = childOf(field);
      if (child !== undefined) walk(child, setting.content as Message, scope);
      const { value } = setting;
      if (value !== undefined && !known(contract.enums, field.type).values.has(value))
        uncovered.add(spell(contract, { kind: "value", type, field: field.number, value }));
    }
  };

  const top = open(known(contract.messages, start.type), message);
  for (const use of rootUses(start)) judge(use, [top]);
  walk(start.type, message, []);
  return { needs: [...needs].sort(), uncovered: [...uncovered].sort() };
}

function open(message: MessageType, fields: Message): Opened {
  const settings = Object.keys(fields).flatMap((number) => {
    const field = message.fields.get(Number(number));
    if (!field) return [];
    return elementsOf(field, fields[field.number]).map(([key, content]) => ({
      field: field.number,
      content,
      key,
      value: field.kind === "enum" ? Number(content) : undefined,
      text: field.type === "string" ? String(content) : undefined,
    }));
  });
  return { message, settings };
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
