// Chooses the fields of one message so that some clauses come true.

import { type Choice, listsMethod } from "../model/uses.js";
import { derived } from "../support/collections.js";
import type { Clause, Literal } from "./conditions.js";
import type { RootPair, TypePair } from "./pairs.js";
import type { Setting } from "./sites.js";

export interface Puzzle {
  pair: TypePair;
  /** Given where the message is taken as a root, with nothing around it. */
  root?: RootPair;
  /** The ways to set a field. */
  settings(field: number): Setting[];
  /** What must also be true once a field is set that way. */
  consequences(setting: Setting): Clause[];
  /** Called for each step, so that the caller can bound the work. */
  tick(): void;
}

const numbersIn = derived(
  (choice: Choice) =>
    new Set("arms" in choice ? choice.arms : "values" in choice ? choice.values : []),
);

/**
 * Starting from the fields in `chosen`, sets only what a false clause asks for. For each way to
 * succeed, yields the clauses that are left for the messages around this one.
 */
export function* solve(
  puzzle: Puzzle,
  chosen: Setting[],
  clauses: Clause[],
  left: Clause[] = [],
): Generator<Clause[]> {
  puzzle.tick();
  const isHere = (literal: Literal): boolean => isReadAt(puzzle, literal);
  const open: Clause[] = [];
  const outer = [...left];
  let unmet: Clause | undefined;
  for (const clause of clauses) {
    if (clause.length === 0) return;
    if (!clause.some(isHere)) {
      outer.push(clause);
      continue;
    }
    open.push(clause);
    if (unmet && unmet.length <= clause.length) continue;
    const isMet = clause.some(
      (literal) => isHere(literal) && holds(puzzle, chosen, literal) === literal.holds,
    );
    if (!isMet) unmet = clause;
  }
  if (!unmet) {
    yield outer;
    return;
  }
  for (const literal of unmet.filter(isHere)) {
    for (const setting of repairs(puzzle, literal)) {
      if (chosen.some((other) => exclude(puzzle.pair, other.field, setting.field))) continue;
      yield* solve(puzzle, [...chosen, setting], [...open, ...puzzle.consequences(setting)], outer);
    }
  }
  const elsewhere = unmet.filter((literal) => !isHere(literal));
  if (elsewhere.length > 0) {
    yield* solve(
      puzzle,
      chosen,
      open.filter((clause) => clause !== unmet),
      [...outer, elsewhere],
    );
  }
}

/** A choice is read in the nearest message of its type. At a root, every question is settled. */
function isReadAt({ pair, root }: Puzzle, { side, choice }: Literal): boolean {
  if (root || choice.kind === "none") return true;
  return choice.kind !== "methods" && choice.type === pair[side].name;
}

function holds({ pair, root }: Puzzle, chosen: Setting[], { side, choice }: Literal): boolean {
  if (choice.kind === "none") return false;
  if (choice.kind === "methods") return listsMethod(choice.methods, root?.[side].method ?? "");
  if (choice.type !== pair[side].name) return false;
  const listed = numbersIn(choice);
  if (choice.kind === "arms") return chosen.some(({ field }) => listed.has(field));
  const setting = chosen.find(({ field }) => field === choice.field);
  if (setting) return setting.value !== undefined && listed.has(setting.value);
  return listed.has(0) && pair[side].fields.get(choice.field)?.label === "implicit";
}

/** The settings that would make a literal true. */
function repairs(puzzle: Puzzle, { side, choice, holds }: Literal): Setting[] {
  if (!("type" in choice) || choice.type !== puzzle.pair[side].name) return [];
  if (choice.kind === "arms")
    return holds ? choice.arms.flatMap((arm) => puzzle.settings(arm)) : [];
  return puzzle
    .settings(choice.field)
    .filter(({ value }) => value !== undefined && numbersIn(choice).has(value) === holds);
}

function exclude(pair: TypePair, a: number, b: number): boolean {
  return (
    a === b ||
    [pair.before, pair.after].some(({ fields }) => {
      const oneof = fields.get(a)?.oneof;
      return oneof !== undefined && oneof === fields.get(b)?.oneof;
    })
  );
}
