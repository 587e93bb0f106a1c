import { InputError } from "../base/problems.js";
import { openProject } from "../check/open.js";
import { applyRules, inOrder } from "../check/rules/rule.js";
import { mayAnnounce } from "../contract/contract.js";
import { hasErrors } from "../contract/findings.js";
import { showProbe } from "./answers.js";
import { runExamples } from "./attempts.js";
import { compareBuilds } from "./baseline.js";
import { brokenWords, withoutBroken } from "./broken.js";
import { withBuilds } from "./builds.js";
import { casesOf, gapsOf, judgeRun } from "./examples.js";
import { oldRelease } from "./old-release.js";
import { agentNamed, directionOf, limitsOf, type VerifyOptions } from "./options.js";
import type { VerifyReport } from "./report.js";
import type { Verification } from "./results.js";
import { VERIFY_RULES } from "./rules/index.js";
import type { Each } from "./smallest.js";

/** Runs a build against the registry. It rejects if an adapter does not start, or nothing can be tried. */
export async function verify(
  options: VerifyOptions,
): Promise<{ ok: boolean; report: VerifyReport; repository?: string }> {
  const { run, baseline: oldCommand, against, signal } = options;
  const { timeout, jobs, limit } = limitsOf(options);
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

  const runner = { types: contract, cwd: paths.cwd, timeout, jobs, signal };
  return withBuilds(runner, async (connect) => {
    const build = await connect("--run", run);
    const baseline = oldCommand === undefined ? undefined : await connect("--baseline", oldCommand);
    const hello = { version: build.version, words: build.words };
    // A word that it should not announce is `misannounced`, and no more.
    const words = new Set(hello.words.filter((word) => mayAnnounce(agent, word)));
    // The examples of a broken word still run: a fix is often tried before the version is raised.
    const broken = brokenWords(contract, hello).filter(({ word }) => words.has(word));
    const runnable = cases.filter(({ needs }) => needs.every((word) => words.has(word)));
    const { attempts, ...doubts } = await runExamples({ contract, build, jobs, each }, runnable);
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
      declined: await each("Declined words", ofDeclined, async (one) =>
        judgeRun(contract, one, await build.send(one.probe, true)),
      ),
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
        ...doubts,
      },
      ...(lostProcesses.length > 0 && { lostProcesses }),
      baseline: compared?.result,
      findings,
    };
    return { ok: !hasErrors(findings), report, repository: paths.repository };
  });
}
