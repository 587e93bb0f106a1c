// Reaches builds through their adapters, a few processes at a time.
import { availableParallelism } from "node:os";
import { derived } from "../base/collections.js";
import { InputError } from "../base/problems.js";
import type { Types } from "../contract/types.js";
import { exampleToBytes } from "../load/proto-json/index.js";
import { type Answer, type Exchange, exchange, type Launch } from "./adapter.js";
import type { Probe } from "./messages.js";
import type { Hello } from "./results.js";
import { type Spawner, startSpawner } from "./spawners.js";

/** With fewer probes, spawners would take longer to start than they save. */
const MANY_PROBES = 100;
const MAX_SPAWNERS = 4;

export interface Run {
  answer: Answer;
  logs: string[];
}

export interface Build extends Hello {
  /** Gets ready to send these: encodes them and, if they are many, starts spawners. */
  prepare(probes: Probe[]): void;
  send(probe: Probe): Promise<Run>;
}

export interface RunnerOptions extends Pick<Launch, "cwd" | "timeout"> {
  types: Types;
  jobs: number;
  signal?: AbortSignal;
  /** The path of a spawner's program. Without it, this process starts every adapter. */
  spawner?: string;
}

/** Starts an adapter once, to hear its hello. `flag` names it in an error. */
export type Connect = (flag: string, command: string) => Promise<Build>;

/** However `work` ends, no process that it started is left. */
export async function withBuilds<T>(
  { types, jobs, signal, spawner, cwd, timeout }: RunnerOptions,
  work: (connect: Connect) => Promise<T>,
): Promise<T> {
  const running: Launch["running"] = new Set();
  // Node would otherwise read the real environment again for each process.
  const env = { ...process.env };
  const waiting: (() => void)[] = [];
  const pending = new Set<Promise<Exchange>>();
  const spawners: Spawner[] = [];
  let free = jobs;
  let isOver = false;
  const stop = (): void => {
    isOver = true;
    for (const each of running) each.stop();
    for (const each of spawners) each.close();
  };
  const kill = (): void => {
    for (const each of running) each.kill();
  };
  const requireOpen = (): void => {
    if (isOver || signal?.aborted) throw new InputError("verify was interrupted.");
  };

  const startSpawners = (): void => {
    // Windows starts a process without copying its parent.
    if (spawner === undefined || isOver || process.platform === "win32") return;
    while (spawners.length < Math.min(jobs, availableParallelism(), MAX_SPAWNERS))
      spawners.push(startSpawner(spawner, { cwd, env, timeout }));
  };
  const start = (command: string, line?: string): Promise<Exchange> => {
    const [idlest] = spawners.toSorted((a, b) => a.load() - b.load());
    return (
      idlest?.exchange(command, line) ?? exchange({ command, cwd, env, timeout, running }, line)
    );
  };

  const inTurn = async (command: string, line?: string): Promise<Exchange> => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      requireOpen();
      const started = start(command, line);
      pending.add(started);
      return await started.finally(() => {
        pending.delete(started);
        requireOpen();
      });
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
      prepare(probes) {
        if (probes.length >= MANY_PROBES) startSpawners();
        probes.forEach(lineOf);
      },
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
    await Promise.allSettled([...pending, ...spawners.map((each) => each.close())]);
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
