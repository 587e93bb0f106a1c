// The reference for what a contract decides. It is written to be read, not to be fast: the check
// and the gate are both tested against it.
import { type Contract, namings } from "../model/contract.js";
import { type Root, rootName, rootsOf, rootUses } from "../model/reach.js";
import { spell } from "../model/spelling.js";
import { childOf, type Field, fieldOf } from "../model/types.js";
import {
  type Choice,
  isPatternUse,
  listsMethod,
  matches,
  type Use,
  useKey,
} from "../model/uses.js";
import { isLeaf } from "../model/well-known.js";
import { known } from "../support/collections.js";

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

/** The messages at and around a use, nearest first. */
type Scope = { type: string; message: Message }[];

/** `root` is a sent message's full name, or a gRPC path. */
export function evaluate(contract: Contract, root: string, message: Message): Verdict {
  const start = rootsOf(contract).find((each) => each.sent && rootName(each) === root);
  if (!start) return { needs: [], uncovered: [root] };
  const entries = namings(contract);
  const patterns = entries.map(({ entry }) => entry.use).filter(isPatternUse);
  const needs = new Set<string>();
  const uncovered = new Set<string>();

  const decide = (use: Use, scope: Scope): void => {
    const named = entries.filter(({ entry }) => useKey(entry.use) === useKey(use));
    const matching = named.filter(({ entry }) => holds(contract, entry.with, scope, start));
    for (const { word } of matching) if (word !== undefined) needs.add(word);
    if (named.length > 0 && matching.length === 0) uncovered.add(spell(contract, use));
  };

  const walk = (type: string, message: Message, around: Scope): void => {
    if (isLeaf(contract, type)) return;
    const scope = [{ type, message }, ...around];
    for (const number of Object.keys(message).map(Number)) {
      const field = known(contract.messages, type).fields.get(number);
      if (!field) {
        uncovered.add(`${type}.#${number}`);
        continue;
      }
      const content = message[number];
      const elements = elementsOf(field, content);
      if (elements.length > 0) decide({ kind: "field", type, field: number }, scope);

      for (const use of patterns.filter((use) => use.type === type && use.field === number)) {
        const texts = use.kind === "key" && content instanceof Map ? [...content.keys()] : elements;
        if (texts.some((text) => matches(use, String(text)))) decide(use, scope);
      }
      for (const element of elements) {
        const child = childOf(field);
        if (child !== undefined) walk(child, element as Message, scope);
        if (field.kind !== "enum") continue;
        const use: Use = { kind: "value", type, field: number, value: Number(element) };
        if (known(contract.enums, field.type).values.has(use.value)) decide(use, scope);
        else uncovered.add(spell(contract, use));
      }
    }
  };

  for (const use of rootUses(start)) decide(use, [{ type: start.type, message }]);
  walk(start.type, message, []);
  return { needs: [...needs].sort(), uncovered: [...uncovered].sort() };
}

/** What the field holds. There is nothing where it is not set. */
function elementsOf(field: Field, content: Message[number] | undefined): Value[] {
  if (content === undefined) return [];
  if (content instanceof Map) return [...content.values()];
  if (Array.isArray(content)) return content;
  return field.label === "implicit" && isZero(content) ? [] : [content];
}

/** As in protobuf, -0.0 is not zero. An empty object is an embedded message of no bytes. */
function isZero(value: Value): boolean {
  if (typeof value === "object") return Object.keys(value).length === 0;
  return Object.is(value, 0) || value === 0n || value === false || value === "";
}

function holds(contract: Contract, choice: Choice | undefined, scope: Scope, root: Root): boolean {
  if (choice === undefined) return true;
  if (choice.kind === "none") return false;
  if (choice.kind === "methods") return listsMethod(choice.methods, root.method ?? "");
  const nearest = scope.find(({ type }) => type === choice.type)?.message;
  if (!nearest) return false;
  if (choice.kind === "arms") return choice.arms.some((arm) => nearest[arm] !== undefined);
  // With implicit presence, nobody can tell an absent field from its zero.
  const absent = fieldOf(contract, choice).label === "implicit" ? 0 : undefined;
  return choice.values.some((value) => value === (nearest[choice.field] ?? absent));
}
