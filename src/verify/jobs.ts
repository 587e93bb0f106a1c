// Holds the adapters' processes to `--jobs`, and sees that none is left.
import { InputError } from "../base/problems.js";
import { type Adapter, startAdapter } from "./adapter.js";
import type { Launch } from "./channel.js";

/** A job runs one example at a time. Between examples it keeps at most one process of each build. */
export interface Job {
  /** The process that this job kept, if there is one. */
  reuse(build: Launch): Adapter | undefined;
  /** Starts a process, in place of the one that was kept. */
  start(build: Launch): Promise<Adapter>;
  keep(build: Launch, adapter: Adapter): void;
  end(adapter: Adapter): Promise<void>;
  endKept(): Promise<unknown>;
}

export interface Jobs {
  /** Waits for a job that is free. */
  run<T>(work: (job: Job) => Promise<T>): Promise<T>;
  /** Ends the processes that free jobs have kept. */
  endIdle(): Promise<unknown>;
  /** Ends every process. Work that is under way, or comes later, rejects. */
  close(): Promise<void>;
  /** For when there is no time to wait. */
  kill(): void;
}

export function openJobs(count: number, signal?: AbortSignal): Jobs {
  const live = new Set<Adapter>();
  const waiting: ((job: Job) => void)[] = [];
  let isClosed = false;
  const requireOpen = (): void => {
    if (isClosed || signal?.aborted) throw new InputError("verify was interrupted.");
  };
  const end = async (adapter: Adapter): Promise<void> => {
    await adapter.end();
    live.delete(adapter);
  };

  const free = Array.from({ length: count }, (): Job => {
    const kept = new Map<Launch, Adapter>();
    const reuse = (build: Launch): Adapter | undefined => {
      const adapter = kept.get(build);
      kept.delete(build);
      return adapter;
    };
    const endKept = (builds = [...kept.keys()]): Promise<unknown> =>
      Promise.all(builds.flatMap((each) => reuse(each) ?? []).map(end));
    const start = async (build: Launch): Promise<Adapter> => {
      // `--jobs 1` is for an adapter that holds a port or a file, and its baseline holds the same one.
      await (count === 1 ? endKept() : endKept([build]));
      requireOpen();
      const adapter = startAdapter(build);
      live.add(adapter);
      return adapter;
    };
    return { reuse, start, end, endKept, keep: (build, adapter) => kept.set(build, adapter) };
  });

  return {
    async run(work) {
      const job = free.pop() ?? (await new Promise<Job>((resolve) => waiting.push(resolve)));
      try {
        requireOpen();
        return await work(job).finally(requireOpen);
      } finally {
        const next = waiting.shift();
        if (next) next(job);
        else free.push(job);
      }
    },
    endIdle: () => Promise.all(free.map((job) => job.endKept())),
    async close() {
      isClosed = true;
      await Promise.all([...live].map(end));
    },
    kill() {
      for (const adapter of live) adapter.kill();
    },
  };
}
