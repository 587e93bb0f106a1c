import type { WordFacts } from "./findings.js";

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
    const why = (has ? broken.find((of) => isIn(rank, of)) : conditional)?.why;
    if (why === undefined) return undefined;
    if (has || !conditional) {
      const sentence = ` In this version, ${word} is broken: ${why}`;
      return { why, sentence, list: "broken", isNewEnough: true };
    }
    // Only advice hangs on the age, so `1.7` may pass for `1.7.0` here.
    const age = rank ?? rankOf(`${version}.0`) ?? rankOf(`${version}.0.0`);
    const isNewEnough = isIn(age, conditional);
    const sentence = ` ${word} depends on the host or the build: ${why}`;
    return isNewEnough || age === undefined || conditional.spans.length === 0
      ? { why, sentence, list: "conditional", isNewEnough }
      : { why, sentence: ` Even after an update,${sentence}` };
  };
}

export function isIn(rank: string | undefined, { spans }: Versions): boolean {
  return spans.some(
    ([from, below = ""]) =>
      rank !== undefined && rank >= (rankOf(from) ?? "") && rank < (rankOf(below) ?? "~"),
  );
}

export const SEMVER = /^v?(\d+\.\d+\.\d+)(?:-([\dA-Za-z.-]+))?(?:\+([\dA-Za-z.-]+))?$/;

/**
 * A text that sorts as the version does, or nothing if it is not semver. It
 * reads what npm's `semver` reads: blanks, a `v` and build metadata are dropped.
 */
export function rankOf(version: unknown): string | undefined {
  const text = String(version);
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
