import { ensure } from "../base/collections.js";
import { readText } from "../base/files.js";
import type { Display } from "../check/report/text.js";

export function terminal(): Display {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const wanted =
    FORCE_COLOR === undefined
      ? process.stdout.isTTY === true && TERM !== "dumb"
      : FORCE_COLOR !== "0";
  const files = new Map<string, string[]>();
  const linesOf = (file: string): string[] => {
    try {
      return readText(file, file)?.split("\n") ?? [];
    } catch {
      // A finding stands without its source line.
      return [];
    }
  };
  return {
    colour: wanted && !NO_COLOR,
    sourceLine: (file, line) => ensure(files, file, () => linesOf(file))[line - 1],
  };
}
