import { findCut } from "./cuts.js";
import type { Scan } from "./decide.js";
import type { Frame } from "./frames.js";
import {
  type BY_TYPE,
  type HELD_MARKS_AT,
  type HELD_ROW_AT,
  payloadStart,
  recallType,
} from "./held.js";
import { type PENDING, runErrand, type SHORT } from "./marks.js";
import { findSieve } from "./recall.js";
import type { PASSED_AT } from "./sieves.js";
import {
  type BYTES,
  type CELL_SHIFT,
  type COUNTED,
  type EMPTY,
  type FOUR,
  type IMPLICIT,
  type KINDS_AT,
  kindOf,
  type LEAST_AT,
  type LIMIT_AT,
  type NUMBER,
  type PACKED,
  type PLACE_SHIFT,
  type ROW_AT,
  type SIZE_AT,
  slotOf,
  type TYPE_AT,
  type WATCHED,
} from "./steps.js";
import { isWholeRun } from "./wire.js";

/** Why a dash stops, if not for a watched value. */
export const NO_STEP = 0;
export const FINISHED = -1;
export const UNSETTLED = -2;
export const MALFORMED = -3;
export const OVER_LIMIT = -4;
export const TOO_FEW = -5;

/** A dash reads lengths of up to 28 bits. */
export const LONGEST = 1 << 28;

/**
 * Goes on from `scan.pos` in `scan.frame` for as long as the table knows what to
 * do, and says why it stopped. After a value whose marks are unknown, that is
 * its step. The value starts at `scan.from`, and a message has been entered.
 *
 * This is the hot loop. It calls nothing that the engine does not inline, and
 * each `| 0` lets the engine keep a plain integer.
 */
