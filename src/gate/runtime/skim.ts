import {
  dash,
  FINISHED,
  MALFORMED,
  NO_STEP,
  OVER_LIMIT,
  TOO_FEW,
  UNSETTLED,
} from "./dash.js";
import type { Scan } from "./decide.js";
import { findField } from "./elements.js";
import { examine, examineHolder } from "./examine.js";
import type { Frame } from "./frames.js";
import { SHORT, settle, UNSURE } from "./marks.js";
import type { FieldNode, MessageNode } from "./nodes.js";
import { noteMessage, noteNumber, notePacked, noteText } from "./notes.js";
import {
  BYTES,
  COUNTED_AT,
  NESTED,
  PACKED,
  PLACE_SHIFT,
  stepForTag,
} from "./steps.js";
import { inspectField } from "./walk.js";
import { readTag } from "./wire.js";

/**
 * Says whether the walk would find nothing wrong with the message that was
 * opened in `floor`. It gives no reasons, so it can put uses off, pass over
 * whatever cannot refuse the peer, and stop at the first refusal.
 *
 * It dashes as far as the peer's table goes, works out what stopped it, adds
 * that to the table if it will hold again, and dashes on.
 */
export function skim(scan: Scan, floor: Frame): boolean {
  scan.frame = floor;
  scan.pos = floor.start;
  for (;;) {
    const step = dash(scan, floor);
    if (step === FINISHED) return true;
    const { frame, pos, from } = scan;
    const record = step >> PLACE_SHIFT;
    let next = pos;
    if (step === MALFORMED) return false;
    if (step === NO_STEP) next = handOver(scan, frame, pos, true);
    else if (step === OVER_LIMIT) next = handOver(scan, frame, pos, false);
    else if (step === TOO_FEW) examineCounted(scan, frame);
    else if (step === UNSETTLED) settle(scan, frame);
    else if ((step & 7) === BYTES) noteText(scan, frame, record, from, pos);
    else if ((step & 7) === NESTED) {
      if (!noteMessage(scan, frame, record)) return false;
    } else if ((step & 7) === PACKED) {
      if (!notePacked(scan, frame, record, from, pos)) return false;
    } else noteNumber(scan, frame, record, from, pos);
    if (next < 0 || scan.refused) return false;
    scan.frame = frame;
    scan.pos = next;
  }
}

/** For a message that has ended with some elements of its one counted field. */
function examineCounted(scan: Scan, frame: Frame): void {
  const { near } = scan.types[frame.type] as MessageNode;
  const number = (scan.standing.table[frame.row + COUNTED_AT] as number) >> 3;
  const end = findField(scan, number, frame.start, frame.end);
  examine(scan, near[number] as FieldNode, scan.from, end);
  frame.marks &= ~SHORT;
}

/**
 * Has the walk read a field. Returns its end, or -1 if it is malformed, or
 * `head` again if it lacked a step and has been given one.
 */
function handOver(
  scan: Scan,
  frame: Frame,
  head: number,
  lacksStep: boolean,
): number {
  const { standing } = scan;
  const { end } = frame;
  const type = scan.types[frame.type] as MessageNode;
  const at = readTag(scan, head, end);
  if (at < 0) return -1;
  const tag = scan.low;
  const mayStep = lacksStep && at - head <= 2;
  if (mayStep && stepForTag(standing, type, tag) !== 0) return head;
  // The walk does not look for signs.
  examineHolder(scan, frame);
  const isNear = tag >>> 3 < type.near.length;
  const field = isNear ? (type.near[tag >>> 3] as FieldNode) : undefined;
  if (!field || field.questions) frame.marks |= UNSURE;
  return inspectField(scan, frame, tag, at);
}
