// Works out a new word's `covers` from options, from the protos, or by asking.

import { type Ask, required } from "../base/ask.js";
import { uniqueBy } from "../base/collections.js";
import { listed } from "../base/phrases.js";
import { InputError } from "../base/problems.js";
import { diff } from "../check/compare/diff.js";
import type { Contract } from "../contract/contract.js";
import { isCommand } from "../contract/semantics/decisions.js";
import { isFlag, severalCommands } from "../contract/semantics/travels-with.js";
import { spellConditions, spellList, spellShort, spellToPaste } from "../contract/spelling.js";
import { fieldOf, settingValues } from "../contract/types.js";
import { NameError } from "../contract/use-kinds/kind.js";
import { type Use, useKey } from "../contract/uses.js";
import { resolveCondition, resolveStrictly } from "../load/registry/conditions.js";

export interface CoversOptions {
  /** Default: the additions that nothing names. `[]` alone is no use. */
  covers?: string[];
  /** For the flags among the uses or, if there are none, for all. `any` alone is no limit. */
  with?: string[];
  /** Conditions, for each of the uses. */
  when?: string[];
  ask?: Ask;
}

type Item = string | { use: string; with?: string[] | "any"; when?: string[] };

export async function coversFor(
  contract: Contract,
  released: Contract | undefined,
  options: CoversOptions,
): Promise<Item[]> {
  const uses = uniqueBy(await usesFor(contract, released, options), useKey);
  if (uses.length === 0 && (options.with ?? options.when))
    throw new InputError(
      `--${options.with ? "with" : "when"} limits a use, and this word covers none.`,
    );
  const scope = { types: contract, declared: contract };
  const flags = uses.filter((use) => isFlag(contract, use));
  const items: Item[] = [];
  for (const use of uses) {
    const given = flags.length === 0 || flags.includes(use) ? options.with : undefined;
    const conditions = options.when?.map((each) =>
      fromOption("--when", () => resolveCondition(scope, use, each)),
    );
    const namesCommand = conditions?.some((each) => !each.not && isCommand(contract, each.use));
    const needsList = flags.includes(use) && !namesCommand;
    const list = given ?? (needsList ? await askCommands(contract, use, options.ask) : undefined);
    const [spelled, when] = [
      spellToPaste(contract, use),
      conditions && spellConditions(contract, conditions),
    ];
    if (!list) items.push(when ? { use: spelled, when } : spelled);
    else if (list.join() === "any") items.push({ use: spelled, with: "any", when });
    else
      items.push(
        ...listable(contract, use).map((each) => ({
          use: spellToPaste(contract, each),
          with: list,
          when,
        })),
      );
  }
  return items;
}

async function usesFor(
  contract: Contract,
  released: Contract | undefined,
  { covers, ask }: CoversOptions,
): Promise<Use[]> {
  const additions = covers
    ? []
    : diff(released, contract).flatMap((change) =>
        change.kind === "addition" ? [change.use] : [],
      );
  if (additions.length > 0) return additions;
  const spellings = covers ?? [
    await required(
      ask,
      "Which use needs the word, such as Type.field? ([] if the wire does not show it)",
      'The protos add nothing that is unnamed. Name a use with --covers, or pass --covers "[]" for behaviour that the wire does not show.',
    ),
  ];
  return spellings
    .filter((spelling) => spelling !== "[]")
    .map((spelling) =>
      fromOption("--covers", () =>
        resolveStrictly({ types: contract, declared: contract }, spelling),
      ),
    );
}

function fromOption<T>(option: string, resolve: () => T): T {
  try {
    return resolve();
  } catch (error) {
    throw error instanceof NameError ? new InputError(`${option}: ${error.message}`) : error;
  }
}

async function askCommands(
  contract: Contract,
  use: Use,
  ask: Ask | undefined,
): Promise<string[] | undefined> {
  const commands = severalCommands(contract, use);
  if (!commands) return undefined;
  const facts = `${spellShort(contract, use)} is a flag that can travel with ${listed(spellList(contract, commands, use), "and", 30)}.`;
  const spelled = spellList(contract, commands, use);
  const itemsOf = (answer: string): string[] =>
    answer
      .split(",")
      .map((item) => item.trim())
      .filter(Boolean);
  const answer = await required(
    ask,
    `${facts} With which does the agent handle it? (some of those, with commas, or any)`,
    `${facts} Name those that the agent handles with --with, or pass --with any.`,
    (each) =>
      each === "any" || (each !== "" && itemsOf(each).every((item) => spelled.includes(item))),
  );
  return itemsOf(answer);
}

/** A whole enum field takes no list, so each of its values does. */
function listable(contract: Contract, use: Use): Use[] {
  if (use.kind !== "field" || fieldOf(contract, use).kind !== "enum") return [use];
  return settingValues(contract, fieldOf(contract, use)).map((value) => ({
    ...use,
    kind: "value",
    value,
  }));
}
