// Reads an adapter's output in bounded memory, however much it prints.
import type { Readable } from "node:stream";

/** The hex of a reply of 16 MB, and room for the words before it. */
export const MAX_LINE = 32 * 1024 * 1024 + 64;
const MAX_LOG_LINE = 300;

/** `isWhole` is false for the start of a line past `MAX_LINE`, whose rest is dropped. */
export function readLines(
  stream: Readable,
  onLine: (line: string, isWhole: boolean) => void,
): void {
  let pending = "";
  let isDropping = false;
  stream.setEncoding("utf8");
  stream.on("data", (text: string) => {
    const parts = text.split("\n");
    const rest = parts.pop() ?? "";
    for (const part of parts) {
      if (!isDropping) onLine(pending + part, true);
      [pending, isDropping] = ["", false];
    }
    if (!isDropping) pending += rest;
    if (pending.length <= MAX_LINE) return;
    onLine(pending, false);
    [pending, isDropping] = ["", true];
  });
  stream.on("close", () => pending && onLine(pending, true));
}

export function clipped(text: string, most = MAX_LOG_LINE): string {
  // A slice would keep the whole of a long line in memory, and a copy does not.
  return text.length > most ? `${Buffer.from(text.slice(0, most))}…` : text;
}
