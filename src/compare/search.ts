// Answers "is there a message that…?" exactly, for both contracts at once.
//
// If any message breaks a promise at some use, so does its spine: the fields that lead to that use,
// and the choices made beside them. Every `with` list is read at or around its use, so nothing else
// matters. The search builds spines from the use up to a root. Its state is a pair of types and the
// clauses still open, not a path, so shared and recursive types are visited once.

import { choiceKey } from "../model/uses.js";
import { derived } from "../support/collections.js";
import { InputError } from "../support/problems.js";
import { type Clause, covered, type Literal } from "./conditions.js";
import type { Pairing, RootPair, TypePair } from "./pairs.js";
import { type Setting, type Site, type Sites, settingsOf } from "./sites.js";
import { type Puzzle, solve } from "./solve.js";

/** What must be true of every use in the message. Results are remembered for each guard. */
export interface Guard {
  clauses(site: Site): Clause[];
  /** Whether it may set fields and values that only the next contract has. */
  admitsNew?: boolean;
  /** Whether it may be a message that is only received. */
  admitsReceived?: boolean;
}

/** What must be true at one place in the message. */
export interface Goal {
  pair: TypePair;
  /** The place is this root. */
  root?: RootPair;
  /** The message has one of these there. */
  settings?: Setting[];
  clauses: Clause[];
}

export type Search = (guard: Guard, goal: Goal) => boolean;

/** Any message of the next protocol. */
export const UNGUARDED: Guard = { clauses: () => [], admitsNew: true, admitsReceived: true };

/** The messages that the released contract lets through. */
export const PASSING: Guard = { clauses: (site) => covered(site.before) };

/** `with` lists can encode any puzzle, so the work for one question is bounded. */
const MAX_STEPS = 1_000_000;

/** A message inside others, which must make these clauses true. */
interface Nested {
  pair: TypePair;
  clauses: Clause[];
}

const literalKey = derived(
  ({ side, choice, holds }: Literal) => `${side} ${holds} ${choiceKey(choice)}`,
);
const clauseKey = derived((clause: Clause) => clause.map(literalKey).sort().join("|"));

export function createSearch(pairing: Pairing, sites: Sites): Search {
  const memoOf = derived((guard: Guard) => ({
    answers: new Map<string, boolean>(),
    clauses: derived((site: Site) => guard.clauses(site)),
  }));

  const run: Search = (guard, goal) => {
    const { answers, clauses: demands } = memoOf(guard);
    let steps = 0;
    const tick = (): void => {
      if (++steps <= MAX_STEPS) return;
      throw new InputError(
        `The "with" lists around ${goal.pair.after.name} depend on each other in too many ways to judge. Make this change in smaller steps.`,
      );
    };

    /** Yields true where this message can be the root, and else each way to nest it. */
    function* visit({ pair, root, settings, clauses }: Goal): Generator<Nested | true> {
      const puzzle: Puzzle = {
        pair,
        tick,
        settings: (field) => settingsOf(pairing, pair, field, guard.admitsNew ?? false),
        consequences: (setting) => sites.ofSetting(pair, setting).flatMap(demands),
      };
      for (const chosen of settings?.map((setting) => [setting]) ?? [[]]) {
        const all = [...clauses, ...chosen.flatMap(puzzle.consequences)];
        for (const each of root ? [root] : pair.roots) {
          if (!each.after.sent && !guard.admitsReceived) continue;
          const own = sites.ofRoot(each).flatMap(demands);
          if (!solve({ ...puzzle, root: each }, chosen, [...all, ...own]).next().done) yield true;
        }
        if (root || pair.parents.length === 0) continue;
        for (const left of solve(puzzle, chosen, all)) yield { pair, clauses: left };
      }
    }

    function* climb({ pair, clauses }: Nested): Generator<Nested | true> {
      for (const parent of pair.parents) {
        yield* visit({ pair: parent.pair, settings: [{ field: parent.field }], clauses });
      }
    }

    // A stack of our own, since a chain of types can be deeper than the call stack.
    const stack = [{ key: "", ways: visit(goal) }];
    const seen = new Set<string>();
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const { done, value } = top.ways.next();
      if (done) {
        stack.pop();
        continue;
      }
      const distinct = new Map(
        value === true ? [] : value.clauses.map((clause) => [clauseKey(clause), clause]),
      );
      const key = value === true ? "" : `${value.pair.id} ${[...distinct.keys()].sort().join("&")}`;
      if (value === true || answers.get(key)) {
        for (const { key } of stack) answers.set(key, true);
        return true;
      }
      if (seen.has(key) || answers.has(key)) continue;
      seen.add(key);
      stack.push({ key, ways: climb({ pair: value.pair, clauses: [...distinct.values()] }) });
    }
    for (const key of seen) answers.set(key, false);
    return false;
  };

  // A guard multiplies the states, so first ask whether the goal can be met at all.
  return (guard, goal) => run(UNGUARDED, goal) && (guard === UNGUARDED || run(guard, goal));
}
