// Answers "is there a message that…?" exactly, for both contracts at once.
// In: a goal, which must be true at one place in the message, and a filter, which must be true of
// every use in it. Out: whether there is such a message.
//
// A `with` list or a condition looks only at the message that has the use, and at those around it.
// So the search need not try whole messages. It starts at the use and works outwards to a root,
// setting only the fields that lead there and those that a list or a condition asks about. For "is
// Opts.force ever sent with Cmd.stop?":
//
//   in Opts   set `force`. The clause "with stop" is about Cmd, so it stays open.
//   in Cmd    set `opts`, which leads to Opts, and `stop`. Cmd is a root: the answer is yes.
//
// A state is a pair of types and the clauses still open. The path that led to it does not matter,
// so each state is visited once, even where types are shared or recursive.
//
// Each field that the search sets may be a site too, whose clauses then join the rest. A field with
// globs, bounds or conditions is tried with one sample for each way in which those can hold
// together (contract/semantics/samples.ts).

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
  /** Whether its root may be a message that the platform receives. Otherwise it must be sent. */
  admitsReceived?: boolean;
}

/** What must be true at one place in the message. */
export interface Goal {
  pair: TypePair;
  /** If given, the place is this root itself, and no message is around it. */
  root?: RootPair;
  /** If given, the message at that place has one of these settings. */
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

/**
 * Lists and conditions can make the search take exponential time, so it gives up after this many
 * steps.
 */
const MAX_STEPS = 1_000_000;

/**
 * A state of the search: a message of this pair, and the clauses left for the messages around it.
 */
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

    /**
     * Yields true if the goal is met with this message as the root. Then yields each state from
     * which it could be met further out.
     */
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

    /** Goes one message outwards, through each field that can hold this one. */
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
    const stack: { key?: string; ways: Generator<Nested | true> }[] = [{ ways: visit(goal) }];
    const seen = new Set<string>();
    /** Every state on the stack leads to the one that succeeded, so each succeeds too. */
    const succeed = (): true => {
      for (const { key } of stack) if (key !== undefined) answers.set(key, true);
      return true;
    };
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const { done, value } = top.ways.next();
      if (done) {
        stack.pop();
        continue;
      }
      if (value === true) return succeed();
      const distinct = new Map(value.clauses.map((clause) => [clauseKey(clause), clause]));
      const key = `${value.pair.id} ${[...distinct.keys()].sort().join("&")}`;
      if (answers.get(key)) return succeed();
      if (seen.has(key) || answers.has(key)) continue;
      seen.add(key);
      stack.push({ key, ways: climb({ pair: value.pair, clauses: [...distinct.values()] }) });
    }
    for (const key of seen) answers.set(key, false);
    return false;
  };

  // A filter's clauses make many more states, so first ask whether any message at all meets the
  // goal.
  return (filter, goal) => run(ANY_MESSAGE, goal) && (filter === ANY_MESSAGE || run(filter, goal));
}
