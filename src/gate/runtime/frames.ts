import type { Unchecked } from "./lookup.js";
import type { MessageNode } from "./nodes.js";
import { MAX_DEPTH } from "./wire.js";

export const LOW_CELLS = 29;

/** A message that a pass is in. Each depth has one, which is used again. */
export interface Frame {
  depth: number;
  /** The frame around the root, at depth -1, is its own `outer`. */
  outer: Frame;
  inner: Frame | undefined;
  /** The `id` of its type, and that type's row, or 0 if it is not skimmed. */
  type: number;
  row: number;
  start: number;
  end: number;
  /** A bit for each low cell that is stamped, and one if any other is. */
  stamps: number;
  /** What the skim has noted of the message. */
  marks: number;
  /** How many elements of counted fields it has passed. */
  count: number;
  /** The stamps of the other cells, and the answer that each cell keeps. */
  more: Int32Array;
  answers: Unchecked<number>;
}

/** Gives the frame around the root. */
export function createFrames(cells: number): Frame {
  const frameIn = (outer: Frame, depth: number): Frame => ({
    depth,
    outer,
    inner: undefined,
    type: -1,
    row: 0,
    start: 0,
    end: 0,
    stamps: 0,
    marks: 0,
    count: 0,
    more: new Int32Array((cells >> 5) + 1),
    answers: new Int32Array(cells),
  });
  const top = frameIn(Object.create(null) as Frame, -1);
  top.outer = top;
  for (let last = top; last.depth < MAX_DEPTH; last = last.inner) {
    last.inner = frameIn(last, last.depth + 1);
  }
  return top;
}

export function openFrame(
  frame: Frame,
  type: number,
  row: number,
  start: number,
  end: number,
): void {
  frame.type = type;
  frame.row = row;
  frame.start = start;
  frame.end = end;
  frame.stamps = 0;
  frame.marks = 0;
  frame.count = 0;
}

/** The nearest message of this type, at or around `frame`. */
export function nearest(frame: Frame, { id }: MessageNode): Frame | undefined {
  let each = frame;
  while (each.type !== id && each.depth >= 0) each = each.outer;
  return each.depth < 0 ? undefined : each;
}

/** Stamps a cell of the message, and says if it was stamped before. */
export function stamp(frame: Frame, cell: number): boolean {
  if (cell >= LOW_CELLS) return stampMore(frame, cell);
  const { stamps } = frame;
  frame.stamps = stamps | (1 << cell);
  return (stamps & (1 << cell)) !== 0;
}

function stampMore(frame: Frame, cell: number): boolean {
  const more: Unchecked<number> = frame.more;
  if ((frame.stamps & (1 << LOW_CELLS)) === 0) frame.more.fill(0);
  frame.stamps |= 1 << LOW_CELLS;
  const stamps = more[cell >> 5] as number;
  more[cell >> 5] = stamps | (1 << (cell & 31));
  return (stamps & (1 << (cell & 31))) !== 0;
}
