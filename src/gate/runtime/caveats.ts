import { type Fact, found, withKey } from "./facts.js";
import { isInSpans, rankOf, type Span } from "./versions.js";

interface CaveatNode {
  word: string;
  why: string;
  /** The versions that are broken, or that are new enough for the word. */
  spans: Span[];
}

/** What the registry says of words in either direction, beside their uses. */
export type Caveats = Record<"broken" | "conditional", CaveatNode[]>;

/** Why one peer lacks a word, where the registry has more to say. */
export interface Cause {
  /**
   * The last three are for a conditional word. They compare the peer's version
   * with the word's `since`.
   */
  kind: "broken" | "too old" | "new enough" | "age unknown";
  why: string;
}

export function readCaveats(facts: Fact[]): Caveats {
  const reverse = withKey(facts, "reverse").flatMap(({ under }) => under);
  const words = withKey([...facts, ...reverse], "word");
  const read = (key: string): CaveatNode[] =>
    words.flatMap((word) =>
      withKey(word.under, key).map(({ terms, under }) => ({
        word: found(word.terms[0]),
        why: terms.join(" "),
        spans: under.map(readSpan),
      })),
    );
  return { broken: read("broken"), conditional: read("conditional") };
}

function readSpan({ terms: [from = "", , below = ""] }: Fact): Span {
  return { from: found(rankOf(from)), below: rankOf(below) };
}

/** Of broken words that a peer announces, and conditional ones that it lacks. */
export function causesOf(
  { broken, conditional }: Caveats,
  announcedVersion: unknown,
  announced: Set<string>,
): Map<string, Cause> {
  const causes = new Map<string, Cause>();
  if (broken.length + conditional.length === 0) return causes;
  const version = String(announcedVersion);
  const rank = rankOf(version);
  for (const { word, why, spans } of broken) {
    if (rank === undefined || !announced.has(word) || causes.has(word))
      continue;
    if (isInSpans(rank, spans)) causes.set(word, { kind: "broken", why });
  }
  // Only advice hangs on the age, so `1.7` may pass for `1.7.0` here.
  const age = rank ?? rankOf(`${version}.0`) ?? rankOf(`${version}.0.0`);
  for (const { word, why, spans } of conditional) {
    if (announced.has(word)) continue;
    causes.set(word, { kind: ageAmong(age, spans), why });
  }
  return causes;
}

function ageAmong(rank: string | undefined, spans: Span[]): Cause["kind"] {
  if (rank === undefined || spans.length === 0) return "age unknown";
  return isInSpans(rank, spans) ? "new enough" : "too old";
}
