import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { NODE } from "./process.js";

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** Runs the contenders in turn, `rounds` times, and returns each one's results. */
export function interleaved<T>(rounds: number, contenders: (() => T)[]): T[][] {
  const results = contenders.map((): T[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const [index, run] of contenders.entries()) results[index]?.push(run());
  }
  return results;
}

export function printTable(title: string, head: string[], rows: (string | number)[][]): void {
  const line = (cells: (string | number)[]): string => `| ${cells.join(" | ")} |`;
  console.log(
    [`\n${title}\n`, line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n"),
  );
}

export function machine(): string {
  const version = execFileSync(NODE, ["--version"], { encoding: "utf8" }).trim();
  return `${cpus().length} × ${cpus()[0]?.model}. Node ${version} runs capword, and ${process.version} the gate.`;
}

/** Ratios within a round are steadier than times, on a machine whose speed drifts. */
export function medianRatio(theirs: number[], ours: number[]): number {
  return median(theirs.map((value, round) => value / (ours[round] ?? Number.NaN)));
}
