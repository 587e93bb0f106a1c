// An example as a person would write it in the registry.

import { sortedBy, uniqueBy } from "../base/collections.js";
import { listed } from "../base/phrases.js";
import type { Contract, Word } from "./contract.js";
import {
  type Example,
  type ExampleStep,
  type ExampleValue,
  exampleToJson,
  inKeyOrder,
  stepsOf,
} from "./examples.js";
import { sentRootsNamed, sentType } from "./reach.js";

/** `send` and `expect` are ProtoJSON. `root` and `reply` are there only where there is a choice. */
export interface SpelledStep {
  root?: string;
  send: ExampleValue;
  reply?: string;
  expect?: ExampleValue;
  effects?: string[];
}

/** An example of several steps has no `send` of its own. */
export type SpelledExample =
  | (SpelledStep & { steps?: undefined })
  | ({ steps: SpelledStep[] } & { [Key in keyof SpelledStep]?: undefined });

export function spellExample(contract: Contract, example: Example): SpelledExample {
  if (!example.earlier) return spellStep(contract, example);
  return { steps: stepsOf<ExampleStep>(example).map((step) => spellStep(contract, step)) };
}

function spellStep(
  contract: Contract,
  { root, send, reply, expect, effects }: ExampleStep,
): SpelledStep {
  const type = sentType(contract, root);
  const replies = root.startsWith("/")
    ? []
    : contract.receives.filter((name) => contract.messages.has(name));
  return {
    ...(sentRootsNamed(contract, undefined).length > 1 && { root }),
    send: type ? exampleToJson(contract, type, send) : send,
    ...(expect && replies.length > 1 && { reply }),
    ...(expect && reply && { expect: exampleToJson(contract, reply, expect) }),
    ...(effects && { effects }),
  };
}

/** A word's examples without repeats, in an order that the registry's does not change. */
export function sortedExamples({ examples = [] }: Word): Example[] {
  const stepKey = ({ root, send, reply = "", expect = {}, effects = [] }: ExampleStep): string =>
    JSON.stringify(inKeyOrder([root, send, reply, expect, effects]));
  const key = (example: Example): string => stepsOf<ExampleStep>(example).map(stepKey).join();
  return sortedBy(uniqueBy(examples, key), key);
}

/** One line of YAML. */
function inline(value: ExampleValue): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value === "object" && value !== null) {
    const members = Object.entries(value).map(([key, item]) => `${inline(key)}: ${inline(item)}`);
    return members.length > 0 ? `{ ${members.join(", ")} }` : "{}";
  }
  const isPlain =
    typeof value === "string" && /^(?!(null|true|false)$)[a-z_/][\w./]*$/i.test(value);
  return isPlain ? value : JSON.stringify(value);
}

/** Within a sentence. `code` makes a message safe to show. */
export function describeExample(
  example: SpelledExample,
  code: (text: string) => string = String,
): string {
  const steps = example.steps ? example.steps : [example];
  return steps.map((step) => describeStep(step, code)).join(", then ");
}

function describeStep(
  { root, send, expect, effects = [] }: SpelledStep,
  code: (text: string) => string,
): string {
  const sent = code(`${root ? `${root} ` : ""}${inline(send)}`);
  const quoted = effects.map((effect) => code(JSON.stringify(effect)));
  const outcomes = [
    expect !== undefined && `is answered with ${code(inline(expect))}`,
    quoted.length > 0 &&
      `has the effect${quoted.length > 1 ? "s" : ""} ${listed(quoted, "and", quoted.length)}`,
  ].filter(Boolean);
  return outcomes.length > 0 ? `${sent} ${outcomes.join(" and ")}` : sent;
}
