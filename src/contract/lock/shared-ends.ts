// One lock differs from the next in few places. A few long comparisons find the items that a section
// shares with the last at its start and its end, which is quicker than to cut out and look up each.
import { SECTION } from "./writer.js";

/** A section's items, and their texts joined as the lock has them. */
export interface Run<T> {
  body: string;
  items: T[];
}

export function sharedEnds<T extends { text: string }>(
  body: string,
  last: Run<T> = { body: "", items: [] },
): { head: T[]; middle: string[]; tail: T[] } {
  if (body === "") return { head: [], middle: [], tail: [] };
  const { items } = last;
  const starts = [0];
  let offset = 0;
  for (const { text } of items) {
    offset += text.length + SECTION.between.length;
    starts.push(offset);
  }
  // The length of the first items, or the last, with what parts them from the others.
  const ofHead = (count: number): number => starts[count] ?? 0;
  const ofTail = (count: number): number => offset - ofHead(items.length - count);

  const head = mostShared(items.length - 1, (from, to) => {
    const [start, end] = [ofHead(from), ofHead(to)];
    return body.slice(start, end) === last.body.slice(start, end);
  });
  const tail = mostShared(items.length - 1, (from, to) => {
    const part = (text: string): string =>
      text.slice(text.length - ofTail(to), text.length - ofTail(from));
    return ofHead(head) + ofTail(to) < body.length && part(body) === part(last.body);
  });
  return {
    head: items.slice(0, head),
    middle: body.slice(ofHead(head), body.length - ofTail(tail)).split(SECTION.between),
    tail: items.slice(items.length - tail),
  };
}

/** The highest count up to `most` for which all is shared, found by halving. */
function mostShared(most: number, isShared: (from: number, to: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (isShared(low, middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
