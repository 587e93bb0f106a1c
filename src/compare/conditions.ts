// Statements about which `with` lists hold, in the form that the search solves.
import type { Choice } from "../model/uses.js";
import type { Side } from "./pairs.js";
import type { Held } from "./sites.js";

/** A `with` list holds, or does not, as one side's contract reads it. */
export interface Literal {
  side: Side;
  choice: Choice;
  holds: boolean;
}

/** At least one of these is true. An empty clause never is. */
export type Clause = Literal[];

type Limited = Pick<Held, "side"> & { entry: { with?: Choice } };

export function someHolds(entries: Limited[]): Clause[] {
  const clause: Clause = [];
  for (const { side, entry } of entries) {
    if (!entry.with) return [];
    clause.push({ side, choice: entry.with, holds: true });
  }
  return [clause];
}

export function noneHolds(entries: Limited[]): Clause[] {
  return entries.map(({ side, entry }) =>
    entry.with ? [{ side, choice: entry.with, holds: false }] : [],
  );
}

/** A use is covered unless entries name it only for other commands. */
export function covered(entries: Limited[]): Clause[] {
  return entries.length > 0 ? someHolds(entries) : [];
}

/** With no choice, this always holds. */
export function choiceHolds(side: Side, choice: Choice | undefined): Clause[] {
  return someHolds([{ side, entry: { with: choice } }]);
}
