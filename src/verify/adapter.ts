// The runner's side of the line protocol: one fresh process, and at most one message.
import { getSystemErrorMap } from "node:util";
import { systemCause } from "../base/system-errors.js";
import { clipped, keepLog, readLines } from "./lines.js";
import { startTree } from "./process-tree.js";
import type { Hello } from "./results.js";

export interface Launch {
  command: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** For the hello, and again for the answer. */
  timeout: { milliseconds: number; text: string };
  /** Holds, for each running process, what stops it early and what kills it at once. */
  running: Set<{ stop(): void; kill(): void }>;
}

export type Answer =
  | { kind: "reply"; bytes: Uint8Array }
  | { kind: "error"; text: string }
  /** `text` follows "it": `exited with code 3`. */
  | { kind: "crash" | "hang"; text: string };

export interface Exchange {
  hello?: Hello;
  /** Absent where no message was to be sent, and it said hello. */
  answer?: Answer;
  logs: string[];
}

const PROTOCOL_LINE = /^\ufeff?capword (hello|reply|error)(?:\s|$)/;

/** How long to go on reading a pipe that a child of the adapter holds open. */
const DRAIN_MS = 1000;

/** `line` is `ROOT HEX`. It resolves once the process and all that it started have ended. */
export async function exchange(launch: Launch, line?: string): Promise<Exchange> {
  const tree = startTree(launch.command, launch.cwd, launch.env);
  const { child } = tree;
  const logs: string[] = [];
  const handle = { stop: (): void => {}, kill: tree.kill };
  let hello: Hello | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isSettled = false;

  const answer = await new Promise<Answer | undefined>((resolve) => {
    const settle = (result?: Answer): void => {
      isSettled = true;
      resolve(result);
    };
    const after = (milliseconds: number, result: Answer): void => {
      clearTimeout(timer);
      // An answer that came while capword was busy is read first.
      const mine = setTimeout(
        () => setImmediate(() => timer === mine && settle(result)),
        milliseconds,
      );
      timer = mine;
    };
    const { milliseconds, text: limit } = launch.timeout;
    const wait = (): void => after(milliseconds, { kind: "hang", text: `was silent for ${limit}` });
    handle.stop = () => settle({ kind: "hang", text: "was stopped" });
    launch.running.add(handle);
    child.on("error", (error: NodeJS.ErrnoException) => {
      const cause = getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? systemCause(error);
      settle(crash(`did not start (${child.spawnfile}: ${cause})`));
    });
    if (child.pid === undefined) return;

    wait();
    child.stdin.on("error", () => {});
    child.on("exit", (code, signal) => isSettled || after(DRAIN_MS, ended(code, signal)));
    child.on("close", (code, signal) => settle(ended(code, signal)));
    readLines(child.stderr, (text) => keepLog(logs, text.trimEnd()));
    readLines(child.stdout, (text, isWhole) => {
      const [start = "", verb] = (isSettled ? null : PROTOCOL_LINE.exec(text)) ?? [];
      const rest = text.slice(start.length).trim();
      if (verb === "hello" && !hello && rest !== "" && isWhole) {
        hello = readHello(rest);
        if (line === undefined) return settle();
        child.stdin.end(`${line}\n`);
        if (child.exitCode === null) wait();
      } else if (hello && verb === "error") settle({ kind: "error", text: clipped(rest) });
      else if (hello && verb === "reply") settle(readReply(rest, isWhole));
      else keepLog(logs, text.trimEnd());
    });
  });

  clearTimeout(timer);
  // One that only had to say hello is waiting for a line, or for the end of its input.
  if (child.stdin?.writable) child.stdin.end();
  await tree.end(answer?.kind !== "hang");
  for (const pipe of child.stdio ?? []) pipe?.destroy();
  launch.running.delete(handle);
  return { hello, answer, logs };
}

function crash(text: string): Answer {
  return { kind: "crash", text };
}

function ended(code: number | null, signal: string | null): Answer {
  return crash(code === null ? `was killed by ${signal}` : `exited with code ${code}`);
}

function readHello(text: string): Hello {
  const [version = "", ...words] = text.split(/\s+/, 20_000).map((part) => clipped(part));
  return { version, words: [...new Set(words)].sort() };
}

function readReply(hex: string, isWhole: boolean): Answer {
  if (!isWhole) return crash("printed a reply of more than 16 MB");
  if (hex.length % 2 === 0 && !/[^\da-f]/i.test(hex))
    return { kind: "reply", bytes: Buffer.from(hex, "hex") };
  return crash(`printed ${JSON.stringify(clipped(hex, 60))} where hex digits belong`);
}
