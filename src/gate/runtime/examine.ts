import { decide, type Scan, unknown } from "./decide.js";
import {
  findPart,
  findTypeName,
  findValue,
  readInteger,
  readOccurrence,
} from "./elements.js";
import { matchesGlob } from "./globs.js";
import type { Unchecked } from "./lookup.js";
import { HAS_COUNT, isPresent, matches } from "./match.js";
import type {
  BitsNode,
  FieldNode,
  HeldNode,
  MessageNode,
  TriedNode,
} from "./nodes.js";

/**
 * Decides the uses that have to be tried one by one, on a well-formed value.
 * Returns the listed type that it holds, whose payload is left in `scan.here`.
 */
export function examine(
  scan: Scan,
  field: FieldNode,
  tag: number,
  at: number,
  end: number,
): MessageNode | undefined {
  const { here } = scan;
  const stop = findValue(scan, tag, at, end);
  if (readOccurrence(scan, field, stop, here) === 0) return undefined;
  const { holds } = field;
  examineValue(scan, field, here.at, here.end);
  return holds && findPayload(scan, field, holds);
}

/** The same without a payload, where the value is known to be an element. */
export function examineValue(
  scan: Scan,
  field: FieldNode,
  at: number,
  end: number,
): void {
  const { tried, bits } = field;
  scan.here.at = at;
  scan.here.end = end;
  if (tried) tryUses(scan, tried);
  if (bits) checkBits(scan, field, bits);
}

function tryUses(scan: Scan, tried: Unchecked<TriedNode>): void {
  const { length } = tried;
  for (let index = 0; index < length; index++) {
    const { test, use } = tried[index] as TriedNode;
    if (scan.standing.idleUses[use.id]) continue;
    const isCount = test.kind === HAS_COUNT;
    if (isCount ? isPresent(scan, test) : matches(scan, test, scan.here)) {
      decide(scan, use);
    }
  }
}

export function hexBit(position: number): string {
  return `0x${(2 ** position).toString(16)}`;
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

function findPayload(
  scan: Scan,
  field: FieldNode,
  holds: Unchecked<HeldNode>,
): MessageNode | undefined {
  const { here, bytes } = scan;
  const stop = findTypeName(scan, here);
  const { from } = scan;
  const { length } = holds;
  for (let index = 0; index < length; index++) {
    const { name, message } = holds[index] as HeldNode;
    if (!matchesGlob(name, bytes, from, stop)) continue;
    here.end = findPart(scan, 2, here.at, here.end);
    here.at = scan.from;
    return message;
  }
  scan.refused = true;
  if (!scan.report) return undefined;
  let shown = "";
  for (let pos = from; pos < Math.min(stop, from + 200); pos++) {
    const byte = bytes[pos] as number;
    shown += byte > 32 && byte < 127 ? String.fromCharCode(byte) : "\ufffd";
  }
  unknown(scan.report, `${field.owner}.${field.name} is ${shown}`);
  return undefined;
}
