// Which commands a use can travel with.

import type { Contract } from "../model/contract.js";
import {
  anchorOf,
  fieldsLeading,
  holdersOf,
  rootsOf,
  sentTypes,
  surrounding,
} from "../model/reach.js";
import { armsOf, type Field, fieldOf, type Types } from "../model/types.js";
import { alternatives, type Choice, isFieldUse, listsMethod, type Use } from "../model/uses.js";
import { derived, ensure, groupBy, known } from "../support/collections.js";

/** A use of a `bool` or enum field, or a string value. */
export function isFlag(contract: Contract, use: Use): boolean {
  if (use.kind === "value" || use.kind === "string") return true;
  if (use.kind !== "field") return false;
  const field = fieldOf(contract, use);
  return field.kind === "enum" || (field.type === "bool" && field.label !== "map");
}

/** Every alternative of the choice that this list draws from. */
export function wholeChoice(contract: Contract, choice: Choice): Choice {
  switch (choice.kind) {
    case "arms": {
      const { oneof = "" } = fieldOf(contract, { type: choice.type, field: choice.arms[0] ?? 0 });
      const arms = armsOf(known(contract.messages, choice.type), oneof);
      return { ...choice, arms: arms.map((arm) => arm.number) };
    }
    case "values": {
      const { values } = known(contract.enums, fieldOf(contract, choice).type);
      return { ...choice, values: [...values.keys()] };
    }
    case "methods":
      return { ...choice, methods: calledMethods(contract).map((root) => root.method) };
    case "none":
      return choice;
  }
}

const calledMethods = derived((contract: Contract) =>
  rootsOf(contract).flatMap(({ sent, method, type }) => (sent && method ? [{ method, type }] : [])),
);

/** The methods whose requests can have this use. */
function methodsOf(contract: Contract, use: Use): { method: string; type: string }[] {
  const all = calledMethods(contract);
  if (use.kind === "root" || all.length === 0) return [];
  if (isFieldUse(use)) {
    const around = surrounding(contract, anchorOf(contract, use.type));
    return all.filter(({ type }) => around.has(type));
  }
  const name = use.kind === "method" ? `${use.service}/${use.method}` : use.service;
  return all.filter(({ method }) => listsMethod([name], method));
}

/** The alternatives of `choice` that can hold in a message that has `use`. */
export function possibleWith(contract: Contract, use: Use, choice: Choice): Choice[] {
  if (choice.kind === "none") return [];
  if (choice.kind === "methods") {
    const methods = methodsOf(contract, use);
    return choice.methods
      .filter((name) => methods.some(({ method }) => listsMethod([name], method)))
      .map((name) => ({ kind: "methods", methods: [name] }));
  }
  if (!isFieldUse(use)) {
    const types = use.kind === "root" ? [use] : methodsOf(contract, use);
    return types.some(({ type }) => type === choice.type) ? alternatives(choice) : [];
  }
  const own = use.type === choice.type;
  const ways = own ? [fieldOf(contract, use)] : fieldsLeading(contract, choice.type, use.type);
  const fits = (number: number): boolean => {
    const { oneof } = fieldOf(contract, { type: choice.type, field: number });
    return ways.some((way) => way.number === number || !oneof || way.oneof !== oneof);
  };
  if (choice.kind === "arms") return alternatives({ ...choice, arms: choice.arms.filter(fits) });
  if (!fits(choice.field)) return [];
  const fixed = own && use.kind === "value" && use.field === choice.field;
  return alternatives({
    ...choice,
    values: choice.values.filter((v) => !fixed || v === use.value),
  });
}

const oneofsOf = derived((fields: Map<number, Field>) => {
  const arms = [...fields.values()].filter((field) => field.oneof !== undefined);
  return [...groupBy(arms, (field) => field.oneof).values()].filter((group) => group.length > 1);
});

const outerCommands = derived((_: Contract) => new Map<string, Choice>());

/** The nearest choice of which several alternatives can travel with this use of a sent message. */
export function severalCommands(contract: Contract, use: Use): Choice | undefined {
  if (!isFieldUse(use) || !sentTypes(contract).has(use.type)) return undefined;
  const type = anchorOf(contract, use.type);
  const choice =
    severalArms(contract, use.type, [fieldOf(contract, use)]) ??
    ensure(outerCommands(contract), type, () => severalAround(contract, { ...use, type }));
  return choice.kind === "none" ? undefined : choice;
}

function severalAround(contract: Contract, use: Use & { type: string }): Choice {
  const around = surrounding(contract, use.type);
  const holders = groupBy(
    [...around].flatMap((name) => holdersOf(contract, name)),
    (h) => h.type,
  );
  let partial: Choice | undefined;
  for (const [type, ways] of holders) {
    if (type === use.type || !sentTypes(contract).has(type)) continue;
    // The first test is quick, but also counts ways through a nearer message of the same type.
    if (
      !severalArms(
        contract,
        type,
        ways.map((way) => way.field),
      )
    )
      continue;
    const choice = severalArms(contract, type, fieldsLeading(contract, type, use.type));
    if (choice && !travelsOutside(contract, use, choice)) return choice;
    partial ??= choice;
  }
  const methods = methodsOf(contract, use).map(({ method }) => method);
  return methods.length > 1 ? { kind: "methods", methods } : (partial ?? { kind: "none" });
}

/** Whether the use can also be sent where this choice is not made at all. */
export function travelsOutside(contract: Contract, use: Use, choice: Choice): boolean {
  if (!isFieldUse(use) || choice.kind === "none") return false;
  const holder = choice.kind === "methods" ? undefined : choice.type;
  const around = surrounding(contract, anchorOf(contract, use.type, holder), holder);
  return rootsOf(contract).some(
    ({ sent, type, method }) => sent && around.has(type) && (holder ? type !== holder : !method),
  );
}

function severalArms(contract: Contract, type: string, ways: Field[]): Choice | undefined {
  for (const arms of oneofsOf(known(contract.messages, type).fields)) {
    const beside = ways.some((way) => way.oneof !== arms[0]?.oneof);
    const possible = beside ? arms : ways;
    if (possible.length > 1) return { kind: "arms", type, arms: possible.map((arm) => arm.number) };
  }
  return undefined;
}

/** Equal for lists that draw on one choice. */
export function choiceId(types: Types, choice: Choice): string {
  if (choice.kind === "values") return `${choice.type} ${choice.field}`;
  if (choice.kind !== "arms") return choice.kind;
  return `${choice.type} ${fieldOf(types, { type: choice.type, field: choice.arms[0] ?? 0 }).oneof}`;
}
