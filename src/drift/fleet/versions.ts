import parse from "semver/functions/parse.js";
import { compareText } from "../../base/collections.js";
import { escapeCodePoint, visible } from "../../base/phrases.js";

/** What is used of semver's class. The library's types lead here, and its users lack semver's. */
export interface Version {
  version: string;
  compare(other: Version): number;
  compareMain(other: Version): number;
}

/** `v1.10` is 1.10.0. What is not a version at all gives nothing. */
export function versionOf(text: string): Version | undefined {
  const padded = text.replace(/^v?(\d+\.\d+)(?=$|[-+])/i, "$1.0").replace(/^v?(\d+)$/i, "$1.0.0");
  return (parse(padded, { loose: true }) as Version | null) ?? undefined;
}

/** Whether a `broken` range can hold it. That takes more than `versionOf` does. */
export function isSemver(text: string): boolean {
  return parse(text) !== null;
}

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
