// What a use needs with each command, for the tables that people read. A row of such a table is a
// `Situation`. The fields on the way to the use are left out of it.

import { derived, groupBy, uniqueBy } from "../../base/collections.js";
import {
  allEntries,
  type Contract,
  type EntryIndex,
  entriesByUse,
  type OwnedEntry,
  unindexedUses,
} from "../contract.js";
import { type Command, commandsIn, conditionKey, type Decision, listOf } from "../entries.js";
import { spellCommand, spellConditions } from "../spelling.js";
import { fieldOf } from "../types.js";
import {
  isFieldUse,
  isPossible,
  leastSetting,
  matches,
  methodUse,
  type Use,
  useKey,
  usesOf,
  wholeOf,
} from "../uses.js";
import { alternativesOf, decisionKey, decisionOf, isCommand } from "./decisions.js";
import { type WordsNeeded as Decided, decide, takesIn } from "./lists.js";
import { samplesOf } from "./samples.js";
import { possibleWith } from "./travels-with.js";

export interface Need extends Decided {
  /**
   * What it needs instead where these conditions hold. Each item assumes that the conditions of the
   * others do not.
   */
  conditions?: (Decided & { when: string[] })[];
}

/** A row of a table: the commands that a message picks, at most one from each decision. */
export interface Situation {
  commands: Command[];
  /**
   * The last command has a `with` list of its own, and the message picks nothing from that list. If
   * `start` is covered with [vm], the rows are "start and vm" and this one, "start otherwise".
   */
  isRest?: true;
}

/**
 * The use, and those that always come with it: `n > 10` brings `n > 5` and `n`, and a method brings
 * its service.
 */
function impliedBy(contract: Contract, use: Use): Use[] {
  return impliedIn(contract)(use);
}

// A table asks about the same few uses for each of its cells.
const impliedIn = derived((contract: Contract) =>
  derived((use: Use) => findImplied(contract, use)),
);

function findImplied(contract: Contract, use: Use): Use[] {
  if (use.kind === "method") return [use, methodUse(use.service)];
  if (!isFieldUse(use)) return [use];
  if (!isPossible(contract, use)) return [];
  const others = unindexedUses(contract, use.type, use.field);
  const least = others.length === 0 && leastSetting(use);
  if (least) return usesOf(use.type, least, []).reverse();
  const named = entriesOfField(contract, use).flatMap(({ entry }) =>
    isFieldUse(entry.use) ? [entry.use] : [],
  );
  const all = uniqueBy([use, ...named], useKey);
  const samples = samplesOf(contract, use.type, fieldOf(contract, use), all, [use]).filter((each) =>
    matches(use, each),
  );
  return all.filter((other) => samples.every((each) => matches(other, each)));
}

const namedByWhole = derived((contract: Contract) =>
  groupBy(allEntries(contract), ({ entry }) => useKey(wholeOf(entry.use))),
);

/** The entries that name a field, or any of its values. */
export function entriesOfField(contract: Contract, use: Use): OwnedEntry[] {
  return namedByWhole(contract).get(useKey(wholeOf(use))) ?? [];
}

/** The entries on this use, and on the uses that always come with it. */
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
  const lists: Map<string | undefined, OwnedEntry[]>[] = [];
  for (const part of [use, ...commands]) {
    for (const each of impliedBy(contract, part)) {
      const entries = index.get(useKey(each));
      if (entries) lists.push(byConditions(entries));
    }
  }
  const needWith = (key?: string): Need => {
    const needs = lists.map((groups) => {
      const always = groups.get(undefined) ?? NO_ENTRIES;
      const also = key === undefined ? undefined : groups.get(key);
      return decide(also ? [...always, ...also] : always, picked);
    });
    if (needs.length === 1) return needs[0] as Need;
    return {
      words: [...new Set(needs.flatMap(({ words }) => words))].sort(),
      uncovered: needs.some(({ uncovered }) => uncovered),
    };
  };
  const need = needWith();
  if (lists.every((groups) => groups.size === (groups.has(undefined) ? 1 : 0))) return need;
  const conditions = uniqueBy(
    lists.flatMap((groups) => [...groups]),
    ([key]) => key,
  ).flatMap(([key, [first]]) => {
    const other = { ...needWith(key), when: spellConditions(contract, first?.entry.when ?? []) };
    return describeNeed(other) === describeNeed(need) ? [] : [other];
  });
  return conditions.length > 0 ? { ...need, conditions } : need;
}

const NO_ENTRIES: OwnedEntry[] = [];

const byConditions = derived((entries: OwnedEntry[]) =>
  groupBy(entries, ({ entry }) =>
    entry.when?.length ? entry.when.map(conditionKey).join() : undefined,
  ),
);

/** The commands that the use itself picks. A message that has the arm `stop` has picked stop. */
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

/**
 * A command may have a `with` list, whose commands have lists too, and so on. A row stops at this
 * many commands, to stay readable.
 */
const MAX_COMMANDS = 4;

/**
 * The rows for one decision: one for each command that can be sent with the use. A command that has
 * a `with` list of its own gets a row for each item of that list, and one for the rest.
 */
export function situationsOf(
  contract: Contract,
  use: Use,
  decision: Decision,
  indexes: EntryIndex[] = [entriesByUse(contract)],
): Situation[] {
  const keyOf = (command: Command): string => decisionKey(decisionOf(contract, command));
  const hasList = (command: Command): boolean =>
    indexes.some((index) => entriesOn(contract, command, index).some(({ entry }) => entry.with));
  const refine = (commands: Command[]): Situation[] => {
    if (!commands.some(hasList)) return [{ commands }];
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
  { words, uncovered, conditions = [] }: Need,
  spell: (name: string) => string = String,
): string {
  const own = uncovered ? "refused" : words.map(spell).join(", ") || "no word";
  const others = conditions.map(
    (each) => `${describeNeed(each, spell)} when ${each.when.map(spell).join(" and ")}`,
  );
  return others.length > 0 ? `${others.join("; ")}; otherwise ${own}` : own;
}
