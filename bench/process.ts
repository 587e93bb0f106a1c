import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

export interface Run {
  milliseconds: number;
  /** Peak resident memory, where GNU time is there to measure it. */
  megabytes: number;
}

/** The Node that runs the installed package. */
export const NODE = process.env.CAPWORD_NODE ?? process.execPath;

const TIME = "/usr/bin/time";

// Where it is set, NODE_EXTRA_CA_CERTS adds tens of milliseconds to every start of Node.
const { NODE_EXTRA_CA_CERTS: _, ...env } = process.env;

/** Times a whole process, which must exit with `code`. */
export function timed(cwd: string, command: string[], code = 0): Run {
  const [program = "", ...args] =
    process.platform === "linux" && existsSync(TIME)
      ? [TIME, "-f", "peak %M", ...command]
      : command;
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(program, args, {
    cwd,
    env,
    encoding: "utf8",
    maxBuffer: 1e9,
  });
  const milliseconds = performance.now() - start;
  if (status !== code)
    throw new Error(`${command.join(" ")} exited ${status}:\n${stdout.slice(0, 2000)}${stderr}`);
  return { milliseconds, megabytes: Number(/peak (\d+)\s*$/.exec(stderr)?.[1]) / 1024 };
}

export function peak(runs: Run[]): string {
  const megabytes = Math.max(...runs.map((run) => run.megabytes));
  return Number.isNaN(megabytes) ? "needs GNU time" : `${Math.round(megabytes)} MB`;
}

export function times(runs: Run[]): number[] {
  return runs.map((run) => run.milliseconds);
}
