// The few lines of an adapter's output that are worth showing.
import { clipped } from "./lines.js";

const KEPT_LINES = 20;

/**
 * Keeps the first lines since the last message was sent, and the last lines. A panic in Go or Rust
 * prints its cause first, and a long stack after it.
 */
export interface Logs {
  add(line: string): void;
  /** Says that a message is being sent. */
  mark(): void;
  /** Gives the lines, and forgets them. */
  take(): string[];
}

export function openLogs(): Logs {
  let first: string[] = [];
  let last: string[] = [];
  let sinceMark = 0;
  const mark = (): void => {
    [first, sinceMark] = [[], 0];
  };
  return {
    mark,
    add(line) {
      const text = clipped(line.trimEnd());
      if (text === "") return;
      if (++sinceMark <= KEPT_LINES) first.push(text);
      if (last.push(text) > KEPT_LINES) last.shift();
    },
    take() {
      const beforeLast = Math.max(0, sinceMark - last.length);
      const leftOut = beforeLast - first.length;
      const gap = leftOut > 0 ? [`… ${leftOut} more …`] : [];
      const lines = [...first.slice(0, beforeLast), ...gap, ...last];
      last = [];
      mark();
      return lines;
    },
  };
}
