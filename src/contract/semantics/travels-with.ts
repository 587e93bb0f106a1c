// Which commands can be in the same message as a use. A field inside the arm `start` cannot be sent
// with the arm `stop`, but a field beside their `oneof` can be sent with either.

import { derived, ensure, groupBy, known } from "../../base/collections.js";
import type { Contract } from "../contract.js";
import { type Command, commandsIn, type Decision, listOf, type WithList } from "../entries.js";
import { anchorOf, fieldsLeading, holdersOf, rootsOf, sentTypes, surrounding } from "../reach.js";
import { type Field, fieldOf } from "../types.js";
import { type FieldUse, isFieldUse, methodPath, methodUse, type Use } from "../uses.js";
import { calledMethods, decisionOf } from "./decisions.js";
import { takesIn } from "./lists.js";

/**
 * Whether the use may change what a command does, as `force` does beside `stop`. The Terms in
 * docs/rules.md say the same to users, so keep the two in step.
 */
export function isFlag(contract: Contract, use: Use): boolean {
  return isSwitch(contract, use) || isBesideOneof(contract, use);
}

/** A flag by its type alone: a `bool` or enum field, an enum or string value, or a bit. */
function isSwitch(contract: Contract, use: Use): boolean {
  if (use.kind === "value" || use.kind === "string" || use.kind === "bit") return true;
  if (use.kind === "bool") return true;
  if (use.kind === "text") return use.key === undefined;
  if (use.kind !== "field") return false;
  const field = fieldOf(contract, use);
  return field.kind === "enum" || (field.type === "bool" && field.label !== "map");
}

/**
 * Whether the use can be sent with several arms of some `oneof`. For a use that is itself an arm,
 * only the other `oneof`s of its own message count, and not those further out.
 */
function isBesideOneof(contract: Contract, use: Use): boolean {
  if (!isFieldUse(use) || !sentTypes(contract).has(use.type)) return false;
  const field = fieldOf(contract, use);
  if (severalArms(contract, use.type, [field])) return true;
  return field.oneof === undefined && choicesAround(contract, use).arms !== undefined;
}

/** The methods whose requests can have this use. */
function methodsOf(contract: Contract, use: Use): { method: string; type: string }[] {
  const all = calledMethods(contract);
  if (use.kind === "root" || all.length === 0) return [];
  if (isFieldUse(use)) {
    const around = surrounding(contract, anchorOf(contract, use.type));
    return all.filter(({ type }) => around.has(type));
  }
  const own = listOf([use]);
  return all.filter(({ method }) => takesIn(own, methodUse(method)));
}

/** The messages of `sends` that can have this use. */
function rootsWith(contract: Contract, use: Use): string[] {
  if (!isFieldUse(use)) return use.kind === "root" ? [use.type] : [];
  const around = surrounding(contract, anchorOf(contract, use.type));
  return contract.sends.filter((type) => around.has(type));
}

/** Those of `commands`, all of one decision, that a message which has `use` can pick. */
export function possibleWith(contract: Contract, use: Use, commands: Command[]): Command[] {
  const [first] = commands;
  if (!first) return [];
  if (!isFieldUse(first)) {
    const methods = methodsOf(contract, use).map(({ method }) => methodUse(method));
    const paths = new Set(methods.flatMap((each) => [each.service, methodPath(each)]));
    const roots = rootsWith(contract, use);
    return commands.filter((each) =>
      "service" in each ? paths.has(methodPath(each)) : roots.includes(each.type),
    );
  }
  if (!isFieldUse(use)) {
    const types = use.kind === "root" ? [use] : methodsOf(contract, use);
    return types.some(({ type }) => type === first.type) ? commands : [];
  }
  const own = use.type === first.type;
  const ways = own ? [fieldOf(contract, use)] : fieldsLeading(contract, first.type, use.type);
  return commands.filter((command) => {
    if (!isFieldUse(command)) return false;
    if (own && use.kind === "value" && command.kind === "value" && use.field === command.field)
      return use.value === command.value;
    const { oneof } = fieldOf(contract, command);
    return ways.some((way) => way.number === command.field || !oneof || way.oneof !== oneof);
  });
}

const oneofsOf = derived((fields: Map<number, Field>) => {
  const arms = [...fields.values()].filter((field) => field.oneof !== undefined);
  return [...groupBy(arms, (field) => field.oneof).values()].filter((group) => group.length > 1);
});

/**
 * What a message can be sent with. `arms` are those of the nearest `oneof` around it that leaves a
 * choice. `best` is the list to suggest for `with`: those arms, or the methods if the message can
 * also be sent outside that `oneof` and by several methods.
 */
interface Choices {
  arms?: WithList;
  best?: WithList;
}

const choicesByType = derived((_: Contract) => new Map<string, Choices>());

/**
 * The nearest decision that has several commands with which this use can be sent, as a list of
 * those commands.
 */
export function severalCommands(contract: Contract, use: Use): WithList | undefined {
  if (!isFieldUse(use) || !sentTypes(contract).has(use.type)) return undefined;
  return (
    severalArms(contract, use.type, [fieldOf(contract, use)]) ?? choicesAround(contract, use).best
  );
}

function choicesAround(contract: Contract, use: FieldUse): Choices {
  const type = anchorOf(contract, use.type);
  return ensure(choicesByType(contract), type, () => severalAround(contract, { ...use, type }));
}

function severalAround(contract: Contract, use: FieldUse): Choices {
  const around = surrounding(contract, use.type);
  const holders = groupBy(
    [...around].flatMap((name) => holdersOf(contract, name)),
    (h) => h.type,
  );
  let partial: WithList | undefined;
  for (const [type, ways] of holders) {
    if (type === use.type || !sentTypes(contract).has(type)) continue;
    // This test is quick, but may say yes wrongly: in a recursive type, it counts fields that reach
    // the use only through another message of this type. `fieldsLeading`, below, leaves those out.
    if (
      !severalArms(
        contract,
        type,
        ways.map((way) => way.field),
      )
    )
      continue;
    const choice = severalArms(contract, type, fieldsLeading(contract, type, use.type));
    const [arm] = commandsIn(choice);
    if (choice && arm && !travelsOutside(contract, use, decisionOf(contract, arm)))
      return { arms: choice, best: choice };
    partial ??= choice;
  }
  const methods = methodsOf(contract, use).map(({ method }) => method);
  const roots = rootsWith(contract, use);
  return {
    arms: partial,
    best:
      methods.length > 1
        ? { kind: "methods", methods, ...(roots.length > 0 && { roots }) }
        : partial,
  };
}

/** Whether the use can also be sent where this decision is not made at all. */
export function travelsOutside(contract: Contract, use: Use, decision: Decision): boolean {
  if (!isFieldUse(use) || decision.kind === "method") return false;
  const holder = decision.type;
  const around = surrounding(contract, anchorOf(contract, use.type, holder), holder);
  return rootsOf(contract).some(({ sent, type }) => sent && around.has(type) && type !== holder);
}

function severalArms(contract: Contract, type: string, ways: Field[]): WithList | undefined {
  for (const arms of oneofsOf(known(contract.messages, type).fields)) {
    const beside = ways.some((way) => way.oneof !== arms[0]?.oneof);
    const possible = beside ? arms : ways;
    if (possible.length > 1) return { kind: "arms", type, arms: possible.map((arm) => arm.number) };
  }
  return undefined;
}
