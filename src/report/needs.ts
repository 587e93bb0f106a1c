// What `capword needs` says about one message.
import { agentLacks, firstFew, type Grounds, whoseFault } from "../gate/runtime/explain.js";
import { listed, visible } from "../support/phrases.js";

export interface Needs {
  needs: string[];
  /** Empty where neither an agent nor words are given. */
  missing: string[];
  uncovered: string[];
  /** Present where the gate would refuse. */
  refusal?: Grounds;
}

export function formatNeeds(
  { needs, refusal }: Needs,
  { agent, words }: { agent?: string; words?: string[] },
): string {
  const lines = [`Needs ${listed(needs, "and", Number.POSITIVE_INFINITY) || "no word"}.`];
  if (refusal) lines.push(describeRefusal(refusal, agent));
  else if (agent ?? words) lines.push("Allowed.");
  return `${visible(lines.join("\n"))}\n`;
}

function describeRefusal(grounds: Grounds, agent = "with those words"): string {
  if (grounds.uncovered.size === 0) return `Refused. ${agentLacks(grounds, agent)}`;
  return `Refused as uncovered. The registry does not cover ${firstFew(grounds.uncovered)}. ${whoseFault(grounds)}`;
}

export function describeFault(fault: string): string {
  return `The message is malformed: ${fault}.`;
}
