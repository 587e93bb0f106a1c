// The pipes to one process of an adapter: writes lines, and waits for lines, an exit or the time-out.
import { setImmediate as nextPoll } from "node:timers/promises";
import { getSystemErrorMap } from "node:util";
import { systemCause } from "../base/system-errors.js";
import { readLines } from "./lines.js";
import { type Logs, openLogs } from "./logs.js";
import { startTree } from "./process-tree.js";
import { type ProtocolLine, readProtocolLine } from "./protocol.js";

export interface Launch {
  command: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  /** For each hello, and for each answer. */
  timeout: { milliseconds: number; text: string };
}

export interface NoAnswer {
  kind: "crash" | "hang";
  /** It follows "it": `exited with code 3`. */
  text: string;
}

/** What a line meant to the one who waits. A line that is `ignored` becomes a log. */
export type Listener = (line: ProtocolLine) => "ignored" | "taken" | "finished" | NoAnswer;

export interface Channel {
  logs: Logs;
  /** Starts the time-out again. `isLast` closes the input. */
  write(line: string, isLast?: boolean): void;
  /** Gives nothing if the listener finished. While nobody listens, every line is a log. */
  listen(listener: Listener): Promise<NoAnswer | undefined>;
  /** Resolves once the process and all that it started have ended, and their output is read. */
  end(): Promise<void>;
  /** For when there is no time to wait. */
  kill(): void;
}

/** How long to go on reading a pipe that a child of the adapter holds open. */
const DRAIN_MS = 1000;

/** `onIgnored` is told of each line of the protocol that becomes a log. */
export function openChannel(
  { command, cwd, env, timeout }: Launch,
  onIgnored: (line: ProtocolLine) => void,
): Channel {
  const tree = startTree(command, cwd, env);
  const { child } = tree;
  const logs = openLogs();
  let waiting: { listener: Listener; resolve(failure?: NoAnswer): void } | undefined;
  let timer: NodeJS.Timeout | undefined;
  /** The first one. The process is of no use after it. */
  let failure: NoAnswer | undefined;
  let hasExited = false;
  let ending: Promise<void> | undefined;

  const finish = (): void => {
    if (!hasExited) stopTimer();
    waiting?.resolve(failure);
    waiting = undefined;
  };
  const fail = (cause: NoAnswer): void => {
    failure ??= cause;
    stopTimer();
    finish();
  };
  const stopTimer = (): void => {
    clearTimeout(timer);
    timer = undefined;
  };
  const failAfter = (milliseconds: number, cause: NoAnswer): void => {
    stopTimer();
    if (failure) return;
    // A line that came while capword was busy is read first.
    const mine = setTimeout(() => setImmediate(() => timer === mine && fail(cause)), milliseconds);
    timer = mine;
  };
  const startTimeout = (): void => {
    if (hasExited) return;
    failAfter(timeout.milliseconds, { kind: "hang", text: `timed out after ${timeout.text}` });
  };
  const hear = (text: string, isWhole: boolean): void => {
    const line = readProtocolLine(text, isWhole);
    const outcome = (line && waiting?.listener(line)) ?? "ignored";
    if (line && outcome === "ignored") onIgnored(line);
    if (outcome === "ignored") logs.add(text);
    else if (outcome === "finished") finish();
    else if (outcome !== "taken") fail(outcome);
  };

  child.on("error", (error: NodeJS.ErrnoException) => {
    const cause = getSystemErrorMap().get(error.errno ?? 0)?.[1] ?? systemCause(error);
    fail({ kind: "crash", text: `did not start (${child.spawnfile}: ${cause})` });
  });
  child.on("exit", (code, signal) => {
    hasExited = true;
    failAfter(DRAIN_MS, ended(code, signal));
  });
  child.on("close", (code, signal) => fail(ended(code, signal)));
  if (child.pid !== undefined) {
    child.stdin.on("error", () => {});
    readLines(child.stderr, logs.add);
    readLines(child.stdout, hear);
    startTimeout();
  }

  const end = async (): Promise<void> => {
    const isPatient = waiting === undefined && failure?.kind !== "hang";
    fail({ kind: "hang", text: "was stopped" });
    if (child.stdin?.writable) child.stdin.end();
    await tree.end(isPatient);
    await readWhatIsWritten();
    for (const pipe of child.stdio ?? []) pipe?.destroy();
    // A last line with no line break is read when its pipe closes.
    await readWhatIsWritten();
  };

  return {
    logs,
    write(line, isLast) {
      if (isLast) child.stdin.end(`${line}\n`);
      else child.stdin.write(`${line}\n`);
      startTimeout();
    },
    listen: (listener) =>
      new Promise((resolve) => {
        waiting = { listener, resolve };
        if (failure) finish();
      }),
    end: () => (ending ??= end()),
    kill: tree.kill,
  };
}

/**
 * Standard error is a pipe of its own, so what was written there first may be read later. Node reads
 * every pipe that has data between two rounds of `setImmediate`.
 */
export async function readWhatIsWritten(): Promise<void> {
  await nextPoll();
  await nextPoll();
}

function ended(code: number | null, signal: string | null): NoAnswer {
  const text = code === null ? `was killed by ${signal}` : `exited with code ${code}`;
  return { kind: "crash", text };
}
