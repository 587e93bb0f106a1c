// `verify`, from end to end:
//
// 1. builds.ts sends steps to a build, and decides when a process is used again. Under it, jobs.ts
//    counts the processes, adapter.ts speaks the adapter's lines, and channel.ts holds the pipes.
// 2. examples.ts judges the examples. Without a baseline, that is all.
// 3. probes.ts grows probes, and screens.ts says which build may be sent each.
// 4. first-look.ts sends each once, and keeps those that differ or crash.
// 5. smallest.ts shrinks those, and proves the result in fresh processes. It does so for crashes.ts,
//    and for trials.ts, which repeats a message until a difference cannot be chance.
// 6. rules/ turns what was seen into findings.
import { availableParallelism } from "node:os";
import { listed, suggestion } from "../base/phrases.js";
import { InputError } from "../base/problems.js";
import { type CompareOptions, openProject } from "../check/open.js";
import { applyRules, inOrder } from "../check/rules/rule.js";
import { type Agent, type Contract, liveWords, mayAnnounce } from "../contract/contract.js";
import { hasErrors } from "../contract/findings.js";
import type { Project } from "../contract/project.js";
import { showProbe } from "./answers.js";
import { compareBuilds } from "./baseline.js";
import { brokenWords, withoutBroken } from "./broken.js";
import { withBuilds } from "./builds.js";
import { type Case, casesOf, gapsOf, judgeRun } from "./examples.js";
import { oldRelease } from "./old-release.js";
import type { VerifyReport } from "./report.js";
import type { Attempt, Verification } from "./results.js";
import { VERIFY_RULES } from "./rules/index.js";
import type { Each } from "./smallest.js";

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

