// Drafts a `send` for each use of a word, and for each command of its lists.
import { bytesToExample, JsonFault } from "../load/proto-json/index.js";
import type { Contract, Word } from "../model/contract.js";
import { type Command, commandsIn } from "../model/entries.js";
import { type SpelledExample, sortedExamples, spellExample } from "../model/example-spelling.js";
import type { ExampleMessage, ExampleValue } from "../model/examples.js";
import { type Root, rootName, sentRootsNamed } from "../model/reach.js";
import { describe } from "../model/spelling.js";
import { childOf, type Field, fieldOf, settingValues } from "../model/types.js";
import {
  type FieldUse,
  isFieldUse,
  leastSetting,
  matches,
  type Setting,
  type Use,
} from "../model/uses.js";
import { isWellKnown } from "../model/well-known.js";
import { evaluateExample } from "../semantics/examples.js";
import { samplesOf } from "../semantics/samples.js";
import { known } from "../support/collections.js";
import { InputError } from "../support/problems.js";

export function draftExamples(contract: Contract, word: Word): SpelledExample[] {
  const examples = word.covers.flatMap(({ use, with: list }) =>
    (list ? commandsIn(list) : [undefined]).map((command) => {
      for (const root of sentRootsNamed(contract, undefined)) {
        const send = draft(contract, root, use, command);
        const example = send && { root: rootName(root), send };
        const verdict = example && evaluateExample(contract, example);
        if (example && verdict?.needs.includes(word.name) && verdict.uncovered.length === 0)
          return example;
      }
      throw new InputError(
        `--example: no message that the gate would send was found for ${describe(contract, { use, with: list })}. Leave the flag out, and write the example by hand.`,
      );
    }),
  );
  if (examples.length === 0)
    throw new InputError(
      "--example drafts a message from what the word covers, and it covers none. Leave the flag out, and write the example by hand.",
    );
  return sortedExamples({ ...word, examples }).map((example) => spellExample(contract, example));
}

/** The least message that goes from the root, by way of the command, to the use. */
function draft(
  contract: Contract,
  root: Root,
  use: Use,
  command: Command | undefined,
): ExampleMessage | undefined {
  const method = [use, command].filter((each) => each !== undefined && "service" in each);
  const prefixOf = (each: (typeof method)[number]): string =>
    `${each.service}/${each.kind === "method" ? `${each.method}/` : ""}`;
  if (!method.every((each) => `${root.method}/`.startsWith(prefixOf(each)))) return undefined;
  if (use.kind === "root" && rootName(root) !== use.type) return undefined;

  const send: ExampleMessage = {};
  let [type, message] = [root.type, send];
  for (const stop of [command, use].filter(
    (each): each is FieldUse => each !== undefined && isFieldUse(each),
  )) {
    const path = pathTo(contract, type, stop.type, message);
    if (!path) return undefined;
    for (const field of path) {
      const inner: ExampleMessage = {};
      message[field.number] = held(field, inner);
      message = inner;
    }
    type = stop.type;
    const field = fieldOf(contract, stop);
    const setting =
      leastSetting(stop) ??
      samplesOf(contract, type, field, [stop]).find((each) => matches(stop, each));
    if (!setting) return undefined;
    message[field.number] = held(field, standIn(contract, field, setting), setting.key);
  }
  return send;
}

/** The shortest way, past no arm that would displace one which `start` already has. */
function pathTo(
  contract: Contract,
  from: string,
  to: string,
  start: ExampleMessage,
): Field[] | undefined {
  const taken = Object.keys(start).map((number) =>
    fieldOf(contract, { type: from, field: Number(number) }),
  );
  const isBarred = (field: Field): boolean =>
    field.oneof !== undefined && taken.some((arm) => arm !== field && arm.oneof === field.oneof);
  const paths = new Map<string, Field[]>([[from, []]]);
  for (const [type, path] of paths) {
    if (type === to) return path;
    for (const field of known(contract.messages, type).fields.values()) {
      const child = childOf(field);
      if (child && !paths.has(child) && !(type === from && isBarred(field)))
        paths.set(child, [...path, field]);
    }
  }
  return undefined;
}

function held(field: Field, item: ExampleValue, key?: string): ExampleValue {
  if (field.label === "repeated") return [item];
  if (field.label !== "map") return item;
  return { [key ?? (field.key === "string" ? "key" : field.key === "bool" ? "true" : "1")]: item };
}

/** A value that puts the field on the wire. */
function standIn(contract: Contract, field: Field, setting: Setting): ExampleValue {
  const child = childOf(field);
  if (child !== undefined) return isWellKnown(child) ? emptyWellKnown(contract, child) : {};
  if (field.kind === "enum") return setting.value ?? settingValues(contract, field)[0] ?? 0;
  if (field.type === "string") return setting.text || "text";
  if (field.type === "bytes") return "AQ==";
  return field.type === "bool" ? true : field.type.endsWith("64") ? "1" : 1;
}

function emptyWellKnown(contract: Contract, type: string): ExampleValue {
  try {
    return bytesToExample(contract, type, new Uint8Array());
  } catch (error) {
    // A `Value` must be of some kind.
    if (error instanceof JsonFault) return null;
    throw error;
  }
}
