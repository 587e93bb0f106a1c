import type { Unchecked } from "./lookup.js";
import { utf8 } from "./patterns.js";

/** A glob's text between two stars, in UTF-8. */
interface GlobPart {
  bytes: Unchecked<number>;
  /** For each length, the longest shorter start that is also its end. */
  borders: Unchecked<number>;
}

export type GlobNode = Unchecked<GlobPart>;

export function globOf(parts: string[]): GlobNode {
  return parts.map((text) => {
    const bytes = Uint8Array.from(utf8(text), (byte) => byte.charCodeAt(0));
    const part = { bytes, borders: new Int32Array(bytes.length + 1) };
    let border = 0;
    bytes.forEach((byte, at) => {
      if (at > 0) border = advance(part, border, byte);
      part.borders[at + 1] = border;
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

function isAt(part: GlobPart, bytes: Unchecked<number>, at: number): boolean {
  let index = part.bytes.length - 1;
  while (index >= 0 && part.bytes[index] === bytes[at + index]) index--;
  return index < 0;
}

/** Each inner part is taken as far left as it goes, so no byte is read twice. */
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
  for (let index = 1; index < glob.length - 1; index++) {
    const part = glob[index] as GlobPart;
    let matched = 0;
    while (matched < part.bytes.length) {
      if (pos === stop) return false;
      matched = advance(part, matched, bytes[pos++] as number);
    }
  }
  return true;
}
