// Reaches builds through their adapters, and decides when a process is used again.
import { InputError } from "../base/problems.js";
import type { Types } from "../contract/types.js";
import { exampleToBytes } from "../load/proto-json/index.js";
import { type Adapter, type Answer, isCrash, type Turn } from "./adapter.js";
import type { Launch, NoAnswer } from "./channel.js";
import { type Job, type Jobs, openJobs } from "./jobs.js";
import type { Probe } from "./messages.js";
import type { Hello } from "./results.js";

/** The last turn that was reached. A crash or a hang ends the steps, and an error does not. */
export interface Run extends Turn {
  earlier: Turn[];
  logs: string[];
}

/** A reusable process answered `probe`, and then ended or hung. Its reset may be at fault. */
export interface Loss {
  probe: Probe;
  /** It follows "it". */
  cause: string;
  logs: string[];
}

export interface Build extends Hello, Pick<Jobs, "endIdle"> {
  isReusable: boolean;
  losses: { count: number; first?: Loss };
  /** `isFresh` demands a process that has had no message, and will have no other. */
  send(probe: Probe, isFresh?: boolean): Promise<Run>;
}

export interface RunnerOptions extends Pick<Launch, "cwd" | "timeout"> {
  types: Types;
  jobs: number;
  signal?: AbortSignal;
}

/** Starts an adapter once, to hear its hello. `option` names it in an error. */
export type Connect = (option: string, command: string) => Promise<Build>;

/** One message may spoil a reset. If this many do before any reset works, the reset is at fault. */
const MAX_FAILED_RESETS = 3;

/** However `work` ends, no process that it started is left. */
export async function withBuilds<T>(
  options: RunnerOptions,
  work: (connect: Connect) => Promise<T>,
): Promise<T> {
  const { cwd, timeout, signal } = options;
  const jobs = openJobs(options.jobs, signal);
  // Node would otherwise read the real environment again for each process.
  const env = { ...process.env };
  signal?.addEventListener("abort", jobs.close);
  process.on("exit", jobs.kill);
  try {
    return await work((option, command) =>
      connect(options, jobs, option, { command, cwd, env, timeout }),
    );
  } finally {
    await jobs.close();
    signal?.removeEventListener("abort", jobs.close);
    process.off("exit", jobs.kill);
  }
}

async function connect(
  options: RunnerOptions,
  jobs: Jobs,
  option: string,
  launch: Launch,
): Promise<Build> {
  const { greeting, partingAnswers } = await jobs.run(async (job) => {
    const adapter = await job.start(launch);
    const [turn] = await adapter.send([]);
    const failure = adapter.greeting?.isReusable ? await adapter.reset() : undefined;
    await job.end(adapter);
    if (!adapter.greeting) throw noHello(option, turn?.answer, adapter.logs.take(), "");
    if (failure) throw noReset(option, failure, adapter.logs.take());
    // An adapter may print `capword error` whenever its build is shut down.
    return { greeting: adapter.greeting, partingAnswers: adapter.extraAnswers };
  });
  const resets = { worked: 0, failed: 0 };
  const losses: Build["losses"] = { count: 0 };
  const lose = (loss: Loss): void => {
    losses.count++;
    losses.first ??= loss;
  };
  const lastAnswered = new WeakMap<Adapter, Probe>();

  /** The reset comes at once, so that what the process prints late is in the logs of this run. */
  const runOn = async (
    job: Job,
    adapter: Adapter,
    probe: Probe,
    isFresh: boolean,
  ): Promise<Run> => {
    const steps = [...(probe.earlier ?? []), probe].map(lineOf);
    const earlier = await adapter.send(steps);
    const last = earlier.pop() as Turn;
    const mayReuse = adapter.greeting?.isReusable && !isFresh && !isCrash(last.answer);
    const failure = mayReuse ? await adapter.reset() : undefined;
    if (mayReuse && !failure) {
      resets.worked++;
      lastAnswered.set(adapter, probe);
      job.keep(launch, adapter);
    } else await job.end(adapter);

    const logs = adapter.logs.take();
    if (!adapter.greeting) {
      const hint = options.jobs > 1 ? " If two of it cannot run at once, pass --jobs 1." : "";
      throw noHello(option, last.answer, logs, ` It did when it was first started.${hint}`);
    }
    if (failure && ++resets.failed >= MAX_FAILED_RESETS && resets.worked === 0)
      throw noReset(option, failure, logs);
    // With one step, the first answer is the right one. With more, nobody can say which is whose.
    if (steps.length > 1 && adapter.extraAnswers > partingAnswers)
      throw tooManyAnswers(option, logs);
    if (failure) lose({ probe, cause: failure.text, logs });
    return { ...last, earlier, logs };
  };

  const lineOf = ({ root, type, send }: Probe): string =>
    `${root} ${Buffer.from(exampleToBytes(options.types, type, send)).toString("hex")}`;

  const send: Build["send"] = (probe, isFresh = false) =>
    jobs.run(async (job) => {
      const kept = isFresh ? undefined : job.reuse(launch);
      if (!kept) return runOn(job, await job.start(launch), probe, isFresh);
      // What it printed while idle belongs to no run.
      const idleLogs = kept.logs.take();
      const run = await runOn(job, kept, probe, isFresh);
      if (run.answer.kind !== "crash") return run;
      // It may have died of an earlier example, so only a new process can blame this one.
      const again = await runOn(job, await job.start(launch), probe, isFresh);
      const before = lastAnswered.get(kept);
      if (before && !isCrash(again.answer))
        lose({ probe: before, cause: run.answer.text, logs: [...idleLogs, ...run.logs] });
      return again;
    });
  return { ...greeting, send, losses, endIdle: jobs.endIdle };
}

function tooManyAnswers(option: string, logs: string[]): InputError {
  return withLogs(
    `${option}: the adapter gave more answers than it was sent messages, so a step may have got another's answer. For each message, print only one of "capword reply", "capword error" and "capword done".`,
    logs,
  );
}

function noHello(
  option: string,
  answer: Answer | undefined,
  logs: string[],
  remark: string,
): InputError {
  const how = answer && isCrash(answer) ? answer.text : "ended";
  const hint =
    answer?.kind === "hang" ? " Flush standard output after the line, or raise --timeout." : "";
  return withLogs(
    `${option}: the adapter ${how}, and did not print "capword hello VERSION WORD…".${remark}${hint}`,
    logs,
  );
}

function noReset(option: string, { text }: NoAnswer, logs: string[]): InputError {
  return withLogs(
    `${option}: the adapter printed "capword reusable", but after "capword reset" it ${text}. Answer a reset with a new hello, or do not print "capword reusable".`,
    logs,
  );
}

export function withLogs(message: string, logs: string[]): InputError {
  const output = logs.length > 0 ? ["Its last output:", ...logs.map((line) => `  | ${line}`)] : [];
  return new InputError([message, ...output].join("\n"));
}
