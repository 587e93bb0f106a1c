import type SemVer from "semver/classes/semver.js";
import parse from "semver/functions/parse.js";
import { compareText } from "../support/collections.js";
import { escapeCodePoint, visible } from "../support/phrases.js";

/** `v1.10` is 1.10.0. What is not a version at all gives nothing. */
export function versionOf(text: string): SemVer | undefined {
  const padded = text.replace(/^v?(\d+\.\d+)(?=$|[-+])/i, "$1.0").replace(/^v?(\d+)$/i, "$1.0.0");
  return parse(padded, { loose: true }) ?? undefined;
}

/** Oldest first. What is not a version comes last. */
export function sortVersions(versions: Iterable<string>): string[] {
  return [...new Set(versions)]
    .map((text) => ({ text, version: versionOf(text) }))
    .sort(
      (a, b) =>
        (a.version && b.version
          ? a.version.compare(b.version)
          : Number(!a.version) - Number(!b.version)) || compareText(a.text, b.text),
    )
    .map(({ text }) => text);
}

/** Text from an agent, short and on one line. */
export function shown(text: string): string {
  const line = visible(text.length > 130 ? `${text.slice(0, 128)}…` : text).replace(
    /[\n\t]/g,
    escapeCodePoint,
  );
  return line || "(none)";
}
