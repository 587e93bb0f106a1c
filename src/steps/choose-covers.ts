// Works out a new word's `covers` from flags, from the protos, or by asking.
import { diff } from "../compare/diff.js";
import { resolveUse } from "../load/registry/spelling.js";
import type { Contract } from "../model/contract.js";
import { spellList, spellShort, spellToPaste } from "../model/spelling.js";
import { fieldOf, settingValues } from "../model/types.js";
import { NameError } from "../model/use-kinds/kind.js";
import { type Use, useKey } from "../model/uses.js";
import { isFlag, severalCommands } from "../semantics/travels-with.js";
import { uniqueBy } from "../support/collections.js";
import { listed } from "../support/phrases.js";
import { InputError } from "../support/problems.js";
import { type Ask, required } from "./ask.js";

export interface CoversOptions {
  /** Default: the additions that nothing names. `[]` alone is no use. */
  covers?: string[];
  /** For the flags among the uses or, if there are none, for all. `any` alone is no limit. */
  with?: string[];
  ask?: Ask;
}

type Item = string | { use: string; with: string[] | "any" };

export async function coversFor(
  contract: Contract,
  released: Contract | undefined,
  options: CoversOptions,
): Promise<Item[]> {
  const uses = uniqueBy(await usesFor(contract, released, options), useKey);
  if (uses.length === 0 && options.with)
    throw new InputError("--with limits a use, and this word covers none.");
  const flags = uses.filter((use) => isFlag(contract, use));
  const items: Item[] = [];
  for (const use of uses) {
    const given = flags.length === 0 || flags.includes(use) ? options.with : undefined;
    const list =
      given ?? (flags.includes(use) ? await askCommands(contract, use, options.ask) : undefined);
    if (!list) items.push(spellToPaste(contract, use));
    else if (list.join() === "any") items.push({ use: spellToPaste(contract, use), with: "any" });
    else
      items.push(
        ...listable(contract, use).map((each) => ({
          use: spellToPaste(contract, each),
          with: list,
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
    .map((spelling) => {
      try {
        return resolveUse({ types: contract, declared: contract }, spelling);
      } catch (error) {
        throw error instanceof NameError ? new InputError(`--covers: ${error.message}`) : error;
      }
    });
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
