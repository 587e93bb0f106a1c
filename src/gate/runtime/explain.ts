import type { Refusal } from "./api.js";
import type { Report } from "./decide.js";
import { rowAt } from "./lookup.js";
import type { Tables } from "./tables.js";

const OUR_FAULT = "The fault is the platform's, and no agent update will help.";

/** An agent's version is its own text, so it may hold anything. */
function agentName(version: unknown): string {
  const text = String(version).replace(/[\p{Cc}\p{Cf}]/gu, "\ufffd");
  return text.slice(0, 100) || "(no version)";
}

function firstFew(uses: Map<string, string>): string {
  const texts = Array.from(uses.keys());
  const rest = texts.length > 5 ? ` and ${String(texts.length - 5)} more` : "";
  return texts.slice(0, 5).join(" and ") + rest;
}

export function malformed<W extends string>(
  fault: string,
  agentVersion: string,
): Refusal<W> {
  const start = `Not sent to agent ${agentName(agentVersion)}`;
  const message = `${start}: the message is malformed: ${fault}.`;
  return { reason: "malformed", missing: [], uses: [], agentVersion, message };
}

export function explain<W extends string>(
  tables: Tables<W>,
  report: Report,
  announced: Set<string>,
  agentVersion: string,
): Refusal<W> {
  const reasons = new Map<number, Map<string, string>>();
  report.lacking.forEach((uses, outcome) => {
    for (const word of tables.outcomes[outcome] ?? []) {
      if (announced.has(tables.words[word]?.[0] ?? "")) continue;
      const all = reasons.get(word) ?? new Map<string, string>();
      reasons.set(word, all);
      for (const [text, name] of Array.from(uses)) all.set(text, name);
    }
  });
  const missing: W[] = [];
  const parts: string[] = [];
  const names: string[] = [];
  for (const [word, uses] of Array.from(reasons).sort(([a], [b]) => a - b)) {
    const [name, since] = rowAt(tables.words, word);
    const hint = since ? ` (since ${since})` : "";
    missing.push(name);
    parts.push(`${name}${hint}, needed for ${firstFew(uses)}`);
    for (const use of Array.from(uses.values())) names.push(use);
  }
  const agent = agentName(agentVersion);
  const { uncovered } = report;
  const isOurs = uncovered.size > 0;
  const atFault = isOurs ? Array.from(uncovered.values()) : names;
  const why = `the registry does not cover ${firstFew(uncovered)}`;
  return {
    reason: isOurs ? "uncovered" : "missing",
    missing,
    uses: Array.from(new Set(atFault)).sort(),
    agentVersion,
    message: isOurs
      ? `Not sent to agent ${agent}: ${why}. ${OUR_FAULT}`
      : `Agent ${agent} lacks ${parts.join("; and ")}.`,
  };
}
