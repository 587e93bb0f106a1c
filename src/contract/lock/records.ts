// A lock's records, once their shape is known to be right, to a contract.

import { byName, indexBy } from "../../base/collections.js";
import { type Contract, derivedConstant, type Word } from "../contract.js";
import type { EnumType, MessageType } from "../types.js";
import type { Lock, Sections } from "./schema.js";

export function toContract(lock: Sections & Pick<Lock, "reverse">): Contract {
  return {
    sends: lock.sends,
    calls: lock.calls,
    ...(lock.serves && { serves: lock.serves }),
    receives: lock.receives,
    ...(lock.oldest && { oldest: lock.oldest }),
    words: byName(lock.words.map(toWord)),
    harmless: lock.harmless,
    ...(lock.json && { json: true }),
    ...(lock.gone && { gone: new Map(lock.gone.map(({ release, why }) => [release, why])) }),
    agents: byName(
      lock.agents.map(({ conditional, ...agent }) => ({
        ...agent,
        ...(conditional && {
          conditional: new Map(conditional.map(({ word, condition }) => [word, condition])),
        }),
        declines: new Map(agent.declines.map(({ word, why }) => [word, why])),
      })),
    ),
    services: byName(
      lock.services.map(({ name, methods }) => ({ name, methods: byName(methods) })),
    ),
    messages: byName(lock.messages.map(toMessage)),
    enums: byName(lock.enums.map(toEnum)),
    ...(lock.reverse && { reverse: toContract(lock.reverse) }),
  };
}

function toWord(word: Lock["words"][number]): Word {
  const name = derivedConstant(word.name);
  const { constant = { typescript: name, rust: name }, reworded = [] } = word;
  return Object.assign(word, { constant, reworded });
}

function toMessage(record: Lock["messages"][number]): MessageType {
  const { name, fields, reserved = [], external } = record;
  return {
    name,
    fields: indexBy(fields, ({ number }) => number),
    reserved,
    ...(external && { external }),
  };
}

function toEnum({ name, values, reserved = [] }: Lock["enums"][number]): EnumType {
  return { name, values: new Map(values.map(({ number, names }) => [number, names])), reserved };
}
