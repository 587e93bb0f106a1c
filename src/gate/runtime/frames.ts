import type { Scan } from "./decide.js";
import type { MessageNode } from "./nodes.js";

// The messages that the walk is in. Each depth has a frame of four numbers.

export const FRAME = 4;

/** Makes this the innermost message, and returns its serial number. */
export function openFrame(
  scan: Scan,
  base: number,
  at: number,
  end: number,
  depth: number,
): number {
  const { frames } = scan;
  const serial = ++scan.serial;
  frames[4 * depth] = base;
  frames[4 * depth + 1] = at;
  frames[4 * depth + 2] = end;
  frames[4 * depth + 3] = serial;
  scan.depth = depth;
  return serial;
}

export function frameBase(frames: Scan["frames"], depth: number): number {
  return frames[4 * depth] as number;
}

export function frameStart(frames: Scan["frames"], depth: number): number {
  return frames[4 * depth + 1] as number;
}

export function frameEnd(frames: Scan["frames"], depth: number): number {
  return frames[4 * depth + 2] as number;
}

export function frameSerial(frames: Scan["frames"], depth: number): number {
  return frames[4 * depth + 3] as number;
}

/** The depth of the nearest message of this type, or -1. */
export function nearest(scan: Scan, { base }: MessageNode): number {
  let { depth } = scan;
  while (depth >= 0 && frameBase(scan.frames, depth) !== base) depth--;
  return depth;
}

/** Marks a cell of the message at `depth`, and says if it was marked before. */
export function stamp(scan: Scan, depth: number, cell: number): boolean {
  const serial = frameSerial(scan.frames, depth);
  const at = depth * scan.width + cell;
  if (scan.stamps[at] === serial) return true;
  scan.stamps[at] = serial;
  return false;
}
