// One step of the search: chooses the fields of one message so that some clauses come true.
// In: a pair of types, the fields already set, and clauses. Out: for each way to succeed, the
// clauses that only the messages around this one can settle.

import { commandsIn } from "../model/entries.js";
import type { MessageType } from "../model/types.js";
import type { Setting } from "../model/uses.js";
import { holds, takesIn } from "../semantics/lists.js";
import { derived } from "../support/collections.js";
import type { Clause, Literal } from "./conditions.js";
import type { RootPair, TypePair } from "./pairs.js";

export interface Question {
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

/** How many ways there are to try. The clause with the fewest goes first. */
const breadthOf = derived((clause: Clause) =>
  clause.reduce((sum, { list }) => sum + commandsIn(list).length, 0),
);

/** Starting from the fields in `chosen`, sets only what a false clause asks for. */
export function* solve(
  question: Question,
  chosen: Setting[],
  clauses: Clause[],
  left: Clause[] = [],
): Generator<Clause[]> {
  question.tick();
  const isHere = (literal: Literal): boolean => isReadAt(question, literal);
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
    if (unmet && breadthOf(unmet) <= breadthOf(clause)) continue;
    const isMet = clause.some((literal) => isHere(literal) && isTrue(question, chosen, literal));
    if (!isMet) unmet = clause;
  }
  if (!unmet) {
    yield outer;
    return;
  }
  for (const literal of unmet.filter(isHere)) {
    for (const setting of repairs(question, chosen, literal)) {
      if (chosen.some((other) => exclude(question.pair, other.field, setting.field))) continue;
      yield* solve(
        question,
        [...chosen, setting],
        [...open, ...question.consequences(setting)],
        outer,
      );
    }
  }
  const elsewhere = unmet.filter((literal) => !isHere(literal));
  if (elsewhere.length > 0) {
    yield* solve(
      question,
      chosen,
      open.filter((clause) => clause !== unmet),
      [...outer, elsewhere],
    );
  }
}

/** A list is read in the nearest message of its type. At a root, every question is settled. */
function isReadAt({ pair, root }: Question, { side, list }: Literal): boolean {
  if (root || list.kind === "none") return true;
  return list.kind !== "methods" && list.type === pair[side].name;
}

function isTrue({ pair, root }: Question, settings: Setting[], literal: Literal): boolean {
  const message = pair[literal.side];
  const surroundings = {
    method: root?.[literal.side].method,
    nearest: (type: string) => (type === message.name ? { message, settings } : undefined),
  };
  return holds(literal.list, surroundings) === literal.holds;
}

/** The settings that would make a literal true. */
function repairs(question: Question, chosen: Setting[], { side, list, holds }: Literal): Setting[] {
  const { name: type, fields } = question.pair[side];
  if (!("type" in list) || list.type !== type) return [];
  if (list.kind === "values") {
    const { field } = list;
    if (chosen.some((each) => each.field === field)) return [];
    return question
      .settings(field)
      .filter(
        ({ value }) =>
          value !== undefined && takesIn(list, { kind: "value", type, field, value }) === holds,
      );
  }
  const isDecided = chosen.some(({ field }) => {
    const oneof = fields.get(field)?.oneof;
    return oneof !== undefined && oneof === oneofOf(question.pair[side], list.arms);
  });
  return holds && !isDecided ? list.arms.flatMap((arm) => question.settings(arm)) : [];
}

function oneofOf({ fields }: MessageType, arms: number[]): string | undefined {
  return fields.get(arms.find((arm) => fields.has(arm)) ?? 0)?.oneof;
}

/** Whether no message can set both fields. */
function exclude(pair: TypePair, a: number, b: number): boolean {
  return (
    a === b ||
    [pair.before, pair.after].some(({ fields }) => {
      const oneof = fields.get(a)?.oneof;
      return oneof !== undefined && oneof === fields.get(b)?.oneof;
    })
  );
}
