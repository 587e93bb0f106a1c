// What `capword needs` says about one message.

import { listed, visible } from "../base/phrases.js";
import { type Broken, type Contract, unwrapped } from "../contract/contract.js";
import type { Ground } from "../contract/semantics/evaluate.js";
import { versionOf } from "../contract/versions.js";

export interface Needs {
  needs: string[];
  /** Empty where neither an agent nor words are given. */
  missing: string[];
  uncovered: string[];
  /** Present where the gate would refuse. */
  refusal?: Refusal;
  /** The missing words that the agent has on some hosts or in some builds. Absent where there are none. */
  conditional?: { word: string; condition: string }[];
  /** The versions that count as lacking one of `needs`. Absent where there are none. */
  broken?: (Broken & { word: string })[];
  /** Present where the version is below `oldest`. */
  outdated?: { oldest: string };
}

/** What the sentence of a refusal is made from. */
interface Refusal {
  grounds: Ground[];
  words: Contract["words"];
  sides: { sender: string; receiver: string };
}

export function formatNeeds(
  { needs, missing, refusal, conditional, broken = [], outdated }: Needs,
  { agent, words, version }: { agent?: string; words?: string[]; version?: string },
): string {
  const lines = [`Needs ${listed(needs, "and", Number.POSITIVE_INFINITY) || "no word"}.`];
  const name = [agent, version].filter(Boolean).join(" ") || undefined;
  if (outdated) lines.push(`Refused as outdated. The oldest that is served is ${outdated.oldest}.`);
  else if (refusal) lines.push(describeRefusal(refusal, missing, name, conditional));
  else if (agent ?? words ?? version !== undefined) lines.push("Allowed.");
  if (version !== undefined && !versionOf(version) && (outdated || broken.length > 0))
    lines.push("The version has no number, so it cannot be cleared.");
  for (const { word, range, why } of broken)
    lines.push(`${word} is broken in ${range}: ${unwrapped(why)}`);
  return `${visible(lines.join("\n"))}\n`;
}

/** In the words of a gate's refusal. */
function describeRefusal(
  { grounds, words, sides: { sender, receiver } }: Refusal,
  missing: string[],
  agent = "with those words",
  conditional: Needs["conditional"] = [],
): string {
  const usesFor = (word?: string): string => firstFew(grounds.filter((each) => each.word === word));
  if (grounds.some(({ word }) => word === undefined))
    return `Refused as uncovered. The registry does not cover ${usesFor()}. The fault is the ${sender}'s, and no ${receiver} update will help.`;
  const conditions = new Map(conditional.map(({ word, condition }) => [word, condition]));
  const lacks = missing.map((word) => {
    const since = conditions.has(word) ? "" : unwrapped(words.get(word)?.since ?? "");
    return `${word}${since && ` (since ${since})`}, needed for ${usesFor(word)}`;
  });
  const causes = missing
    .filter((word) => conditions.has(word))
    .map(
      (word) =>
        ` ${word} depends on the host or the build: ${unwrapped(conditions.get(word) ?? "")}`,
    );
  const peer = receiver.replace(/^./, (letter) => letter.toUpperCase());
  return `Refused. ${peer} ${agent} lacks ${lacks.join("; and ")}.${causes.join("")}`;
}

function firstFew(grounds: Ground[]): string {
  const texts = [...new Set(grounds.map(({ text }) => text))].sort();
  const rest = texts.length > 5 ? ` and ${texts.length - 5} more` : "";
  return texts.slice(0, 5).join(" and ") + rest;
}