/** Runs a build against the registry. It rejects if an adapter does not start, or nothing can be tried. */
export async function verify(
  options: VerifyOptions,
): Promise<{ ok: boolean; report: VerifyReport; repository?: string }> {
  const { run, baseline: oldCommand, against, signal, timeout = "10s" } = options;
  const limits = { milliseconds: milliseconds(timeout), text: timeout };
  const jobs = count("--jobs", options.jobs ?? `${Math.min(availableParallelism(), 8)}`, 64);
  const limit = count("--probes", options.probes ?? "1000", 100_000);
  if (run.trim() === "" || oldCommand?.trim() === "")
    throw new InputError(
      `${run.trim() ? "--baseline" : "--run"} is empty. Give the adapter's command.`,
    );
  if (against !== undefined && oldCommand === undefined)
    throw new InputError("--against names the baseline's lock, so it needs --baseline.");
  const project = directionOf(openProject(options), options.agent);
  const { contract, sources, paths } = project;
  const agent = agentNamed(contract, options.agent);
  const cases = casesOf(project);
  const nothingToTry = (cause: string): InputError =>
    new InputError([
      {
        ...sources.registry("words"),
        message: `There is nothing to try: ${cause}. Add "examples" to a word that the agent announces, or under "verify".`,
      },
    ]);
  if (cases.length === 0) throw nothingToTry("the registry has no examples");

  const each: Each = async (label, items, work) => {
    const results: Awaited<ReturnType<typeof work>>[] = [];
    const queue = items.entries();
    let done = 0;
    const worker = async (): Promise<void> => {
      for (const [index, item] of queue) {
        options.onProgress?.(`${label}: ${done} of ${items.length}`);
        results[index] = await work(item);
        done++;
      }
    };
    await Promise.all(Array.from({ length: jobs }, worker));
    return results;
  };

  const runner = { types: contract, cwd: paths.cwd, timeout: limits, jobs, signal };
  return withBuilds(runner, async (connect) => {
    const build = await connect("--run", run);
    const baseline = oldCommand === undefined ? undefined : await connect("--baseline", oldCommand);
    const hello = { version: build.version, words: build.words };
    // A word that it should not announce is `misannounced`, and no more.
    const words = new Set(hello.words.filter((word) => mayAnnounce(agent, word)));
    // The examples of a broken word still run: a fix is often tried before the version is raised.
    const broken = brokenWords(contract, hello).filter(({ word }) => words.has(word));
    const attempt = async (one: Case, isFresh: boolean): Promise<Attempt> =>
      judgeRun(contract, one, await build.send(one.probe, isFresh));
    let failedAfterReset = 0;
    /** A failure may be the fault of a reset, so a fresh process has the last word. */
    const confirmed = async (one: Case): Promise<Attempt> => {
      const first = await attempt(one, false);
      if (first.passes || !build.isReusable) return first;
      const second = await attempt(one, true);
      if (second.passes) failedAfterReset++;
      return second;
    };
    const runnable = cases.filter(({ needs }) => needs.every((word) => words.has(word)));
    const attempts = await each("Examples", runnable, confirmed);
    // Adapters that share a port or a file fail one another. One example is enough to show it.
    const suspect = runnable.find((_, index) => !attempts[index]?.passes);
    let passedAlone: string | undefined;
    if (suspect && jobs > 1 && runnable.length > 1) {
      await build.endIdle();
      const alone = await attempt(suspect, true);
      if (alone.passes) passedAlone = alone.sent;
    }
    const ofDeclined = cases.filter(
      ({ word = "", needs }) =>
        agent.declines.has(word) &&
        !hello.words.includes(word) &&
        needs.every((need) => need === word || words.has(need)),
    );
    const verification: Verification = {
      agent,
      hello,
      broken,
      attempts,
      declined: await each("Declined words", ofDeclined, (one) => attempt(one, true)),
      gaps: gapsOf(contract, words, runnable),
      isStrict: options.strict === true,
      divergences: [],
      crashes: [],
    };
    const trusted = withoutBroken(words, broken);
    const compared =
      baseline && attempts.length > 0
        ? await compareBuilds({
            project,
            build,
            baseline,
            release: oldRelease(project, baseline, against),
            cases,
            words: trusted,
            broken,
            failed: attempts.filter(
              ({ passes, needs }) => !passes && needs.every((word) => trusted.has(word)),
            ),
            limit,
            each,
          })
        : undefined;
    const seen = {
      ...verification,
      baseline: compared?.result,
      divergences: compared?.divergences ?? [],
      crashes: compared?.crashes ?? [],
    };
    const findings = inOrder(applyRules(VERIFY_RULES, seen, project));
    if (attempts.length === 0 && !findings.some(({ rule }) => rule === "misannounced"))
      throw nothingToTry(`every example needs a word that ${hello.version} does not announce`);
    const lostProcesses = [build, baseline].flatMap((one) => {
      if (!one?.losses.first) return [];
      const { probe, cause, logs } = one.losses.first;
      const sent = showProbe(contract, probe);
      return { isBaseline: one === baseline, count: one.losses.count, sent, cause, logs };
    });
    const report: VerifyReport = {
      agent: agent.name,
      ...hello,
      ...(broken.length > 0 && { broken }),
      examples: {
        ran: attempts.length,
        passed: attempts.filter(({ passes }) => passes).length,
        leftOut: cases.length - attempts.length,
        ...(failedAfterReset > 0 && { failedAfterReset }),
        ...(passedAlone && { passedAlone }),
      },
      ...(lostProcesses.length > 0 && { lostProcesses }),
      baseline: compared?.result,
      findings,
    };
    return { ok: !hasErrors(findings), report, repository: paths.repository };
  });
}

/** A name under `reverse.platforms` is a build of the platform, which is held to the reverse words. */
function directionOf(project: Project, name = ""): Project {
  const isPlatform =
    project.reverse?.contract.agents.has(name) && !project.contract.agents.has(name);
  return (isPlatform && project.reverse) || project;
}

/** A registry with no `agents` has one kind of build, which announces every word. */
function agentNamed(contract: Contract, name: string | undefined): Agent {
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
