// Statements about which entries apply, in the form that the search solves.
// In: entries. Out: clauses, all of which a message must make true.

import { groupBy } from "../../base/collections.js";
import { type Command, commandsIn, listOf, type WithList } from "../../contract/entries.js";
import type { Use } from "../../contract/uses.js";
import type { Side } from "./pairs.js";
import type { SideEntry } from "./sites.js";

/**
 * One fact about a message, as one side's contract reads it: it picks a command of this `with`
 * list, or it has this use. With `holds: false`, the fact is the opposite.
 */
export type Literal = { side: Side; holds: boolean } & ({ list: WithList } | { use: Use });

/**
 * An "or": at least one item is true. An item `{ all }` is an "and" of further clauses, and so is
 * any `Clause[]`. So `[]` as a list of clauses is always true, and `[[]]` is never true.
 */
export type Clause = (Literal | { all: Clause[] })[];

/**
 * Joins lists that pick from the same decision: `with: [start]` and `with: [stop]` become one
 * literal, `[start, stop]`. A thousand such entries then cost the search no more than one.
 */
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

function split(entries: SideEntry[]): [plain: SideEntry[], conditional: SideEntry[]] {
  return [entries.filter(({ entry }) => !entry.when), entries.filter(({ entry }) => entry.when)];
}

/** The entry's conditions are all true. */
export function isActive({ side, entry: { when = [] } }: SideEntry): Clause[] {
  return when.map(({ use, not }) => [{ side, use, holds: !not }]);
}

function isInactive({ side, entry: { when = [] } }: SideEntry): Clause {
  return when.map(({ use, not }) => ({ side, use, holds: not === true }));
}

/** Every entry has a false condition. */
export function noneActive(entries: SideEntry[]): Clause[] {
  return entries.some(({ entry }) => !entry.when) ? [[]] : entries.map(isInactive);
}

/**
 * At least one entry holds: its conditions are true, and the message picks a command of its list,
 * if it has one.
 */
export function someHolds(entries: SideEntry[]): Clause[] {
  const [plain, conditional] = split(entries);
  if (hasNoLimit(plain)) return [];
  const others = conditional.map((each) => ({
    all: [...isActive(each), ...listHolds(each.side, each.entry.with)],
  }));
  return [[...literals(plain, true), ...others]];
}

export function noneHolds(entries: SideEntry[]): Clause[] {
  const [plain, conditional] = split(entries);
  if (hasNoLimit(plain)) return [[]];
  return [
    ...literals(plain, false).map((literal) => [literal]),
    ...conditional.map((each) => [
      ...isInactive(each),
      ...(each.entry.with ? literals([each], false) : []),
    ]),
  ];
}

/** The gate does not refuse the use outright: one of its entries holds, or none is active. */
export function covered(entries: SideEntry[]): Clause[] {
  if (entries.every(({ entry }) => !entry.with)) return [];
  const holding = someHolds(entries);
  return split(entries)[0].length > 0
    ? holding
    : holding.map((clause) => [...clause, { all: noneActive(entries) }]);
}

/** The use goes to nobody: some entry is active, but the message picks no command that one lists. */
export function uncovered(entries: SideEntry[]): Clause[] {
  const someActive =
    split(entries)[0].length > 0 ? [] : [entries.map((each) => ({ all: isActive(each) }))];
  return [...someActive, ...noneHolds(entries)];
}

/** With no list, this always holds. */
export function listHolds(side: Side, list: WithList | undefined): Clause[] {
  return list ? [[{ side, list, holds: true }]] : [];
}

/** With no command, this always holds. */
export function commandHolds(side: Side, command: Command | undefined): Clause[] {
  return listHolds(side, command && listOf([command]));
}
