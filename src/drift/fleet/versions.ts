import { compareText } from "../../base/collections.js";
import { escapeCodePoint, visible } from "../../base/phrases.js";
import { type Version, versionOf } from "../../contract/versions.js";

/** A version's place among those of a fleet, and its numbers. */
export interface Ranked {
  rank: number;
  semver?: Version;
}

/** Oldest first. What is not a version comes last. */
export function rankVersions(versions: Iterable<string>): Map<string, Ranked> {
  const sorted = [...new Set(versions)]
    .map((text) => ({ text, semver: versionOf(text) }))
    .sort(
      (a, b) =>
        (a.semver && b.semver
          ? a.semver.compare(b.semver)
          : Number(!a.semver) - Number(!b.semver)) || compareText(a.text, b.text),
    );
  return new Map(sorted.map(({ text, semver }, rank) => [text, { rank, semver }]));
}

/** Text from an agent, short and on one line. */
export function shown(text: string): string {
  const line = visible(text.length > 130 ? `${text.slice(0, 128)}…` : text).replace(
    /[\n\t]/g,
    escapeCodePoint,
  );
  return line || "(none)";
}
