// A decision is a place where a message picks one of several: a `oneof`, a singular enum field, or
// the choice of a method. What it can pick are the commands, which `with` lists name.

import { derived, known } from "../../base/collections.js";
import type { Contract } from "../contract.js";
import type { Command, Decision } from "../entries.js";
import { rootsOf } from "../reach.js";
import { armsOf, fieldOf, isSingular, type Types } from "../types.js";
import { isFieldUse, methodUse, type Use } from "../uses.js";

/** Whether a `with` list can name this use of these types. */
export function isCommand(types: Contract, use: Use): use is Command {
  if (use.kind === "field") return fieldOf(types, use).oneof !== undefined;
  if (use.kind === "value") return isSingular(fieldOf(types, use));
  return use.kind === "root" ? types.sends.includes(use.type) : !isFieldUse(use);
}

export function decisionOf(types: Types, command: Command): Decision {
  if (!isFieldUse(command)) return { kind: "method" };
  if (command.kind === "value") return { kind: "enum", type: command.type, field: command.field };
  return { kind: "oneof", type: command.type, oneof: fieldOf(types, command).oneof ?? "" };
}

export function decisionKey(decision: Decision): string {
  if (decision.kind === "method") return decision.kind;
  return `${decision.type} ${decision.kind === "enum" ? decision.field : decision.oneof}`;
}

/** Each method that the platform calls, with the type of its request. */
export const calledMethods = derived((contract: Contract) =>
  rootsOf(contract).flatMap(({ sent, method, type }) => (sent && method ? [{ method, type }] : [])),
);

export function alternativesOf(contract: Contract, decision: Decision): Command[] {
  if (decision.kind === "method")
    return [
      ...calledMethods(contract).map(({ method }) => methodUse(method)),
      ...contract.sends.map((type): Command => ({ kind: "root", type })),
    ];
  const { type } = decision;
  if (decision.kind === "oneof") {
    const arms = armsOf(known(contract.messages, type), decision.oneof);
    return arms.map(({ number }) => ({ kind: "field", type, field: number }));
  }
  const { values } = known(contract.enums, fieldOf(contract, decision).type);
  return [...values.keys()].map((value) => ({ kind: "value", type, field: decision.field, value }));
}
