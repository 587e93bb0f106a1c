import { placeOfNumber } from "./cuts.js";
import { matchString, type Scan } from "./decide.js";
import { findField, findPart, readInteger } from "./elements.js";
import { examine, findPayload, hasUnknownBits } from "./examine.js";
import type { Frame } from "./frames.js";
import { matchesGlob } from "./globs.js";
import { BY_TYPE, BY_VALUE_TYPE, learnType, payloadStart } from "./held.js";
import { look, type Unchecked } from "./lookup.js";
import { ELSEWHERE, ERRAND, meet } from "./marks.js";
import { matches, matchesOneInteger } from "./match.js";
import type { FieldNode, MessageNode, TriedNode } from "./nodes.js";
import { extendChain, findSieve, globsAfter } from "./recall.js";
import { PASSED_AT, sieveOf } from "./sieves.js";
import type { Standing } from "./standing.js";
import { append, EMPTY, isFull, KINDS_AT, kindOf, WATCH_AT } from "./steps.js";
import { applyDefault, readNumber, walk } from "./walk.js";
import type { Check, Watch } from "./watch.js";
import { FIXED32, isWholeRun, VARINT } from "./wire.js";

// What the skim does with an element whose marks it does not recall. It works
// them out apart from those that the message has so far, and remembers them if
// every value of the same kind would leave the same, and do nothing else.

function watchAt({ standing }: Scan, record: number): Watch {
  const watches: Unchecked<Watch> = standing.watches;
  return watches[standing.table[record + WATCH_AT] as number] as Watch;
}

/** The number must be well formed. */
export function noteNumber(
  scan: Scan,
  frame: Frame,
  record: number,
  at: number,
  end: number,
): void {
  const watch = watchAt(scan, record);
  const { field } = watch;
  const before = frame.marks;
  frame.marks = 0;
  readInteger(scan, field, at, end);
  const isElement = !field.implicit || (scan.low | scan.upper) !== 0;
  if (isElement) meetNumber(scan, watch, at, end);
  // It may be zero only once it is cut to 32 bits.
  else if (end - at > 1) readNumber(scan, field, at, end);
  const { marks } = frame;
  frame.marks |= before;
  if ((marks & ELSEWHERE) !== 0 || scan.refused) return;
  if (field.wire !== VARINT) return;
  const last = scan.bytes[end - 1] as number;
  const entry = record + KINDS_AT + kindOf(last, end - at);
  const place =
    end - at > 1 ? placeOfNumber(scan, watch, entry, at, end) : entry;
  if (place > 0) learn(scan, place, marks);
}

function learn({ standing, errand }: Scan, entry: number, marks: number): void {
  if ((marks & ERRAND) === 0) {
    standing.table[entry] = marks;
    return;
  }
  if (!errand?.home || standing.table[entry] !== -1 || isFull(standing)) return;
  const away = standing.useMarks[errand.id] as number;
  standing.table[entry] = -append(standing, [errand.home.id, away, marks]);
}

/** The number is in `scan.upper` and `scan.low`. */
function meetNumber(scan: Scan, watch: Watch, at: number, end: number): void {
  const { upper, low, frame } = scan;
  const { field } = watch;
  const { values, valueUses, bits } = field;
  if (bits !== undefined && hasUnknownBits(scan, field, bits)) {
    scan.refused = true;
  }
  frame.marks |= watch.marks;
  if (watch.use !== undefined) meet(scan, watch.use);
  const position = values && look(values.positions, low);
  if (position !== undefined) {
    const use = valueUses?.[position];
    if (use && !scan.standing.idleUses[use.id]) meet(scan, use);
    if (watch.shift >= 0) frame.marks |= (position + 1) << watch.shift;
  } else if (values !== undefined) scan.refused = true;
  for (let check = watch.checks; check !== undefined; check = check.next) {
    noteCheck(scan, check, matchesOneInteger(check.test, upper, low));
  }
  if (watch.isExamined) examineNow(scan, field, at, end);
}

function noteCheck(scan: Scan, check: Check, isMatch: boolean): void {
  scan.frame.marks |= isMatch ? check.ifMatch : check.ifNot;
  if (isMatch && check.use !== undefined) meet(scan, check.use);
}

/** Returns whether the run of numbers is well formed. */
export function notePacked(
  scan: Scan,
  frame: Frame,
  record: number,
  at: number,
  end: number,
): boolean {
  const { bytes } = scan;
  const { table } = scan.standing;
  const { wire } = watchAt(scan, record).field;
  const size = wire === VARINT ? 0 : wire === FIXED32 ? 4 : 8;
  if (!isWholeRun(bytes, at, end, size)) return false;
  let pos = at | 0;
  while (pos < end) {
    const first = pos;
    let marks = -1;
    if (size > 0) pos += size;
    else {
      let last = 128;
      while (last > 127) last = bytes[pos++] as number;
      marks = table[record + KINDS_AT + kindOf(last, pos - first)] as number;
    }
    if (marks >= 0) frame.marks |= marks;
    else noteNumber(scan, frame, record, first, pos);
  }
  return true;
}

