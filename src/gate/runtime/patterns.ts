import { ensure, lookupOf } from "./lookup.js";
import type { TrieNode, UseNode } from "./nodes.js";

export interface Pattern {
  /** Each character is one byte of UTF-8. */
  bytes: string;
  isPrefix: boolean;
  use: UseNode;
}

export function utf8(text: string): string {
  return encodeURIComponent(text).replace(/%(..)/g, (_, hex: string) =>
    String.fromCharCode(Number.parseInt(hex, 16)),
  );
}

/** As the registry writes it, where a final star makes a prefix. */
export function quoted(text: string, isPrefix: boolean): string {
  if (isPrefix) return JSON.stringify(`${text}*`);
  return JSON.stringify(text).replace(/\*"$/, '\\u002a"');
}

export function trieOf(patterns: Pattern[], start = 0): TrieNode {
  const lead: number[] = [];
  let depth = start;
  for (; ; depth++) {
    // Past the end of a pattern this is NaN, which equals nothing.
    const byte = patterns[0]?.bytes.charCodeAt(depth) ?? Number.NaN;
    if (patterns.some(({ bytes }) => bytes.charCodeAt(depth) !== byte)) break;
    lead.push(byte);
  }
  const longer = new Map<number, Pattern[]>();
  let prefix: UseNode | undefined;
  let exact: UseNode | undefined;
  for (const pattern of patterns) {
    const { bytes, isPrefix, use } = pattern;
    if (bytes.length > depth) {
      ensure(longer, bytes.charCodeAt(depth), () => []).push(pattern);
    } else if (isPrefix) prefix = use;
    else exact = use;
  }
  const next = lookupOf(
    Array.from(longer, ([byte, rest]) => [byte, trieOf(rest, depth + 1)]),
  );
  return { lead, prefix, exact, next };
}
