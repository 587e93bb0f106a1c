// Starts a shell command, and ends it with all that it started.
import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

const IS_WINDOWS = process.platform === "win32";

/** How long a process has to leave by itself, and then to clean up after SIGTERM. */
const GRACE_MS = 500;

/** A path and plain arguments. A shell would take as long to start as a small adapter does. */
const NEEDS_NO_SHELL = /^[\w.-]*\/[\w./-]+( [\w./:=,@+-]+)*$/;

export interface ProcessTree {
  child: ChildProcessWithoutNullStreams;
  /** Resolves when nothing is left. `isPatient` first lets it leave by itself. */
  end(isPatient: boolean): Promise<void>;
  /** For when there is no time to wait. */
  kill(): void;
}

export function startTree(command: string, cwd: string, env: NodeJS.ProcessEnv): ProcessTree {
  // A process group of its own lets one signal reach its children too.
  const options = { cwd, env, detached: !IS_WINDOWS, windowsHide: true };
  const [file = "", ...args] = command.split(" ");
  const child =
    !IS_WINDOWS && NEEDS_NO_SHELL.test(command)
      ? spawn(file, args, options)
      : spawn(command, { ...options, shell: true });
  const { pid } = child;
  let groups = pid === undefined ? [] : [pid];
  let hasExited = pid === undefined;
  child.once("exit", () => {
    hasExited = true;
  });

  const exit = (): Promise<void> =>
    new Promise((resolve) => {
      if (hasExited) return resolve();
      const timer = setTimeout(resolve, GRACE_MS);
      child.once("exit", () => resolve(clearTimeout(timer)));
    });
  /** Forgets the groups that are empty, since their ids may be used again. */
  const signal = (name: NodeJS.Signals | 0): void => {
    groups = groups.filter((group) => signalGroup(group, name));
  };
  const findStrays = (): void => {
    if (!hasExited && !IS_WINDOWS) groups = groupsUnder(groups);
  };

  return {
    child,
    async end(isPatient) {
      if (isPatient) await exit();
      findStrays();
      if (!IS_WINDOWS || !hasExited) signal("SIGTERM");
      for (let waited = 0; waited < GRACE_MS && !IS_WINDOWS; waited += 10) {
        if (groups.every(hasOnlyZombies)) break;
        await new Promise((resolve) => setTimeout(resolve, 10));
        signal(0);
      }
      if (!IS_WINDOWS) signal("SIGKILL");
      groups = [];
      await exit();
    },
    kill() {
      findStrays();
      signal("SIGKILL");
    },
  };
}

/** Whether the group was there. */
function signalGroup(group: number, name: NodeJS.Signals | 0): boolean {
  if (IS_WINDOWS) return spawnSync("taskkill", ["/pid", String(group), "/t", "/f"]).status === 0;
  // The group is gone after nearly every message, and the error's stack costs more than the call.
  const { stackTraceLimit } = Error;
  Reflect.set(Error, "stackTraceLimit", 0);
  try {
    return process.kill(-group, name);
  } catch {
    return false;
  } finally {
    Reflect.set(Error, "stackTraceLimit", stackTraceLimit);
  }
}

/**
 * On Linux an orphan that has ended still takes signals until init collects it, which a container's
 * init may do late or never. This reads /proc because such a container often has no `ps`.
 */
function hasOnlyZombies(group: number): boolean {
  if (process.platform !== "linux") return false;
  const pids = unlessGone(() => readdirSync("/proc"))?.filter((name) => /^\d+$/.test(name)) ?? [];
  let hasZombie = false;
  // The newest first, since one that still runs ends the search.
  for (const pid of pids.reverse()) {
    const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "";
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    const { 0: state, 2: pgid, 17: threads } = fields;
    if (Number(pgid) !== group) continue;
    // A process also shows as a zombie when only its first thread has ended.
    if (state !== "Z" || Number(threads) > 1) return false;
    hasZombie = true;
  }
  return hasZombie;
}

function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** These groups, and those that their descendants have moved to, as `timeout` and `setsid` do. */
function groupsUnder(groups: number[]): number[] {
  const { stdout } = spawnSync("ps", ["-A", "-o", "pid=", "-o", "ppid=", "-o", "pgid="], {
    encoding: "utf8",
  });
  const rows = (stdout ?? "").split("\n").map((line) => line.trim().split(/\s+/).map(Number));
  const found = new Set(groups);
  for (const group of found) {
    const members = new Set(rows.flatMap(([pid, , pgid]) => (pgid === group ? [pid] : [])));
    for (const [, parent, pgid] of rows)
      if (pgid && pgid > 1 && members.has(parent)) found.add(pgid);
  }
  return [...found];
}
