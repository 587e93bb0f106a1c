// What a use needs with each command, for the tables that people read.

import { type Contract, type Naming, namings, usesIn } from "../model/contract.js";
import { fieldOf } from "../model/types.js";
import {
  alternatives,
  type Choice,
  choiceKey,
  isFieldUse,
  isPatternUse,
  listsMethod,
  matches,
  methodUse,
  type Use,
  useKey,
} from "../model/uses.js";
import { derived, groupBy, uniqueBy } from "../support/collections.js";
import { choiceId, possibleWith, wholeChoice } from "./travels-with.js";

export interface Need {
  /** Sorted. */
  words: string[];
  /** It goes to nobody. */
  uncovered: boolean;
}

/** The entries that name each use, by `useKey`. */
export type Index = Map<string, Naming[]>;

export const indexOf = derived(
  (contract: Contract): Index => groupBy(namings(contract), ({ entry }) => useKey(entry.use)),
);

const patternsOf = derived((contract: Contract) =>
  groupBy(
    namings(contract)
      .map(({ entry }) => entry.use)
      .filter(isPatternUse),
    (use) => `${use.type} ${use.field} ${use.kind}`,
  ),
);

/** The use, and the others that any message which has it has too. */
function impliedBy(contract: Contract, use: Use): Use[] {
  if (use.kind === "method") return [use, methodUse(use.service)];
  if (!isFieldUse(use) || use.kind === "field") return [use];
  const whole: Use = { kind: "field", type: use.type, field: use.field };
  if (use.kind === "value")
    return use.value === 0 && fieldOf(contract, use).label === "implicit" ? [] : [use, whole];
  const shorter = patternsOf(contract)
    .get(`${use.type} ${use.field} ${use.kind}`)
    ?.filter((other) => (other.prefix || !use.prefix) && matches(other, use.text));
  return [use, whole, ...(shorter ?? [])];
}

const commandKeys = derived(
  (list: Choice) => new Set(alternatives(list).map((command) => choiceKey(command))),
);

const keyOf = derived((command: Choice) => choiceKey(command));

function lists(list: Choice | undefined, command: Choice | undefined): boolean {
  if (!list || !command) return !list;
  if (list.kind === "methods" && command.kind === "methods")
    return listsMethod(list.methods, command.methods[0] ?? "");
  return commandKeys(list).has(keyOf(command));
}

/** What a message needs for this use and this one command. The fields around them are left out. */
export function needOf(
  contract: Contract,
  use: Use,
  command?: Choice,
  index = indexOf(contract),
): Need {
  const words = new Set<string>();
  let uncovered = false;
  for (const each of [use, ...usesIn(command)].flatMap((part) => impliedBy(contract, part))) {
    const named = index.get(useKey(each)) ?? [];
    const matching = named.filter(({ entry }) => lists(entry.with, command));
    for (const { word } of matching) if (word !== undefined) words.add(word);
    // Whether the command itself is covered may turn on a choice that this table does not make.
    uncovered ||=
      named.length > 0 &&
      matching.length === 0 &&
      impliedBy(contract, use).some((own) => useKey(own) === useKey(each));
  }
  return { words: [...words].sort(), uncovered };
}

/** For each choice that these entries' lists draw on, the commands that can travel with the use. */
export function commandsOf(contract: Contract, use: Use, entries: Naming[]): Choice[][] {
  const limits = entries.flatMap(({ entry }) =>
    entry.with && entry.with.kind !== "none" ? [entry.with] : [],
  );
  return uniqueBy(limits, (list) => choiceId(contract, list)).map((list) =>
    possibleWith(contract, use, wholeChoice(contract, list)),
  );
}

/** The entries that bear on a use. */
export function entriesOn(contract: Contract, use: Use, index = indexOf(contract)): Naming[] {
  return impliedBy(contract, use).flatMap((each) => index.get(useKey(each)) ?? []);
}

export function describeNeed(
  { words, uncovered }: Need,
  spellWord: (word: string) => string = String,
): string {
  return uncovered ? "refused" : words.map(spellWord).join(", ") || "no word";
}
