// What the baseline does with the examples of the words that it is not trusted with.
import { groupBy } from "../base/collections.js";
import type { Contract } from "../contract/contract.js";
import { type Case, judgeRun } from "./examples.js";
import { probeKey } from "./messages.js";
import type { Observation } from "./results.js";
import type { Each } from "./smallest.js";
import { PROOF, type Trials } from "./trials.js";

export async function observe(
  contract: Contract,
  lacked: Case[],
  trials: Trials,
  each: Each,
): Promise<Observation[]> {
  const observation = async (one: Case): Promise<Observation> => {
    const attempt = judgeRun(contract, one, await trials.first("baseline", one.probe, PROOF));
    const { word = "", sent, answer } = attempt;
    if (!attempt.passes) {
      const outcome = attempt.failure === "wrong" ? "wrong" : "loud";
      return { word, outcome, sent, answer, differences: attempt.differences };
    }
    // Where `expect` says little, the new build's answer shows what is right.
    const found = await trials.settle(one.probe, PROOF);
    const outcome = found.length > 0 ? "wrong" : one.isTelling ? "right" : "survives";
    return { word, outcome, sent, answer, differences: found.flatMap(({ text }) => text ?? []) };
  };
  // Two words may have the same example, and one trial takes one run at a time.
  const groups = [...groupBy(lacked, ({ probe }) => probeKey(probe)).values()];
  const observed = await each("The baseline", groups, async (same) => {
    const found: Observation[] = [];
    for (const one of same) found.push(await observation(one));
    return found;
  });
  return observed.flat();
}
