import { visible } from "./phrases.js";

/** A table for a terminal. */
export function columns(rows: string[][], indent = "  "): string {
  const safe = rows.map((cells) => cells.map((cell) => visible(cell).replace(/[\n\t]/g, " ")));
  const widths: number[] = [];
  for (const cells of safe) {
    for (const [index, cell] of cells.entries())
      widths[index] = Math.max(widths[index] ?? 0, cell.length);
  }
  return safe
    .map((cells) =>
      (indent + cells.map((cell, index) => cell.padEnd(widths[index] ?? 0)).join("  ")).trimEnd(),
    )
    .join("\n");
}
