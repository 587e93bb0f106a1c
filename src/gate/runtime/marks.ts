import { decide, type Scan } from "./decide.js";
import { examineHolder } from "./examine.js";
import { type Frame, nearest } from "./frames.js";
import type { Unchecked } from "./lookup.js";
import type {
  ConditionNode,
  DecisionNode,
  GuardedNode,
  LimitNode,
  MessageNode,
  Question,
  UseNode,
} from "./nodes.js";
import type { Standing } from "./standing.js";
import { slotOf } from "./steps.js";

// A use's commands and conditions may come after it. The skim does not read
// ahead for them. It leaves marks on their message: a bit for each use that it
// puts off, and a few for the answer to each question. When that message ends,
// its marks determine the verdict. So `decide` is asked once, and marks that
// it allowed are allowed from then on.

/** A use has been put off, or a sign has been seen. */
export const PENDING = 1;
/** An answer may be missing from the marks, so they determine nothing. */
export const UNSURE = 2;
/** An element left marks on a message further out, for `scan.errand`. */
export const ERRAND = 4;
/** An element did something else than leave marks. */
export const ELSEWHERE = 8;
/** The message has too few elements of its counted field, so far. */
export const SHORT = 16;

export const FIRST_BIT = 5;
/** Answers leave room for some uses, and marks stay small integers. */
const ANSWER_BITS = 24;
export const ALL_BITS = 30;

/** What the marks on messages of one type mean, for one standing. */
export interface Ledger {
  /** Where each answer starts. */
  shifts: Map<Question, number>;
  /** The uses that have a bit, and the next bit that is free. */
  uses: UseNode[];
  next: number;
}

function questionsOf(use: UseNode): (Question | undefined)[] {
  const all = (use.guarded ?? [{ ...use, conditions: [] }]) as GuardedNode[];
  return all.flatMap(({ limits, conditions }) => [
    ...(limits as LimitNode[]).map(({ decision }) => decision),
    ...(conditions as ConditionNode[]).map(({ test }) => test),
  ]);
}

/** Gives a home to each use whose questions are all about one type. */
export function planMarks(uses: UseNode[]): void {
  const asked = new Set<Question>();
  for (const use of uses) {
    const questions = questionsOf(use);
    const home = questions[0]?.message;
    if (!home || questions.some((each) => each?.message !== home)) continue;
    use.home = home;
    home.homed.push(use);
    for (const question of questions as Question[]) asked.add(question);
  }
  asked.forEach((question) => {
    const fields = "kind" in question ? [question.field] : fieldsOf(question);
    for (const field of fields) {
      field.questions ??= [];
      field.questions.push(question);
    }
  });
}

function fieldsOf(decision: DecisionNode): MessageNode["fields"] {
  return (decision.message?.fields ?? []).filter(
    ({ number, arms }) =>
      number === decision.field || arms?.positions === decision.positions,
  );
}

/** A test has a bit for each answer. A decision has its position plus one. */
function widthOf(question: Question): number {
  return "kind" in question ? 2 : 32 - Math.clz32(question.names.length);
}

export function ledgerOf(standing: Standing, type: MessageNode): Ledger {
  const known = standing.ledgers.get(type);
  if (known) return known;
  const shifts = new Map<Question, number>();
  let next = FIRST_BIT;
  const live = type.homed.filter(({ id }) => !standing.idleUses[id]);
  for (const question of live.flatMap(questionsOf) as Question[]) {
    const width = widthOf(question);
    if (shifts.has(question) || next + width > ANSWER_BITS) continue;
    shifts.set(question, next);
    next += width;
  }
  const ledger = { shifts, uses: [], next };
  standing.ledgers.set(type, ledger);
  return ledger;
}

/** Bits go to the uses that are met first. */
function assignMarks(standing: Standing, use: UseNode): number {
  const ledger = use.home && ledgerOf(standing, use.home);
  const isAnswered = (question: Question | undefined): boolean =>
    question !== undefined && ledger?.shifts.has(question) === true;
  let marks = -1;
  if (ledger && ledger.next < ALL_BITS && questionsOf(use).every(isAnswered)) {
    ledger.uses.push(use);
    marks = PENDING | (1 << ledger.next++);
  }
  standing.useMarks[use.id] = marks;
  return marks;
}

/** Puts a use off until its home ends, or else decides it now. */
export function meet(scan: Scan, use: UseNode): void {
  const { standing, frame } = scan;
  let marks = standing.useMarks[use.id] as number;
  if (marks === 0) marks = assignMarks(standing, use);
  const home = marks > 0 && use.home ? nearest(frame, use.home) : undefined;
  if (home === undefined || home.row === 0) {
    decide(scan, use);
    frame.marks |= ELSEWHERE;
    return;
  }
  home.marks |= marks;
  if (home === frame) return;
  // One errand can be remembered, but not two.
  frame.marks |= (frame.marks & ERRAND) === 0 ? ERRAND : ELSEWHERE;
  scan.errand = use;
}

/** Does again what `meet` did. Returns the frame's own marks, or -1. */
export function runErrand(
  table: Unchecked<number>,
  place: number,
  frame: Frame,
): number {
  const type = table[place];
  let home = frame.outer;
  while (home.type !== type && home.depth >= 0) home = home.outer;
  if (home.row === 0) return -1;
  home.marks |= table[place + 1] as number;
  return table[place + 2] as number;
}

/** Decides the uses that were put off until this message ended. */
export function settle(scan: Scan, frame: Frame): void {
  const { standing } = scan;
  const { marks } = frame;
  frame.marks = 0;
  const { uses } = ledgerOf(standing, scan.types[frame.type] as MessageNode);
  for (const use of uses) {
    const own = standing.useMarks[use.id] as number;
    if ((marks & own) === own) decide(scan, use);
  }
  // A sign that matches no use in one entry does so in all that leave its marks.
  if (examineHolder(scan, frame)) return;
  if (scan.refused || (marks & UNSURE) !== 0) return;
  standing.table[slotOf(frame.row, marks)] = marks;
}
