import type { Refusal } from "./api.js";
import { reader } from "./reader.js";

/** Why a peer lacks a word, where the registry has more to say. */
export interface Cause {
  why: string;
  sentence: string;
  /** Where the refusal lists the word. */
  list?: "broken" | "conditional";
  /** Whether the word's `since` would mislead. */
  isNewEnough?: boolean;
}

export interface WordFacts {
  since?: string;
  causeFor?: (word: string, version: string, has: boolean) => Cause | undefined;
}

export type KnownWord = WordFacts & { name: string; index: number };

export function numbered<W extends string>(words: Record<W, WordFacts>): Record<W, KnownWord> {
  const all = Object.entries<WordFacts>(words);
  const known = all.map(([name, facts], index) => [name, { ...facts, name, index }]);
  return Object.fromEntries(known) as Record<W, KnownWord>;
}

/** A use that needs a word which the peer lacks or, with no word, is uncovered. */
export interface Finding {
  word: KnownWord | undefined;
  /** With its type's full name, and as a sentence gives it. */
  use: string;
  text: string;
}

/** The words that the last pass found missing. */
export function lacked(): KnownWord[] {
  const words = new Set(Array.from(reader.findings.values()).flatMap(({ word }) => word ?? []));
  return Array.from(words).sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function sortedSet(texts: string[]): string[] {
  return Array.from(new Set(texts)).sort();
}

export function firstFew(findings: Finding[]): string {
  const texts = sortedSet(findings.map(({ text }) => text));
  const rest = texts.length > 5 ? ` and ${String(texts.length - 5)} more` : "";
  return texts.slice(0, 5).join(" and ") + rest;
}

/** A version is the peer's own text, so it may hold anything. */
export function shown(version: unknown): string {
  const text = String(version).replace(/[\p{Cc}\p{Cf}]/gu, "\ufffd");
  return text.slice(0, 100) || "(no version)";
}

/** Why the last pass failed. With no version, the message is refused whoever the peer is. */
export function explain(version?: string, causes?: Map<string, Cause>): Refusal {
  const { fault, isReverse } = reader;
  const findings = Array.from(reader.findings.values());
  const peer = isReverse ? "platform" : "agent";
  const sender = isReverse ? "agent" : "platform";
  const to = version === undefined ? `any ${peer}` : `${peer} ${shown(version)}`;
  const words = lacked();
  const uncovered = findings.filter(({ word }) => !word);
  const atFault = uncovered.length > 0 ? uncovered : findings;
  const refusal: Refusal<string> = {
    reason: fault ? "malformed" : atFault === findings ? "missing" : "uncovered",
    missing: words.map(({ name }) => name),
    uses: sortedSet(atFault.map(({ use }) => use)),
    agentVersion: version ?? "",
    message: fault
      ? `Not sent to ${to}: the message is malformed: ${fault}.`
      : `Not sent to ${to}: the registry does not cover ${firstFew(uncovered)}. The fault is the ${sender}'s, and no ${peer} update will help.`,
  };
  if (refusal.reason !== "missing") return refusal as Refusal;
  let more = "";
  const parts = words.map(({ name: word, since }) => {
    const { list, why = "", sentence = "", isNewEnough } = causes?.get(word) ?? {};
    if (list) refusal[list] = [...(refusal[list] ?? []), { word, why }];
    more += sentence;
    const hint = since && !isNewEnough ? ` (since ${since})` : "";
    const own = findings.filter((each) => each.word?.name === word);
    return `${word + hint}, needed for ${firstFew(own)}`;
  });
  const name = `${isReverse ? "Platform" : "Agent"} ${shown(version)}`;
  refusal.message = `${name} lacks ${parts.join("; and ")}.${more}`;
  return refusal as Refusal;
}
