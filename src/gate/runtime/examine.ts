import { decide, type Scan, unknown } from "./decide.js";
import {
  findPart,
  findTypeName,
  readInteger,
  readOccurrence,
} from "./elements.js";
import type { Frame } from "./frames.js";
import { namesType } from "./globs.js";
import type { Unchecked } from "./lookup.js";
import { HAS_COUNT, isPresent, matches } from "./match.js";
import type {
  BitsNode,
  FieldNode,
  HeldNode,
  MessageNode,
  TriedNode,
} from "./nodes.js";

export function isExamined({ tried, bits, holds }: FieldNode): boolean {
  return tried !== undefined || bits !== undefined || holds !== undefined;
}

/**
 * Decides the uses that have to be tried one by one, on one occurrence's value.
 * Returns the listed type that it holds, whose payload is left in `scan.here`.
 */
export function examine(
  scan: Scan,
  field: FieldNode,
  at: number,
  end: number,
): MessageNode | undefined {
  const { here } = scan;
  scan.from = at;
  if (readOccurrence(scan, field, end, here) === 0) return undefined;
  const { tried, bits, holds } = field;
  if (tried) tryUses(scan, tried);
  if (bits) checkBits(scan, field, bits);
  return holds && findPayload(scan, field, holds);
}

/**
 * The same for the field that holds the message in `frame`, if it has one.
 * Returns false if it is sure that no use matches.
 */
export function examineHolder(scan: Scan, frame: Frame): boolean {
  const { holder } = scan.types[frame.type] as MessageNode;
  if (!holder?.tried) return false;
  // Once is enough, and such a message has no other use for its count.
  if (frame.count++ > 0) return true;
  scan.from = frame.start;
  readOccurrence(scan, holder, frame.end, scan.here);
  scan.frame = frame.outer;
  const isMatched = tryUses(scan, holder.tried);
  scan.frame = frame;
  return isMatched;
}

/** Returns whether one of them matches. */
function tryUses(scan: Scan, tried: Unchecked<TriedNode>): boolean {
  let isMatched = false;
  const { length } = tried;
  for (let index = 0; index < length; index++) {
    const { test, use } = tried[index] as TriedNode;
    if (scan.standing.idleUses[use.id]) continue;
    const isCount = test.kind === HAS_COUNT;
    if (isCount ? isPresent(scan, test) : matches(scan, test, scan.here)) {
      decide(scan, use);
      isMatched = true;
    }
  }
  return isMatched;
}

export function hexBit(position: number): string {
  return `0x${(2 ** position).toString(16)}`;
}

/** Of the number that was last read. */
export function hasUnknownBits(
  { upper, low }: Scan,
  { integer }: FieldNode,
  known: BitsNode,
): boolean {
  return (low & ~known.low) !== 0 || (integer.isWide && upper !== 0);
}

function checkBits(scan: Scan, field: FieldNode, known: BitsNode): void {
  const { at, end } = scan.here;
  let low = 0;
  let upper = 0;
  let pos = at;
  while (pos >= 0 && pos < end) {
    pos = readInteger(scan, field, pos, end);
    low |= scan.low & ~known.low;
    if (field.integer.isWide) upper |= scan.upper;
  }
  if ((low | upper) === 0) return;
  scan.refused = true;
  for (let bit = 0; scan.report && bit < 64; bit++) {
    if ((((bit < 32 ? low : upper) >>> (bit % 32)) & 1) === 0) continue;
    unknown(scan.report, `${field.owner}.${field.name} & ${hexBit(bit)}`);
  }
}

/** Of the `Any` in `scan.here`, which is left with the payload. */
export function findPayload(
  scan: Scan,
  field: FieldNode,
  holds: Unchecked<HeldNode>,
): MessageNode | undefined {
  const { here, bytes } = scan;
  const stop = findPart(scan, 1, here.at, here.end);
  const { from } = scan;
  const { length } = holds;
  for (let index = 0; index < length; index++) {
    const { name, message } = holds[index] as HeldNode;
    if (!namesType(name, bytes, from, stop)) continue;
    here.end = findPart(scan, 2, here.at, here.end);
    here.at = scan.from;
    return message;
  }
  scan.refused = true;
  if (!scan.report) return undefined;
  let shown = "";
  findTypeName(scan, here);
  for (let pos = scan.from; pos < Math.min(stop, scan.from + 200); pos++) {
    const byte = bytes[pos] as number;
    shown += byte > 32 && byte < 127 ? String.fromCharCode(byte) : "\ufffd";
  }
  unknown(scan.report, `${field.owner}.${field.name} is ${shown}`);
  return undefined;
}
