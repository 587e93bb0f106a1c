import { spawnSync } from "node:child_process";
import { ensure } from "../../base/collections.js";
import { InputError } from "../../base/problems.js";

/** Git could not answer. This is never taken for "nothing is released". */
export class GitError extends InputError {}

const MEND_PARTIAL =
  "This is a partial clone, and its remote did not supply the rest. Where the remote can be reached, run `git fetch --refetch --no-filter --tags`.";
const MEND_CORRUPT =
  'This clone has lost or damaged an object. Make a new one, and check there: `git clone "$(git remote get-url origin)" ../new-clone`.';

/** For a file that a commit has, and whose contents git cannot give. */
export function unreadable(name: string): GitError {
  return new GitError(`git cannot read ${name}. ${MEND_CORRUPT}`);
}

/** Adds the way out to git's own message, where that is about an object that it lacks. */
function withMend(cause: string): string {
  if (/promisor remote/.test(cause)) return `${cause}\n${MEND_PARTIAL}`;
  const isLost =
    /corrupt|(bad|missing) (\w+ )?object|unable to (read|unpack)|could not read \w{40}/i;
  return isLost.test(cause) ? `${cause}\n${MEND_CORRUPT}` : cause;
}

/** A hook sets these for the repository's root, and they mislead git in any other folder. */
const HOOK_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|PREFIX|COMMON_DIR|\w+_PATHSPECS)$/;

/**
 * The user's configuration is still read, as git needs some of it: `safe.directory`, and the
 * filters and line ends that the working tree was checked out with. These override the settings
 * that would change an answer. For the rest, use plumbing, or name each option that a setting has.
 */
const SETTINGS = [
  // History as it was committed, which is what every other clone sees.
  "core.useReplaceRefs=false",
  // `status` looks at the files themselves, and only at their contents.
  "core.fsmonitor=",
  "core.untrackedCache=false",
  "core.checkStat=default",
  "core.trustctime=true",
  "core.fileMode=false",
  "core.excludesFile=",
  // Git for Windows knows this name too.
  "diff.orderFile=/dev/null",
].flatMap((setting) => ["-c", setting]);

const VARIABLES = { GIT_GRAFT_FILE: "", GIT_OPTIONAL_LOCKS: "0", LC_ALL: "C" };

export function isCi(): boolean {
  return !/^(|0|false)$/i.test(process.env.CI ?? "");
}

/** Where git reaches a remote, it uses the credentials that are stored, and asks nobody for more. */
function withoutPrompts(): Record<string, string> {
  return {
    GIT_TERMINAL_PROMPT: "0",
    GCM_INTERACTIVE: "never",
    // ssh then puts its questions to a program that fails, and not to the terminal.
    SSH_ASKPASS: "false",
    SSH_ASKPASS_REQUIRE: "force",
    // An editor sets this to open a dialog. A CI runner sets it to hand over a token.
    GIT_ASKPASS: (isCi() && process.env.GIT_ASKPASS) || "",
  };
}

interface RunOptions {
  input?: string;
  allowed?: number[];
  /** How long to wait. Default: as long as it takes. */
  seconds?: number;
}

export interface Git {
  /** Standard output. Throws a `GitError` for any exit code but 0 and those `allowed`. */
  bytes(args: string[], options?: RunOptions): Buffer;
  /** The same, split into lines, or at NUL where `-z` is among the arguments. */
  lines(args: string[], options?: RunOptions): string[];
}

export function gitIn(cwd: string): Git {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !HOOK_VARIABLES.test(name)),
  );
  const run: Git["bytes"] = (args, { input, allowed = [], seconds } = {}) => {
    const result = spawnSync("git", [...SETTINGS, ...args], {
      cwd,
      input,
      env: { ...env, ...VARIABLES, ...withoutPrompts() },
      timeout: seconds && seconds * 1000,
      maxBuffer: 1024 ** 3,
    });
    if (result.status === 0 || allowed.includes(result.status ?? -1)) return result.stdout;
    const isLate = result.error && "code" in result.error && result.error.code === "ETIMEDOUT";
    const cause = isLate
      ? `there was no answer in ${seconds} seconds.`
      : result.stderr?.toString().trim() || `${result.error?.message}`;
    throw new GitError(
      `git ${args.find((arg) => /^[a-z-]+$/.test(arg) && arg[0] !== "-")} failed: ${withMend(cause)}`,
    );
  };
  // Every command here only reads, and a process is the dearest step of a small check.
  const answers = new Map<string, Buffer>();
  const bytes: Git["bytes"] = (args, options) =>
    ensure(answers, JSON.stringify([args, options?.input]), () => run(args, options));
  const lines: Git["lines"] = (args, options) =>
    bytes(args, options)
      .toString()
      .split(args.includes("-z") ? "\0" : "\n")
      .filter(Boolean);
  return { bytes, lines };
}

export interface GitObject {
  id: string;
  content: Buffer;
}

/** Reads many objects with one process. Names go in on standard input, so none is an option. */
export function readObjects(git: Git, names: string[]): (GitObject | undefined)[] {
  if (names.length === 0) return [];
  const output = git.bytes(["cat-file", "--batch"], { input: linesOf(names) });
  let offset = 0;
  return names.map(() => {
    const end = output.indexOf(10, offset);
    const [, id, size] =
      /^([0-9a-f]{40,}) \w+ (\d+)$/.exec(output.toString("utf8", offset, end)) ?? [];
    offset = end + 1;
    if (id === undefined) return undefined;
    const content = output.subarray(offset, offset + Number(size));
    offset += content.length + 1;
    return { id, content };
  });
}

/** The ids of many objects, without their contents. */
export function objectIds(git: Git, names: string[]): (string | undefined)[] {
  if (names.length === 0) return [];
  return git
    .lines(["cat-file", "--batch-check=%(objectname)"], { input: linesOf(names) })
    .map((line) => (/^[0-9a-f]{40,}$/.test(line) ? line : undefined));
}

function linesOf(names: string[]): string {
  return names.map((name) => `${name.replace(/[\r\n]/g, " ")}\n`).join("");
}
