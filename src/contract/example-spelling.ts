// An example as a person would write it in the registry.

import { sortedBy, uniqueBy } from "../base/collections.js";
import type { Contract, Word } from "./contract.js";
import { type Example, type ExampleValue, exampleToJson, inKeyOrder } from "./examples.js";
import { sentRootsNamed, sentType } from "./reach.js";

/** `send` and `expect` are ProtoJSON. `root` and `reply` are there only where there is a choice. */
export interface SpelledExample {
  root?: string;
  send: ExampleValue;
  reply?: string;
  expect?: ExampleValue;
}

export function spellExample(
  contract: Contract,
  { root, send, reply, expect }: Example,
): SpelledExample {
  const type = sentType(contract, root);
  const replies = root.startsWith("/")
    ? []
    : contract.receives.filter((name) => contract.messages.has(name));
  return {
    ...(sentRootsNamed(contract, undefined).length > 1 && { root }),
    send: type ? exampleToJson(contract, type, send) : send,
    ...(expect && replies.length > 1 && { reply }),
    ...(expect && reply && { expect: exampleToJson(contract, reply, expect) }),
  };
}

/** A word's examples without repeats, in an order that the registry's does not change. */
export function sortedExamples({ examples = [] }: Word): Example[] {
  const key = ({ root, send, reply = "", expect = {} }: Example): string =>
    JSON.stringify(inKeyOrder([root, send, reply, expect]));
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
  { root, send, expect }: SpelledExample,
  code: (text: string) => string = String,
): string {
  const sent = code(`${root ? `${root} ` : ""}${inline(send)}`);
  return expect === undefined ? sent : `${sent} is answered with ${code(inline(expect))}`;
}
