// Reaches builds through their adapters, a few processes at a time.
import { exampleToBytes } from "../load/proto-json/index.js";
import type { Types } from "../model/types.js";
import { derived } from "../support/collections.js";
import { InputError } from "../support/problems.js";
import { type Answer, type Exchange, exchange, type Launch } from "./adapter.js";
import type { Probe } from "./messages.js";
import type { Hello } from "./results.js";

export interface Run {
  answer: Answer;
  logs: string[];
}

export interface Build extends Hello {
  /** Encodes these ahead. Starting a process makes every page of memory slow to write to again. */
  prepare(probes: Probe[]): void;
  send(probe: Probe): Promise<Run>;
}

export interface RunnerOptions extends Pick<Launch, "cwd" | "timeout"> {
  types: Types;
  jobs: number;
  signal?: AbortSignal;
}

/** Starts an adapter once, to hear its hello. `flag` names it in an error. */
export type Connect = (flag: string, command: string) => Promise<Build>;

/** However `work` ends, no process that it started is left. */
export async function withBuilds<T>(
  { types, jobs, signal, cwd, timeout }: RunnerOptions,
  work: (connect: Connect) => Promise<T>,
): Promise<T> {
  const running: Launch["running"] = new Set();
  // Node would otherwise read the real environment again for each process.
  const env = { ...process.env };
  const waiting: (() => void)[] = [];
  const pending = new Set<Promise<Exchange>>();
  let free = jobs;
  let isOver = false;
  const stop = (): void => {
    isOver = true;
    for (const each of running) each.stop();
  };
  const kill = (): void => {
    for (const each of running) each.kill();
  };
  const requireOpen = (): void => {
    if (isOver || signal?.aborted) throw new InputError("verify was interrupted.");
  };

  const inTurn = async (command: string, line?: string): Promise<Exchange> => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      requireOpen();
      const started = exchange({ command, cwd, env, timeout, running }, line);
      pending.add(started);
      const result = await started.finally(() => pending.delete(started));
      requireOpen();
      return result;
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };

  const lineOf = derived(
    ({ root, type, send }: Probe) =>
      `${root} ${Buffer.from(exampleToBytes(types, type, send)).toString("hex")}`,
  );

  const connect: Connect = async (flag, command) => {
    const first = await inTurn(command);
    if (!first.hello) throw noHello(flag, first, "");
    return {
      ...first.hello,
      prepare: (probes) => probes.forEach(lineOf),
      async send(probe) {
        const result = await inTurn(command, lineOf(probe));
        if (result.hello && result.answer) return { answer: result.answer, logs: result.logs };
        const hint = jobs > 1 ? " If two of it cannot run at once, pass --jobs 1." : "";
        throw noHello(flag, result, ` It did when it was first started.${hint}`);
      },
    };
  };

  signal?.addEventListener("abort", stop);
  process.on("exit", kill);
  try {
    return await work(connect);
  } finally {
    stop();
    await Promise.allSettled(pending);
    signal?.removeEventListener("abort", stop);
    process.off("exit", kill);
  }
}

function noHello(flag: string, { answer, logs }: Exchange, remark: string): InputError {
  const how = answer && "text" in answer ? answer.text : "ended";
  const hint =
    answer?.kind === "hang" ? " Flush standard output after the line, or raise --timeout." : "";
  return new InputError(
    [
      `${flag}: the adapter ${how}, and did not print "capword hello VERSION WORD…".${remark}${hint}`,
      ...(logs.length > 0 ? ["Its last output:", ...logs.map((line) => `  | ${line}`)] : []),
    ].join("\n"),
  );
}
