// Runs the examples, and asks of each failure whether the adapter is at fault.
import type { Contract } from "../contract/contract.js";
import type { Build } from "./builds.js";
import { type Case, judgeRun } from "./examples.js";
import type { VerifyReport } from "./report.js";
import type { Attempt } from "./results.js";
import type { Each } from "./smallest.js";

type Doubts = Pick<VerifyReport["examples"], "failedAfterReset" | "passedAlone">;

export async function runExamples(
  { contract, build, jobs, each }: { contract: Contract; build: Build; jobs: number; each: Each },
  cases: Case[],
): Promise<{ attempts: Attempt[] } & Doubts> {
  const attempt = async (one: Case, isFresh: boolean): Promise<Attempt> =>
    judgeRun(contract, one, await build.send(one.probe, isFresh));
  const doubts: Doubts = {};

  // A failure may be the fault of a reset, so a fresh process has the last word.
  const attempts = await each("Examples", cases, async (one) => {
    const first = await attempt(one, false);
    if (first.passes || !build.isReusable) return first;
    const second = await attempt(one, true);
    if (second.passes) doubts.failedAfterReset = (doubts.failedAfterReset ?? 0) + 1;
    return second;
  });

  // Adapters that share a port or a file fail one another. One example is enough to show it.
  const suspect = cases.find((_, index) => !attempts[index]?.passes);
  if (suspect && jobs > 1 && cases.length > 1) {
    await build.endIdle();
    const alone = await attempt(suspect, true);
    if (alone.passes) doubts.passedAlone = alone.sent;
  }
  return { attempts, ...doubts };
}
