// Drafts a `send` for each use of a word, and for each command of its lists.

import { groupBy, known } from "../base/collections.js";
import { InputError } from "../base/problems.js";
import type { Contract, Word } from "../contract/contract.js";
import { type Command, type Condition, commandsIn } from "../contract/entries.js";
import { type SpelledExample, sortedExamples, spellExample } from "../contract/example-spelling.js";
import { type ExampleMessage, mapItems, packed } from "../contract/examples.js";
import { type Root, rootName, sentRootsNamed, surrounding } from "../contract/reach.js";
import { evaluateExample } from "../contract/semantics/examples.js";
import { has, type Surroundings } from "../contract/semantics/lists.js";
import { describe } from "../contract/spelling.js";
import { childrenOf, type Field, fieldOf } from "../contract/types.js";
import { isFieldUse, type Use, useKey, wholeOf } from "../contract/uses.js";
import { valueFor, type Wish } from "./draft-values.js";

export function draftExamples(contract: Contract, word: Word): SpelledExample[] {
  const examples = word.covers.flatMap(({ use, with: list, when }) =>
    (list ? commandsIn(list) : [undefined]).map((command) => {
      for (const root of sentRootsNamed(contract, undefined)) {
        const send = draft(contract, root, use, command, when);
        const example = send && { root: rootName(root), send };
        const verdict = example && evaluateExample(contract, example);
        if (example && verdict?.needs.includes(word.name) && verdict.uncovered.length === 0)
          return example;
      }
      throw new InputError(
        `--example: no message that the gate would send was found for ${describe(contract, { use, with: list, when })}. Leave the option out, and write the example by hand.`,
      );
    }),
  );
  if (examples.length === 0)
    throw new InputError(
      "--example drafts a message from what the word covers, and it covers none. Leave the option out, and write the example by hand.",
    );
  return sortedExamples({ ...word, examples }).map((example) => spellExample(contract, example));
}

/** The least message that goes from the root, by way of the command and the conditions, to the use. */
function draft(
  contract: Contract,
  root: Root,
  use: Use,
  command: Command | undefined,
  when: Condition[] = [],
): ExampleMessage | undefined {
  const method = [use, command].filter((each) => each !== undefined && "service" in each);
  const prefixOf = (each: (typeof method)[number]): string =>
    `${each.service}/${each.kind === "method" ? `${each.method}/` : ""}`;
  if (!method.every((each) => `${root.method}/`.startsWith(prefixOf(each)))) return undefined;
  if (use.kind === "root" && rootName(root) !== use.type) return undefined;

  const send: ExampleMessage = {};
  let [type, message] = [root.type, send];
  for (const wish of wishesOf(contract, use, [...(command ? [{ use: command }] : []), ...when])) {
    const path = pathTo(contract, type, wish.type, message);
    if (!path) return undefined;
    for (const step of path) message = enter(message, step);
    type = wish.type;
    if (wish.staysUnset) continue;
    const value = valueFor(contract, wish);
    if (value === undefined) return undefined;
    message[wish.field] = value;
  }
  return send;
}

/** What the use and its conditions ask of each field, outermost first. */
function wishesOf(
  contract: Contract,
  subject: Use,
  conditions: Condition[],
): (Wish & { staysUnset: boolean })[] {
  const parts = [...conditions, { use: subject }].flatMap(({ use, not }: Condition) =>
    isFieldUse(use) ? [{ use, not: not === true }] : [],
  );
  const empty: Surroundings = {
    nearest: (type) => ({ message: known(contract.messages, type), settings: [] }),
  };
  const wishes = [...groupBy(parts, ({ use }) => useKey(wholeOf(use))).values()].map((same) => {
    const { type, field } = (same[0] as (typeof parts)[number]).use;
    return {
      type,
      field,
      has: same.flatMap(({ use, not }) => (not ? [] : use)),
      lacks: same.flatMap(({ use, not }) => (not ? use : [])),
      staysUnset: same.every(({ use, not }) => use !== subject && has(use, empty) !== not),
    };
  });
  return wishes.sort(
    (a, b) => surrounding(contract, a.type).size - surrounding(contract, b.type).size,
  );
}

/** A field, and the message that it holds. */
interface Step {
  field: Field;
  child: string;
}

/** The shortest way, past no arm that would displace one which `start` already has. */
function pathTo(
  contract: Contract,
  from: string,
  to: string,
  start: ExampleMessage,
): Step[] | undefined {
  const taken = Object.keys(start).map((number) =>
    fieldOf(contract, { type: from, field: Number(number) }),
  );
  const isBarred = (field: Field): boolean =>
    field.oneof !== undefined && taken.some((arm) => arm !== field && arm.oneof === field.oneof);
  const paths = new Map<string, Step[]>([[from, []]]);
  for (const [type, path] of paths) {
    if (type === to) return path;
    for (const field of known(contract.messages, type).fields.values())
      for (const child of childrenOf(field))
        if (!paths.has(child) && !(type === from && isBarred(field)))
          paths.set(child, [...path, { field, child }]);
  }
  return undefined;
}

/** Puts an empty message in the field, and gives it. What a condition put there keeps its size and keys. */
function enter(message: ExampleMessage, { field, child }: Step): ExampleMessage {
  const inner: ExampleMessage = {};
  const item = field.holds ? packed(child, inner) : inner;
  const given = message[field.number];
  const key = field.key === "string" ? "key" : field.key === "bool" ? "true" : "1";
  const one = field.label === "map" ? { [key]: item } : field.label === "repeated" ? [item] : item;
  message[field.number] = given === undefined ? one : mapItems(field, given, () => item);
  return inner;
}