export function dash(scan: Scan, floor: Frame): number {
  const { bytes } = scan;
  const { table } = scan.standing;
  let { frame } = scan;
  let pos = scan.pos | 0;
  let row = frame.row | 0;
  let end = frame.end | 0;
  let stamps = frame.stamps | 0;
  let marks = frame.marks | 0;
  let step = 0;
  for (;;) {
    // A bundler makes variables of a module's constants, which is slower. So are
    // constants from before the loop, if the engine compiles it while it runs.
    const number: typeof NUMBER = 1;
    const text: typeof BYTES = 2;
    const packed: typeof PACKED = 4;
    const four: typeof FOUR = 5;
    const watched: typeof WATCHED = 8;
    const implicit: typeof IMPLICIT = 16;
    const cellShift: typeof CELL_SHIFT = 5;
    const counted: typeof COUNTED = 992;
    const placeShift: typeof PLACE_SHIFT = 10;
    const typeAt: typeof TYPE_AT = 0;
    const sizeAt: typeof SIZE_AT = 1;
    const limitAt: typeof LIMIT_AT = 2;
    const leastAt: typeof LEAST_AT = 3;
    const rowAt: typeof ROW_AT = 1;
    const kindsAt: typeof KINDS_AT = 2;
    const empty: typeof EMPTY = 256;
    const passedAt: typeof PASSED_AT = 1;
    const byType: typeof BY_TYPE = -2;
    const heldMarksAt: typeof HELD_MARKS_AT = 1;
    const heldRowAt: typeof HELD_ROW_AT = 2;
    const pending: typeof PENDING = 1;
    const short: typeof SHORT = 16;
    const finished: typeof FINISHED = -1;

    if (((pos + 1) | 0) >= end) {
      // No field is one byte long, and the last must not run over.
      if (pos !== end) return MALFORMED;
      if ((marks & (pending | short)) !== 0) {
        if ((marks & short) !== 0 || table[slotOf(row, marks)] !== marks) {
          step = (marks & short) !== 0 ? TOO_FEW : UNSETTLED;
          break;
        }
      }
      if (frame === floor) return finished;
      frame = frame.outer;
      row = frame.row | 0;
      end = frame.end | 0;
      stamps = frame.stamps | 0;
      marks = frame.marks | 0;
      continue;
    }

    const tag = bytes[pos] as number;
    let byte = bytes[(pos + 1) | 0] as number;
    step = tag < 128 ? (table[(row + tag) | 0] as number) : 0;
    if (byte < 128) {
      if (step === text) {
        pos = (pos + 2 + byte) | 0;
        continue;
      }
      if (step === number) {
        pos = (pos + 2) | 0;
        continue;
      }
    }
    if ((step & 7) === 0) {
      const long = (tag & 127) | (byte << 7);
      const isNear = 8 * long < (table[row + sizeAt] as number);
      const isLong = tag > 127 && byte < 128 && isNear;
      step = isLong ? (table[row + long] as number) : 0;
      if ((step & 7) === 0) {
        step = NO_STEP;
        break;
      }
      if (++pos + 1 === end) return MALFORMED;
      byte = bytes[pos + 1] as number;
    }
    pos = (pos + 2) | 0;
    if ((step & (31 << cellShift)) !== 0) {
      if ((step & counted) !== counted) {
        const stamp = 1 << ((step >> cellShift) - 1);
        if ((stamps & stamp) !== 0) return MALFORMED;
        stamps |= stamp;
      } else if (++frame.count > (table[row + limitAt] as number) >> 3) {
        pos -= tag < 128 ? 2 : 3;
        step = OVER_LIMIT;
        break;
      } else if (frame.count < (table[row + leastAt] as number) >> 3) {
        marks |= short;
      } else marks &= ~short;
    }

    if ((step & 7) === number) {
      const first = (pos - 1) | 0;
      if (byte > 127) {
        do {
          if (pos === end) return MALFORMED;
          byte = bytes[pos] as number;
          pos = (pos + 1) | 0;
        } while (byte > 127);
        const length = (pos - first) | 0;
        if (length > 9 && (length > 10 || byte > 1)) return MALFORMED;
        if ((step & watched) === 0) continue;
        byte = kindOf(byte, length);
      } else if ((step & watched) === 0) continue;
      let known = table[((step >> placeShift) + kindsAt + byte) | 0] as number;
      if (known < -1) {
        if (byte > 127) {
          const cut = findCut(table, (0 - known) | 0, bytes, first, pos);
          if (cut > 0) known = table[cut] as number;
        }
        if (known < -1) known = runErrand(table, (0 - known) | 0, frame);
      }
      if (known >= 0) {
        marks |= known;
        continue;
      }
      scan.from = first;
      break;
    }
    if ((step & 7) >= four) {
      scan.from = pos - 1;
      pos += (step & 7) === four ? 3 : 7;
      if (pos > end) return MALFORMED;
      if ((step & watched) === 0) continue;
      break;
    }

    let size = byte;
    if (byte > 127) {
      size &= 127;
      for (let shift = 7; byte > 127; shift += 7) {
        if (pos === end || shift > 63) return MALFORMED;
        byte = bytes[pos++] as number;
        if (shift > 21 && (byte & 127) !== 0) return MALFORMED;
        size |= (byte & 127) << shift;
      }
    }
    const start = pos;
    const stop = (pos + size) | 0;
    if (stop > end) return MALFORMED;
    if ((step & 7) === text) {
      pos = stop;
      if ((step & watched) === 0) continue;
      const kind = size === 0 ? empty : (bytes[start] as number);
      let known = table[((step >> placeShift) + kindsAt + kind) | 0] as number;
      if (known < -1) {
        const sieve = findSieve(table, (0 - known) | 0, bytes, start, stop);
        known = sieve > 0 ? (table[(sieve + passedAt) | 0] as number) : -1;
        if (known < -1) known = runErrand(table, (0 - known) | 0, frame);
      }
      if (known >= 0) {
        marks |= known;
        continue;
      }
      scan.from = start;
      break;
    }

    if ((step & 7) === packed) {
      pos = stop;
      scan.from = start;
      if ((step & watched) !== 0) break;
      if (isWholeRun(bytes, start, stop, step >> placeShift)) continue;
      return MALFORMED;
    }

    if ((step & implicit) !== 0 && size === 0) continue;
    let known = 0;
    row = step >> placeShift;
    if ((step & watched) !== 0) {
      const kinds = (row + kindsAt) | 0;
      known = table[kinds] as number;
      row = table[row + rowAt] as number;
      let payload = -1;
      let held = -1;
      if (known >= 0) marks |= known;
      else if (known < -1) {
        // A map's entry is laid out as an `Any` is.
        const any = known === byType ? start : payloadStart(bytes, start, stop);
        if (any >= 0) payload = payloadStart(bytes, any, stop);
        if (payload >= 0) held = recallType(table, kinds, bytes, any);
      }
      if (held > 0) {
        marks |= table[held + heldMarksAt] as number;
        // The entry and the `Any` are only levels, and end with the payload.
        for (; known <= byType; known++) {
          frame.stamps = stamps;
          frame.marks = marks;
          if (frame.inner === undefined) return MALFORMED;
          frame = frame.inner;
          frame.type = -1;
          frame.end = stop;
          stamps = 0;
          marks = 0;
        }
        known = 0;
        row = table[held + heldRowAt] as number;
        pos = payload;
      }
    }
    frame.stamps = stamps;
    frame.marks = marks;
    if (frame.inner === undefined) return MALFORMED;
    frame = frame.inner;
    end = stop;
    stamps = 0;
    marks = 0;
    // As in `openFrame`, but stamps and marks are stored only when needed.
    frame.type = (table[row + typeAt] as number) >> 3;
    frame.row = row;
    frame.start = pos;
    frame.end = end;
    frame.count = 0;
    if (known < 0) break;
  }
  frame.stamps = stamps;
  frame.marks = marks;
  scan.frame = frame;
  scan.pos = pos;
  return step;
}
