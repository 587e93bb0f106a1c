// What `verify` is asked to do, checked before any build is started.
import { availableParallelism } from "node:os";
import { listed, suggestion } from "../base/phrases.js";
import { InputError } from "../base/problems.js";
import type { CompareOptions } from "../check/open.js";
import { type Agent, type Contract, liveWords } from "../contract/contract.js";
import type { Project } from "../contract/project.js";
import type { Launch } from "./channel.js";

export interface VerifyOptions extends CompareOptions {
  /** A name under `agents`. It may be left out where there are not several. */
  agent?: string;
  /** The shell command of the build's adapter. */
  run: string;
  /** That of an older build. `against` names its lock. */
  baseline?: string;
  /** Such as `10s`, the default. */
  timeout?: string;
  strict?: boolean;
  jobs?: string;
  probes?: string;
  signal?: AbortSignal;
  onProgress?(text: string): void;
}

/** It also refuses options that do not go together. */
export function limitsOf(options: VerifyOptions): {
  timeout: Launch["timeout"];
  jobs: number;
  limit: number;
} {
  const { run, baseline: oldCommand, against, timeout = "10s" } = options;
  const limits = { milliseconds: milliseconds(timeout), text: timeout };
  const jobs = count("--jobs", options.jobs ?? `${Math.min(availableParallelism(), 8)}`, 64);
  const limit = count("--probes", options.probes ?? "1000", 100_000);
  if (run.trim() === "" || oldCommand?.trim() === "")
    throw new InputError(
      `${run.trim() ? "--baseline" : "--run"} is empty. Give the adapter's command.`,
    );
  if (against !== undefined && oldCommand === undefined)
    throw new InputError("--against names the baseline's lock, so it needs --baseline.");
  return { timeout: limits, jobs, limit };
}

/** A name under `reverse.platforms` is a build of the platform, which is held to the reverse words. */
export function directionOf(project: Project, name = ""): Project {
  const isPlatform =
    project.reverse?.contract.agents.has(name) && !project.contract.agents.has(name);
  return (isPlatform && project.reverse) || project;
}

/** A registry with no `agents` has one kind of build, which announces every word. */
export function agentNamed(contract: Contract, name: string | undefined): Agent {
  const { agents } = contract;
  const found =
    name === undefined && agents.size === 1 ? [...agents.values()][0] : agents.get(name ?? "");
  if (found) return found;
  if (name === undefined && agents.size === 0)
    return {
      name: "agent",
      announces: liveWords(contract).map((word) => word.name),
      declines: new Map(),
    };
  if (name === undefined)
    throw new InputError(
      `Say which agent this build is, with --agent: ${listed([...agents.keys()], "or")}.`,
    );
  const hint =
    agents.size > 0
      ? suggestion(name, [...agents.keys(), ...(contract.reverse?.agents.keys() ?? [])])
      : ' Add it under "agents", or leave --agent out to hold the build to every word.';
  throw new InputError(`--agent ${name}: the registry has no such agent.${hint}`);
}

const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000 };

function milliseconds(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(ms|s|m)$/.exec(text) ?? [];
  const result = Number(amount) * (UNITS[unit] ?? 0);
  if (result >= 1 && result <= 3_600_000) return result;
  throw new InputError(`--timeout ${text}: write a number and ms, s or m, such as 10s, up to 60m.`);
}

function count(option: string, text: string, most: number): number {
  if (/^[1-9]\d*$/.test(text) && Number(text) <= most) return Number(text);
  throw new InputError(`${option} ${text}: write a whole number from 1 to ${most}.`);
}
