// Carries a `with` list from one contract to another, where its types may have other names.
// In: a list, and what each name has become. Out: the commands of it that the other contract has.
import { type Contract, missingUse } from "../../contract/contract.js";
import { type Command, commandsIn, type WithList } from "../../contract/entries.js";
import { isCommand } from "../../contract/semantics/decisions.js";
import type { Use } from "../../contract/uses.js";

export interface Renaming {
  /** After a split there are several, and none where the type is gone. */
  types(name: string): string[];
  service(name: string): string;
}

export function carryUse<T extends Use>(use: T, renaming: Renaming, to: Contract): T[] {
  const renamed: T[] =
    "type" in use
      ? renaming.types(use.type).map((type) => ({ ...use, type }))
      : [{ ...use, service: renaming.service(use.service) }];
  return renamed.filter((each) => !missingUse(to, { use: each }));
}

/** One group of commands for each type that the list's own has become. */
export function carryList(list: WithList, renaming: Renaming, to: Contract): Command[][] {
  const variants =
    "type" in list
      ? renaming.types(list.type).map((type) => ({ ...renaming, types: () => [type] }))
      : [renaming];
  return variants.map((variant) =>
    commandsIn(list)
      .flatMap((command) => carryUse(command, variant, to))
      .filter((command) => isCommand(to, command)),
  );
}
