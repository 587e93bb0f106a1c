// One step of the search: chooses the fields of one message so that some clauses come true.
// In: a pair of types, the fields already set, and clauses. Out: for each way to succeed, the
// clauses that only the messages around this one can settle.

import { derived } from "../../base/collections.js";
import { commandsIn } from "../../contract/entries.js";
import { has, holds, takesIn } from "../../contract/semantics/lists.js";
import { FIELD_MASK, hasStructKeys, isSingular, type MessageType } from "../../contract/types.js";
import { isFieldUse, matches, type Setting } from "../../contract/uses.js";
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

const isCompound = derived((clause: Clause) => clause.some((each) => "all" in each));

/** How many ways there are to try. The clause with the fewest goes first. */
const breadthOf = derived((clause: Clause) =>
  clause.reduce((sum, each) => sum + ("list" in each ? commandsIn(each.list).length : 1), 0),
);

/**
 * Backtracks: takes a clause that the fields in `chosen` leave false, and tries each setting that
 * would make it true. If the clause can also be met in an outer message, it tries leaving it to
 * that one. `left` has the clauses that are already left to outer messages.
 */
export function* solve(
  question: Question,
  chosen: Setting[],
  clauses: Clause[],
  left: Clause[] = [],
): Generator<Clause[]> {
  question.tick();
  const compound = clauses.find(isCompound);
  if (compound) {
    // "a or (b and c)" is tried as "a", and then as "b" and "c".
    const rest = clauses.filter((clause) => clause !== compound);
    const ways = compound.flatMap((each) => ("all" in each ? [each.all] : []));
    for (const way of [[compound.filter((each) => !("all" in each))], ...ways])
      yield* solve(question, chosen, [...rest, ...way], left);
    return;
  }
  const isHere = (literal: Literal): boolean => isReadAt(question, literal);
  const open: Literal[][] = [];
  const outer = [...left];
  let unmet: Literal[] | undefined;
  for (const clause of clauses as Literal[][]) {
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
      if (chosen.some((other) => exclude(question.pair, other, setting))) continue;
      if (isFull(question.pair, chosen, setting)) continue;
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

/**
 * Whether this message decides the literal. A literal about `Cmd.stop` is decided by the nearest
 * Cmd at or around the use. A root has nothing around it, so it decides all that are left.
 */
function isReadAt({ pair, root }: Question, literal: Literal): boolean {
  const subject = "list" in literal ? literal.list : literal.use;
  if (root || subject.kind === "none") return true;
  return "type" in subject && subject.kind !== "root" && subject.type === pair[literal.side].name;
}

function isTrue({ pair, root }: Question, settings: Setting[], literal: Literal): boolean {
  const message = pair[literal.side];
  const surroundings = {
    method: root?.[literal.side].method,
    root: root?.[literal.side].type,
    nearest: (type: string) => (type === message.name ? { message, settings } : undefined),
  };
  const found =
    "list" in literal ? holds(literal.list, surroundings) : has(literal.use, surroundings);
  return found === literal.holds;
}

/** The settings that would make a literal true. */
function repairs(question: Question, chosen: Setting[], literal: Literal): Setting[] {
  const { side, holds } = literal;
  const { name: type, fields } = question.pair[side];
  if ("use" in literal) {
    const { use } = literal;
    if (!isFieldUse(use) || use.type !== type) return [];
    // Once `tags` has "a", adding another element cannot make `not tags = "a"` true.
    if (!holds && chosen.some(({ field }) => field === use.field)) return [];
    return question.settings(use.field).filter((setting) => matches(use, setting) === holds);
  }
  const { list } = literal;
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
  return arms.map((arm) => fields.get(arm)).find((field) => field !== undefined)?.oneof;
}

/** Whether the field already has as many elements as the setting says that it has in all. */
function isFull(pair: TypePair, chosen: Setting[], setting: Setting): boolean {
  if (setting.count === undefined || hasParts(pair, setting)) return false;
  return chosen.filter(({ field }) => field === setting.field).length >= setting.count;
}

/** One `FieldMask` has a setting for each of its paths, and one `Struct` for each of its keys. */
function hasParts(pair: TypePair, { field }: Setting): boolean {
  const is = pair.after.fields.get(field);
  return is !== undefined && (is.type === FIELD_MASK || hasStructKeys(is));
}

/**
 * Whether no message can have both settings: two values of a singular field, two lengths of one
 * list, or two arms of a `oneof` in either contract. Two entries of a map with the same key do not
 * exclude each other, since the wire allows that.
 */
function exclude(pair: TypePair, a: Setting, b: Setting): boolean {
  if (a.field === b.field) {
    const field = pair.after.fields.get(a.field);
    return a.count !== b.count || (field !== undefined && isSingular(field) && !hasParts(pair, a));
  }
  return [pair.before, pair.after].some(({ fields }) => {
    const oneof = fields.get(a.field)?.oneof;
    return oneof !== undefined && oneof === fields.get(b.field)?.oneof;
  });
}
