// Answers "is there a message that…?" exactly, for both contracts at once.
// In: a goal, which must be true at one place in the message, and a filter, which must be true of
// every use in it. Out: whether there is such a message.
//
// If any message breaks a promise at some use, so does its spine: the fields that lead to that use,
// and the commands picked beside them. Every list and condition is read at or around its use, so nothing
// else matters. The search builds spines from the use up to a root. Its state is a pair of types and
// the clauses still open, not a path, so shared and recursive types are visited once.

import { derived, ensure } from "../../base/collections.js";
import { listKey, type WithList } from "../../contract/entries.js";
import { TooIntricate } from "../../contract/semantics/too-intricate.js";
import { type Setting, useKey } from "../../contract/uses.js";
import { type Clause, covered } from "./conditions.js";
import type { Pairing, RootPair, TypePair } from "./pairs.js";
import { settingsLeading, settingsOf } from "./settings.js";
import type { Site, Sites } from "./sites.js";
import { type Question, solve } from "./solve.js";

/** What must be true of every use in the message. Results are remembered for each filter. */
export interface MessageFilter {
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

export type Search = (filter: MessageFilter, goal: Goal) => boolean;

/** Any message of the next protocol. */
export const ANY_MESSAGE: MessageFilter = {
  clauses: () => [],
  admitsNew: true,
  admitsReceived: true,
};

/** The messages that the released contract lets through. */
export const LET_THROUGH: MessageFilter = { clauses: (site) => covered(site.before) };

/** `with` lists can encode any puzzle, so the work for one question is bounded. */
const MAX_STEPS = 1_000_000;

/** A message inside others, which must make these clauses true. */
interface Nested {
  pair: TypePair;
  clauses: Clause[];
}

export function createSearch(pairing: Pairing, sites: Sites): Search {
  // A list may be long, so a state's key has only its number.
  const listIds = new Map<string, number>();
  const listId = derived((list: WithList) => ensure(listIds, listKey(list), () => listIds.size));
  const partKey = (part: Clause[number]): string => {
    if ("all" in part) return `(${part.all.map(clauseKey).join("&")})`;
    return `${part.side} ${part.holds} ${"list" in part ? listId(part.list) : JSON.stringify(useKey(part.use))}`;
  };
  const clauseKey = derived((clause: Clause): string => clause.map(partKey).sort().join("|"));
  const memoOf = derived((filter: MessageFilter) => ({
    answers: new Map<string, boolean>(),
    clauses: derived((site: Site) => filter.clauses(site)),
  }));

  const run: Search = (filter, goal) => {
    const { answers, clauses: demands } = memoOf(filter);
    let steps = 0;
    const tick = (): void => {
      if (++steps <= MAX_STEPS) return;
      throw new TooIntricate(
        goal.pair.after.name,
        `The "with" lists and conditions around ${goal.pair.after.name} depend on each other in too many ways to judge. Make this change in smaller steps.`,
      );
    };

    /** Yields true where this message can be the root, and else each way to nest it. */
    function* visit({ pair, root, settings, clauses }: Goal): Generator<Nested | true> {
      const question: Question = {
        pair,
        tick,
        settings: (field) => settingsOf(pairing, pair, field, filter.admitsNew ?? false),
        consequences: (setting) => sites.ofSetting(pair, setting).flatMap(demands),
      };
      for (const chosen of settings?.map((setting) => [setting]) ?? [[]]) {
        const all = [...clauses, ...chosen.flatMap(question.consequences)];
        for (const each of root ? [root] : pair.roots) {
          if (!each.after.sent && !filter.admitsReceived) continue;
          const own = sites.ofRoot(each).flatMap(demands);
          if (!solve({ ...question, root: each }, chosen, [...all, ...own]).next().done) yield true;
        }
        if (root || pair.parents.length === 0) continue;
        for (const left of solve(question, chosen, all)) yield { pair, clauses: left };
      }
    }

    function* climb({ pair, clauses }: Nested): Generator<Nested | true> {
      for (const parent of pair.parents) {
        yield* visit({
          pair: parent.pair,
          settings: settingsLeading(pairing, parent, filter.admitsNew ?? false),
          clauses,
        });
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

  // A filter multiplies the states, so first ask whether the goal can be met at all.
  return (filter, goal) => run(ANY_MESSAGE, goal) && (filter === ANY_MESSAGE || run(filter, goal));
}
