import type { Refusal } from "./api.js";
import { shown, type WordFacts } from "./findings.js";

/** Each span is the versions from one up to, and without, another. */
export interface Versions {
  why: string;
  spans: [from: string, below?: string][];
}

/**
 * For a word that some versions get wrong, or that depends on the host. The
 * spans of `conditional` are the versions that are new enough for it.
 */
export function caveats(
  broken: Versions[],
  conditional?: Versions,
): NonNullable<WordFacts["causeFor"]> {
  return (word, version, has) => {
    const rank = rankOf(version);
    const last = rankOf(version, LAST_PRE_RELEASE);
    const why = (has ? broken.find((of) => !rank || isIn(rank, last, of)) : conditional)?.why;
    if (why === undefined) return undefined;
    if (has || !conditional) {
      const lead = rank ? "In this version," : "Its version has no number, so it may be one where";
      const sentence = ` ${lead} ${word} is broken: ${why}`;
      return { why, sentence, list: "broken", isNewEnough: true };
    }
    const isNewEnough = isIn(rank, rank, conditional);
    const sentence = ` ${word} depends on the host or the build: ${why}`;
    return isNewEnough || !rank || conditional.spans.length === 0
      ? { why, sentence, list: "conditional", isNewEnough }
      : { why, sentence: ` Even after an update,${sentence}` };
  };
}

/** A version with no number cannot be cleared, so it is below any `oldest`. */
export function belowOldest(side: string, version: string, oldest: string): Refusal | undefined {
  const rank = rankOf(version);
  if (!oldest || (rank && rank >= (rankOf(oldest) ?? "~"))) return undefined;
  const cause = rank ? "is outdated" : "has no number in its version, so it counts as outdated";
  const message = `${side} ${shown(version)} ${cause}. The oldest that is served is ${oldest}.`;
  return { reason: "outdated", missing: [], uses: [], agentVersion: version, message };
}

/** Whether a span has any of the ranks from `first` to `last`. */
export function isIn(first = "", last = "", { spans }: Versions): boolean {
  return spans.some(
    ([from, below = ""]) => last >= (rankOf(from) ?? "~") && first < (rankOf(below) ?? "~"),
  );
}

export const SEMVER = /^v?(\d+\.\d+\.\d+)(?:-([\dA-Za-z.-]+))?(?:\+([\dA-Za-z.-]+))?$/;

export const DOTTED = /(?<!\d)(\d+(?:\.\d+)+)[-._~ ]?([a-z]*)/i;
export const MARKER = /^(?:alpha|beta|rc|pre|preview|prerelease|dev|snapshot|nightly|canary)$/i;
/** Seven digits may be a commit's id, unless they follow a `v` or are a date. */
export const ALONE = /^(?:v\d+|\d{1,6}|20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{0,6})$/i;
export const FIRST_PRE_RELEASE = "#10010";
export const LAST_PRE_RELEASE = "@~";

/**
 * A text that sorts as the version does, or nothing if it has no number.
 * What is not semver goes by its first dotted numbers, or a number on its own.
 * `1.4.0rc1` may be any pre-release of 1.4.0, and ranks as `preRelease`.
 */
export function rankOf(version: unknown, preRelease = FIRST_PRE_RELEASE): string | undefined {
  const text = String(version);
  const [, dotted = "", word = ""] = DOTTED.exec(text) ?? [];
  const [alone = ""] = ALONE.exec(text) ?? [];
  const digits = dotted || alone.replace(/v/i, "");
  if (digits === "") return undefined;
  const numbers = digits.split(".").map(Number);
  const release = semverRank([...numbers, 0, 0].slice(0, 3).join("."));
  return semverRank(text) ?? (MARKER.test(word) ? release?.replace("~", preRelease) : release);
}

/** As npm's `semver` reads it: blanks, a `v` and build metadata are dropped. */
export function semverRank(text: string): string | undefined {
  const match = text.length > 256 ? null : SEMVER.exec(text.trim());
  if (!match) return undefined;
  const [release = [], preRelease = [], build = []] = match
    .slice(1)
    .map((parts: string | undefined) => parts?.split("."));
  const parts = [...release, ...preRelease];
  if ([...parts, ...build].includes("")) return undefined;
  if (parts.some((part) => /^0\d+$/.test(part))) return undefined;
  if (!release.map(Number).every(Number.isSafeInteger)) return undefined;
  // A number is below a text, and any pre-release is below the release.
  const ranks = parts.map((part) =>
    /^\d+$/.test(part) ? `#${String(1000 + part.length)}${part}` : `@${part}`,
  );
  return ranks.join(" ") + (preRelease.length > 0 ? "" : " ~");
}
