import { isCollection, isPair, isScalar, type Node, type Pair } from "yaml";

/** The offset of the first character, and the one just after the last. */
export type Span = [start: number, end: number];

/** Where a node, or a key with its value, is written, without the comments and space after it. */
export function spanOf(text: string, part: Node | Pair): Span {
  const start = (isPair(part) ? (part.key as Node | null) : part)?.range?.[0] ?? 0;
  return [start, start + text.slice(start, endOf(part)).trimEnd().length];
}

function endOf(part: unknown): number {
  if (isPair(part)) return endOf(isEmpty(part.value) ? part.key : part.value);
  if (isCollection(part) && !part.flow) return endOf(part.items.at(-1));
  return (part as Node | null)?.range?.[1] ?? 0;
}

/** Whether nothing is written for a value, as in `words:` alone. */
export function isEmpty(node: unknown): boolean {
  return node === null || (isScalar(node) && node.source === "" && node.value === null);
}
