import type { Unchecked } from "./lookup.js";
import { utf8 } from "./patterns.js";

/** A glob's text between two stars, in UTF-8. */
interface GlobPart {
  bytes: Unchecked<number>;
  /** For each length, the longest shorter start that is also its end. */
  borders: Unchecked<number>;
  /** By a byte's low seven bits, the least way from such a byte to its end. */
  leaps: Unchecked<number>;
}

export type GlobNode = Unchecked<GlobPart>;

export function globOf(parts: string[]): GlobNode {
  return parts.map((text, index) => {
    const bytes = Uint8Array.from(utf8(text), (byte) => byte.charCodeAt(0));
    const isInner = index > 0 && index < parts.length - 1;
    const leaps = new Int32Array(isInner ? 128 : 0).fill(bytes.length);
    const part = { bytes, borders: new Int32Array(bytes.length + 1), leaps };
    let border = 0;
    bytes.forEach((byte, at) => {
      if (at > 0) border = advance(part, border, byte);
      part.borders[at + 1] = border;
      if (isInner) leaps[byte & 127] = bytes.length - 1 - at;
    });
    return part;
  });
}

export function partsOf(glob: GlobNode): Uint8Array[] {
  return (glob as GlobPart[]).map(({ bytes }) => bytes as Uint8Array);
}

/** How much of the part is matched after one more byte (Knuth-Morris-Pratt). */
function advance(part: GlobPart, matched: number, byte: number): number {
  let length = matched;
  while (part.bytes[length] !== byte) {
    if (length === 0) return 0;
    length = part.borders[length] as number;
  }
  return length + 1;
}

/** Where an inner part first ends, or -1. The time is linear in the text. */
function findPartEnd(
  part: GlobPart,
  bytes: Unchecked<number>,
  at: number,
  end: number,
): number {
  const { length } = part.bytes;
  if (length === 0) return at;
  let pos = at | 0;
  while (pos + length <= end) {
    const last = bytes[pos + length - 1] as number;
    const leap = part.leaps[last & 127] as number;
    pos += leap;
    if (leap > 0) continue;
    let matched = 0;
    do {
      matched = advance(part, matched, bytes[pos++] as number);
      if (matched === length) return pos;
    } while (matched > 0 && pos < end);
  }
  return -1;
}

function isAt(part: GlobPart, bytes: Unchecked<number>, at: number): boolean {
  let index = part.bytes.length - 1;
  while (index >= 0 && part.bytes[index] === bytes[at + index]) index--;
  return index < 0;
}

export const SLASH = 47;

/** Whether an `Any`'s URL has this name, and no more, after its last slash. */
export function namesType(
  name: GlobNode,
  bytes: Unchecked<number>,
  at: number,
  end: number,
): boolean {
  const part = name[0] as GlobPart;
  const start = end - part.bytes.length;
  const isWhole = start > at ? bytes[start - 1] === SLASH : start === at;
  return isWhole && isAt(part, bytes, start);
}

/** Each inner part is taken as far left as it goes. */
export function matchesGlob(
  glob: GlobNode,
  bytes: Unchecked<number>,
  at: number,
  end: number,
): boolean {
  const first = glob[0] as GlobPart;
  let pos = at + first.bytes.length;
  if (glob.length === 1) return pos === end && isAt(first, bytes, at);
  const last = glob[glob.length - 1] as GlobPart;
  const stop = end - last.bytes.length;
  if (pos > stop || !isAt(first, bytes, at) || !isAt(last, bytes, stop)) {
    return false;
  }
  for (let index = 1; index < glob.length - 1 && pos >= 0; index++) {
    pos = findPartEnd(glob[index] as GlobPart, bytes, pos, stop);
  }
  return pos >= 0;
}
