import type { Caveat, Refusal } from "./api.js";
import type { Cause } from "./caveats.js";

/** Leads from a use as a sentence gives it, to its full name. */
export type Uses = Map<string, string>;

/** Why a message is refused, before it is put into words. */
export interface Grounds {
  /** What is wrong with the bytes. Where there is one, the rest is empty. */
  fault?: string;
  uncovered: Uses;
  /** Sorted by word. */
  missing: { word: string; since: string; uses: Uses }[];
  /** The message is an agent's, and the peer is the platform. */
  isReverse?: boolean;
}

export function whoseFault({ isReverse }: Grounds): string {
  return isReverse
    ? "The fault is the agent's, and no platform update will help."
    : "The fault is the platform's, and no agent update will help.";
}

/** An agent's version is its own text, so it may hold anything. */
function agentName(version: unknown): string {
  const text = String(version).replace(/[\p{Cc}\p{Cf}]/gu, "\ufffd");
  return text.slice(0, 100) || "(no version)";
}

export function firstFew(uses: Uses): string {
  const texts = Array.from(uses.keys());
  const rest = texts.length > 5 ? ` and ${String(texts.length - 5)} more` : "";
  return texts.slice(0, 5).join(" and ") + rest;
}

export function fullNames(all: Uses[]): string[] {
  const names = all.flatMap((uses) => Array.from(uses.values()));
  return Array.from(new Set(names)).sort();
}

type Causes = Map<string, Cause>;

function causeSentence(word: string, { kind, why }: Cause): string {
  if (kind === "broken") return ` In this version, ${word} is broken: ${why}`;
  const lead = kind === "too old" ? " Even after an update, " : " ";
  return `${lead}${word} depends on the host or the build: ${why}`;
}

export function agentLacks(
  { missing, isReverse }: Grounds,
  version: string,
  causes?: Causes,
): string {
  let more = "";
  const parts = missing.map(({ word, since, uses }) => {
    const cause = causes?.get(word);
    if (cause) more += causeSentence(word, cause);
    const isNewEnough =
      cause?.kind === "broken" || cause?.kind === "new enough";
    const hint = since && !isNewEnough ? ` (since ${since})` : "";
    return `${word}${hint}, needed for ${firstFew(uses)}`;
  });
  const side = isReverse ? "Platform" : "Agent";
  return `${side} ${agentName(version)} lacks ${parts.join("; and ")}.${more}`;
}

function addCaveats<W extends string>(
  refusal: Refusal<W>,
  causes: Causes | undefined,
): Refusal<W> {
  for (const word of refusal.missing) {
    const cause = causes?.get(word);
    if (!cause || cause.kind === "too old") continue;
    const key = cause.kind === "broken" ? "broken" : "conditional";
    const caveat: Caveat<W> = { word, why: cause.why };
    refusal[key] = [...(refusal[key] ?? []), caveat];
  }
  return refusal;
}

/** With no version, the message is refused whoever the peer is. */
export function explain<W extends string>(
  grounds: Grounds,
  version: string | undefined,
  causes?: Causes,
): Refusal<W> {
  const { fault, uncovered } = grounds;
  const missing = grounds.missing.map(({ word }) => word as W);
  const side = grounds.isReverse ? "platform" : "agent";
  const agentVersion = version ?? "";
  const notSent =
    version === undefined
      ? `Not sent to any ${side}`
      : `Not sent to ${side} ${agentName(version)}`;
  if (fault !== undefined) {
    const message = `${notSent}: the message is malformed: ${fault}.`;
    return { reason: "malformed", missing, uses: [], agentVersion, message };
  }
  if (uncovered.size > 0) {
    const uses = fullNames([uncovered]);
    const why = `the registry does not cover ${firstFew(uncovered)}`;
    const message = `${notSent}: ${why}. ${whoseFault(grounds)}`;
    return { reason: "uncovered", missing, uses, agentVersion, message };
  }
  const uses = fullNames(grounds.missing.map((each) => each.uses));
  const message = agentLacks(grounds, agentVersion, causes);
  const reason = "missing";
  return addCaveats({ reason, missing, uses, agentVersion, message }, causes);
}
