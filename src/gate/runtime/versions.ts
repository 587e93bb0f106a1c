const SEMVER = /^v?(\d+\.\d+\.\d+)(?:-([\dA-Za-z.-]+))?(?:\+([\dA-Za-z.-]+))?$/;

function isDigits(part: string): boolean {
  return /^\d+$/.test(part);
}

/**
 * A text that sorts as the version does, or nothing if it is not semver. It
 * reads what npm's `semver` reads: blanks, a `v` and build metadata are dropped.
 */
export function rankOf(version: string): string | undefined {
  const match = version.length > 256 ? null : SEMVER.exec(version.trim());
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
    isDigits(part) ? `#${String(1000 + part.length)}${part}` : `@${part}`,
  );
  return ranks.join(" ") + (preRelease.length > 0 ? "" : " ~");
}

/** The versions from one rank up to, and without, another. */
export interface Span {
  from: string;
  below: string | undefined;
}

export function isInSpans(rank: string, spans: Span[]): boolean {
  return spans.some(
    ({ from, below }) => rank >= from && (below === undefined || rank < below),
  );
}