export function noteText(
  scan: Scan,
  frame: Frame,
  record: number,
  at: number,
  end: number,
): void {
  const watch = watchAt(scan, record);
  const { bytes } = scan;
  const before = frame.marks;
  frame.marks = 0;
  if (at < end || !watch.field.implicit) meetText(scan, watch, at, end);
  const { marks } = frame;
  frame.marks |= before;
  if ((marks & ELSEWHERE) !== 0 || scan.refused) return;
  const kind = at === end ? EMPTY : (bytes[at] as number);
  const { standing } = scan;
  const entry = record + KINDS_AT + kind;
  if (standing.table[entry] === -1 && !isFull(standing)) {
    learnKind(standing, watch, entry, kind, marks);
  }
  const first = -(standing.table[entry] as number);
  if (first <= 1) return;
  const sieve =
    findSieve(standing.table, first, bytes, at, end) ||
    extendChain(standing, entry, watch.globs, bytes, at, end);
  if (sieve > 0) learn(scan, sieve + PASSED_AT, marks);
}

/** Strings of one kind leave the same marks, unless a glob may match some. */
function learnKind(
  standing: Standing,
  { globs }: Watch,
  entry: number,
  kind: number,
  marks: number,
): void {
  const possible = globsAfter(kind === EMPTY ? [] : globs, [kind]).filter(
    ([head = [], ...rest]) => head.length > 0 || rest.length > 0,
  );
  standing.table[entry] =
    possible.length === 0 && (marks & ERRAND) === 0
      ? marks
      : -append(standing, sieveOf(possible, 0, kind === EMPTY));
}

function meetText(scan: Scan, watch: Watch, at: number, end: number): void {
  const { use, trie } = watch;
  scan.frame.marks |= watch.marks;
  if (use !== undefined) meet(scan, use);
  if (trie !== undefined) matchString(scan, trie, at, end, meet);
  for (let check = watch.checks; check !== undefined; check = check.next) {
    const { glob, isUnlike } = check.test;
    const isLike = glob === undefined || matchesGlob(glob, scan.bytes, at, end);
    noteCheck(scan, check, isLike !== isUnlike);
  }
  if (watch.isExamined) examineNow(scan, watch.field, at, end);
}

/**
 * For a message that has just been entered, and so may be malformed. Returns
 * false if it holds a listed payload that is.
 */
export function noteMessage(scan: Scan, inner: Frame, record: number): boolean {
  const { outer: frame, start: at, end } = inner;
  const watch = watchAt(scan, record);
  const { use, defaults, types, field } = watch;
  const before = frame.marks;
  frame.marks = watch.marks;
  scan.frame = frame;
  if (use !== undefined) meet(scan, use);
  for (let index = 0; defaults && index < defaults.length; index++) {
    const part = defaults[index] as FieldNode;
    if (findField(scan, part.number, at, end) < 0) applyDefault(scan, part);
  }
  let payload: MessageNode | undefined;
  const isInMap = types !== undefined && field.isMap;
  const anyEnd = isInMap ? findPart(scan, 2, at, end) : end;
  const anyAt = isInMap ? scan.from : at;
  if (types) payload = meetType(scan, field, types, anyAt, anyEnd);
  else if (watch.isExamined) payload = examineNow(scan, field, at, end);
  const { marks } = frame;
  frame.marks |= before;
  const { standing, bytes, here } = scan;
  if ((marks & (ERRAND | ELSEWHERE)) === 0 && !defaults) {
    if (!types) standing.table[record + KINDS_AT] = marks;
    else if (payload && payloadStart(bytes, anyAt, anyEnd) >= 0) {
      standing.table[record + KINDS_AT] = isInMap ? BY_VALUE_TYPE : BY_TYPE;
      learnType(standing, record, bytes, anyAt, payload, marks);
    }
  }
  if (!payload) return true;
  const ofAny = isInMap ? inner.inner : inner;
  if (ofAny === undefined) return false;
  // The dash has not opened it yet, so it has the type of an earlier message.
  if (isInMap) ofAny.type = -1;
  return walk(scan, payload, here.at, here.end, ofAny, 0) >= 0;
}

/** As `examine`, but it puts the uses off where it can. */
function meetType(
  scan: Scan,
  field: FieldNode,
  types: Unchecked<TriedNode>,
  at: number,
  end: number,
): MessageNode | undefined {
  const { here } = scan;
  here.at = at;
  here.end = end;
  for (let index = 0, count = types.length; index < count; index++) {
    const { test, use } = types[index] as TriedNode;
    if (matches(scan, test, here)) meet(scan, use);
  }
  return field.holds && findPayload(scan, field, field.holds);
}

function examineNow(
  scan: Scan,
  field: FieldNode,
  at: number,
  end: number,
): MessageNode | undefined {
  scan.frame.marks |= ELSEWHERE;
  return examine(scan, field, at, end);
}
