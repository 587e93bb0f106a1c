// What a use needs with each command, for the tables that people read. A row of such a table is a
// `Situation`. The fields on the way to the use are left out of it.
import {
  type Contract,
  type EntryIndex,
  entriesByUse,
  type OwnedEntry,
} from "../model/contract.js";
import { type Command, commandsIn, type Decision, listOf } from "../model/entries.js";
import { spellCommand } from "../model/spelling.js";
import {
  isFieldUse,
  isPossible,
  leastSetting,
  methodUse,
  type Use,
  useKey,
  usesOf,
} from "../model/uses.js";
import { groupBy, uniqueBy } from "../support/collections.js";
import { alternativesOf, decisionKey, decisionOf, isCommand } from "./decisions.js";
import { decide, type Need, takesIn } from "./lists.js";
import { possibleWith } from "./travels-with.js";

export type { Need };

/** The commands that a message picks, each of another decision. */
export interface Situation {
  commands: Command[];
  /** Its last command has a list of its own, and the message picks nothing from that. */
  isRest?: true;
}

/** The use, and the others that any message which has it has too. */
function impliedBy(contract: Contract, use: Use): Use[] {
  if (use.kind === "method") return [use, methodUse(use.service)];
  if (!isFieldUse(use)) return [use];
  return isPossible(contract, use) ? usesOf(use.type, leastSetting(use)).reverse() : [];
}

/** The entries that bear on a use. */
export function entriesOn(
  contract: Contract,
  use: Use,
  index = entriesByUse(contract),
): OwnedEntry[] {
  return impliedBy(contract, use).flatMap((each) => index.get(useKey(each)) ?? []);
}

/** What a message needs for this use and for these commands, which are uses too. */
export function needOf(
  contract: Contract,
  use: Use,
  commands: Command[] = [],
  index = entriesByUse(contract),
): Need {
  const picked = [...commands, ...commandsImplied(contract, use)];
  const needs = [use, ...commands]
    .flatMap((part) => impliedBy(contract, part))
    .map((each) => decide(index.get(useKey(each)) ?? [], picked));
  return {
    words: [...new Set(needs.flatMap(({ words }) => words))].sort(),
    uncovered: needs.some(({ uncovered }) => uncovered),
  };
}

/** An arm, a value or a method is its own command. */
function commandsImplied(contract: Contract, use: Use): Command[] {
  return impliedBy(contract, use).filter((each) => isCommand(contract, each));
}

/** The decisions that these entries' lists draw on. */
export function decisionsOf(contract: Contract, entries: OwnedEntry[]): Decision[] {
  const firsts = entries.flatMap(({ entry }) => commandsIn(entry.with).slice(0, 1));
  return uniqueBy(
    firsts.map((command) => decisionOf(contract, command)),
    decisionKey,
  );
}

/** Lists can lead from one decision to the next without end, and nobody reads a deeper table. */
const MAX_COMMANDS = 4;

/** One for each alternative that can travel with the use, or several where its need turns on more. */
export function situationsOf(
  contract: Contract,
  use: Use,
  decision: Decision,
  indexes: EntryIndex[] = [entriesByUse(contract)],
): Situation[] {
  const keyOf = (command: Command): string => decisionKey(decisionOf(contract, command));
  const refine = (commands: Command[]): Situation[] => {
    const made = new Set([...commands, ...commandsImplied(contract, use)].map(keyOf));
    const listed = indexes
      .flatMap((index) => commands.slice(-1).flatMap((last) => entriesOn(contract, last, index)))
      .flatMap(({ entry }) => commandsIn(entry.with))
      .filter((command) => commands.length < MAX_COMMANDS && !made.has(keyOf(command)));
    const further = [...groupBy(listed, keyOf).values()].flatMap((group) => {
      const list = listOf(group);
      const all = group
        .slice(0, 1)
        .flatMap((each) => alternativesOf(contract, decisionOf(contract, each)));
      return possibleWith(
        contract,
        use,
        all.filter((each) => takesIn(list, each)),
      );
    });
    if (further.length === 0) return [{ commands }];
    return [...further.flatMap((next) => refine([...commands, next])), { commands, isRest: true }];
  };
  return possibleWith(contract, use, alternativesOf(contract, decision)).flatMap((command) =>
    refine([command]),
  );
}

export function spellSituation(
  contract: Contract,
  { commands, isRest }: Situation,
  use: Use,
): string {
  const spelled = commands.map((command) => spellCommand(contract, command, use)).join(" and ");
  return isRest ? `${spelled} otherwise` : spelled;
}

export function describeNeed(
  { words, uncovered }: Need,
  spellWord: (word: string) => string = String,
): string {
  return uncovered ? "refused" : words.map(spellWord).join(", ") || "no word";
}
