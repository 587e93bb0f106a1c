// What `capword needs` says about one message.
import type { Cause } from "../gate/runtime/caveats.js";
import { agentLacks, firstFew, type Grounds, whoseFault } from "../gate/runtime/explain.js";
import { type Broken, unwrapped } from "../model/contract.js";
import { listed, visible } from "../support/phrases.js";

export interface Needs {
  needs: string[];
  /** Empty where neither an agent nor words are given. */
  missing: string[];
  uncovered: string[];
  /** Present where the gate would refuse. */
  refusal?: Grounds;
  /** The missing words that the agent has on some hosts or in some builds. Absent where there are none. */
  conditional?: { word: string; condition: string }[];
  /** The versions that count as lacking one of `needs`. Absent where there are none. */
  broken?: (Broken & { word: string })[];
}

export function formatNeeds(
  { needs, refusal, conditional, broken = [] }: Needs,
  { agent, words }: { agent?: string; words?: string[] },
): string {
  const lines = [`Needs ${listed(needs, "and", Number.POSITIVE_INFINITY) || "no word"}.`];
  if (refusal) lines.push(describeRefusal(refusal, agent, conditional));
  else if (agent ?? words) lines.push("Allowed.");
  for (const { word, range, why } of broken)
    lines.push(`${word} is broken in ${range}: ${unwrapped(why)}`);
  return `${visible(lines.join("\n"))}\n`;
}

function describeRefusal(
  grounds: Grounds,
  agent = "with those words",
  conditional: Needs["conditional"] = [],
): string {
  const causes = new Map<string, Cause>(
    conditional.map(({ word, condition }) => [
      word,
      { kind: "new enough", why: unwrapped(condition) },
    ]),
  );
  if (grounds.uncovered.size === 0) return `Refused. ${agentLacks(grounds, agent, causes)}`;
  return `Refused as uncovered. The registry does not cover ${firstFew(grounds.uncovered)}. ${whoseFault(grounds)}`;
}

export function describeFault(fault: string): string {
  return `The message is malformed: ${fault}.`;
}
