// Statements about which `with` lists hold, in the form that the search solves.
// In: entries. Out: clauses, all of which a message must make true.
import { type Command, commandsIn, listOf, type WithList } from "../model/entries.js";
import { groupBy } from "../support/collections.js";
import type { Side } from "./pairs.js";
import type { SideEntry } from "./sites.js";

/** A `with` list holds, or does not, as one side's contract reads it. */
export interface Literal {
  side: Side;
  list: WithList;
  holds: boolean;
}

/** At least one of these is true. An empty clause never is. */
export type Clause = Literal[];

/** Lists of one decision are joined, so that a thousand of them cost the search no more than one. */
function literals(entries: SideEntry[], holds: boolean): Literal[] {
  const groups = groupBy(entries, ({ side, decision }) => `${side} ${decision}`);
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map(({ side, entry }) => ({
      side,
      holds,
      list:
        group.length === 1 && entry.with
          ? entry.with
          : listOf(group.flatMap((each) => commandsIn(each.entry.with))),
    })),
  );
}

function hasNoLimit(entries: SideEntry[]): boolean {
  return entries.some(({ entry }) => !entry.with);
}

export function someHolds(entries: SideEntry[]): Clause[] {
  return hasNoLimit(entries) ? [] : [literals(entries, true)];
}

export function noneHolds(entries: SideEntry[]): Clause[] {
  return hasNoLimit(entries) ? [[]] : literals(entries, false).map((literal) => [literal]);
}

/** A use is covered unless entries name it only for other commands. */
export function covered(entries: SideEntry[]): Clause[] {
  return entries.length > 0 ? someHolds(entries) : [];
}

/** With no list, this always holds. */
export function listHolds(side: Side, list: WithList | undefined): Clause[] {
  return list ? [[{ side, list, holds: true }]] : [];
}

/** With no command, this always holds. */
export function commandHolds(side: Side, command: Command | undefined): Clause[] {
  return listHolds(side, command && listOf([command]));
}
