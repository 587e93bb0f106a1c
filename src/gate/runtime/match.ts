import type { Scan } from "./decide.js";
import {
  findField,
  findPart,
  type Occurrence,
  readInteger,
  readOccurrence,
} from "./elements.js";
import { type Frame, nearest, stamp } from "./frames.js";
import { type GlobNode, matchesGlob, namesType } from "./globs.js";
import type { TestNode } from "./nodes.js";

export const IS_SET = 0;
export const HAS_TEXT = 1;
export const HAS_PATH = 2;
export const HAS_TYPE = 3;
export const HAS_NUMBER = 4;
export const HAS_BIT = 5;
export const HAS_COUNT = 6;

/** The outcomes of a comparison. A bound accepts a sum of them. */
export const LESS = 1;
export const EQUAL = 2;
export const GREATER = 4;

const SIGN = 1 << 31;

/** Whether the nearest message of the test's type has it. */
export function isPresent(scan: Scan, test: TestNode): boolean {
  const frame = nearest(scan.frame, test.message);
  if (frame === undefined) return false;
  if (!stamp(frame, test.cell)) {
    frame.answers[test.cell] = search(scan, test, frame) ? 1 : 0;
  }
  return frame.answers[test.cell] === 1;
}

function search(scan: Scan, test: TestNode, { start, end }: Frame): boolean {
  const { field, kind } = test;
  const { ahead } = scan;
  let count = 0;
  let pos = findField(scan, field.number, start, end);
  while (pos >= 0) {
    const more = readOccurrence(scan, field, pos, ahead);
    count += more;
    if (more > 0 && kind !== HAS_COUNT && matches(scan, test, ahead)) {
      return true;
    }
    pos = findField(scan, field.number, pos, end);
  }
  if (kind === HAS_COUNT) return isWithin(test, 0, count, 0);
  if (count > 0 || kind === IS_SET || !field.implicit) return false;
  ahead.at = 0;
  ahead.end = 0;
  return matches(scan, test, ahead);
}

/** Whether an element of this occurrence passes a test that is not a count. */
export function matches(scan: Scan, test: TestNode, part: Occurrence): boolean {
  const { kind, key, glob } = test;
  const { at, end } = part;
  if (kind === HAS_NUMBER || kind === HAS_BIT) {
    return hasNumber(scan, test, at, end);
  }
  if (key && !matchesGlob(key, scan.bytes, part.keyAt, part.keyEnd)) {
    return false;
  }
  if (!glob) return true;
  if (kind === HAS_PATH) return hasPath(scan, test, glob, part);
  if (kind === HAS_TEXT) {
    return matchesGlob(glob, scan.bytes, at, end) !== test.isUnlike;
  }
  const stop = findPart(scan, 1, at, end);
  return namesType(glob, scan.bytes, scan.from, stop);
}

function hasPath(
  scan: Scan,
  { isUnlike }: TestNode,
  glob: GlobNode,
  { at, end }: Occurrence,
): boolean {
  let pos = findField(scan, 1, at, end);
  while (pos >= 0) {
    if (matchesGlob(glob, scan.bytes, scan.from, pos) !== isUnlike) return true;
    pos = findField(scan, 1, pos, end);
  }
  return false;
}

function hasNumber(
  scan: Scan,
  test: TestNode,
  at: number,
  end: number,
): boolean {
  let pos = at;
  do {
    pos = readInteger(scan, test.field, pos, end);
    if (matchesOneInteger(test, scan.upper, scan.low)) return true;
  } while (pos >= 0 && pos < end);
  return false;
}

/** Whether a number has a test's bit, or is within its bound. */
export function matchesOneInteger(
  test: TestNode,
  upper: number,
  low: number,
): boolean {
  return test.kind === HAS_BIT
    ? ((upper & test.upper) | (low & test.low)) !== 0
    : isWithin(test, upper, low, test.field.integer.isSigned ? 0 : SIGN);
}

/** Halves are signed, so flipping their sign compares them as unsigned. */
function isWithin(
  test: TestNode,
  upper: number,
  low: number,
  flip: number,
): boolean {
  let order = EQUAL;
  if (upper !== test.upper) {
    order = (upper ^ flip) < (test.upper ^ flip) ? LESS : GREATER;
  } else if (low !== test.low) {
    order = (low ^ SIGN) < (test.low ^ SIGN) ? LESS : GREATER;
  }
  return (test.accepts & order) !== 0;
}
