// Reads one line of an adapter's standard output.
import { clipped } from "./lines.js";
import type { Hello } from "./results.js";

export type ProtocolLine =
  | { kind: "hello"; hello: Hello }
  | { kind: "reply" | "report"; bytes: Uint8Array }
  | { kind: "error" | "effect"; text: string }
  | { kind: "done" | "reusable" }
  /** A reply, a report or an effect that cannot be read. `text` follows "it". */
  | { kind: "malformed"; text: string };

const START = /^\ufeff?capword ([a-z]+)(?:\s|$)/;

/** Gives nothing for a line that is only a log. `isWhole` is false for the start of an overlong one. */
export function readProtocolLine(line: string, isWhole: boolean): ProtocolLine | undefined {
  const [start, kind] = START.exec(line) ?? [];
  if (start === undefined) return undefined;
  const rest = line.slice(start.length).trim();
  switch (kind) {
    case "hello":
      return rest !== "" && isWhole ? { kind, hello: readHello(rest) } : undefined;
    case "done":
    case "reusable":
      return rest === "" ? { kind } : undefined;
    case "error":
      return { kind, text: clipped(rest) };
    case "effect":
      if (!isWhole) return malformed("printed an effect of more than 16 MB");
      // A slice would keep all the output that came with it in memory, and a copy does not.
      return rest === "" ? undefined : { kind, text: Buffer.from(rest).toString() };
    case "reply":
    case "report":
      if (!isWhole) return malformed(`printed a ${kind} of more than 16 MB`);
      if (rest.length % 2 === 0 && !/[^\da-f]/i.test(rest))
        return { kind, bytes: Buffer.from(rest, "hex") };
      return malformed(`printed ${JSON.stringify(clipped(rest, 60))} where hex digits belong`);
    default:
      return undefined;
  }
}

function malformed(text: string): ProtocolLine {
  return { kind: "malformed", text };
}

function readHello(text: string): Hello {
  const [version = "", ...words] = text.split(/\s+/, 20_000).map((part) => clipped(part));
  return { version, words: [...new Set(words)].sort() };
}
