// How a version is read, in a hello as in the registry. Each gate's `rankOf` reads it the same way.
import parse from "semver/functions/parse.js";

/** What is used of semver's class. The library's types lead here, and its users lack semver's. */
export interface Version {
  version: string;
  compare(other: Version): number;
  compareMain(other: Version): number;
}

const DOTTED = /(?<!\d)(\d+(?:\.\d+)+)[-._~ ]?([a-z]*)/i;
const MARKER = /^(?:alpha|beta|rc|pre|preview|prerelease|dev|snapshot|nightly|canary)$/i;
/** Seven digits or more may be a commit's id, unless they follow a `v` or are a date and time. */
const ALONE = /^(?:v\d+|\d{1,6}|20\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])\d{0,6})$/i;

/**
 * As semver where it is one, and else by its first dotted numbers, or a number on its own:
 * `k8s-1.5 (abc123)` is 1.5.0, and `2026.04.03` is 2026.4.3. Other digits may be a commit's id, so
 * `abc123` gives nothing, as does a number from 2^53 up. `1.4.0rc1` is 1.4.0-0: see `releaseAfter`.
 */
export function versionOf(text: string): Version | undefined {
  const numbers = DOTTED.exec(text)?.[1] ?? ALONE.exec(text)?.[0].replace(/v/i, "");
  if (!numbers) return undefined;
  const [major, minor = 0, patch = 0] = numbers.split(".").map(Number);
  const plain = `${major}.${minor}.${patch}${isMarked(text) ? "-0" : ""}`;
  return ((parse(text) ?? parse(plain)) as Version | null) ?? undefined;
}

function isMarked(text: string): boolean {
  return MARKER.test(DOTTED.exec(text)?.[2] ?? "");
}

/**
 * For a pre-release that is not semver, the release that it leads to. It may be any pre-release of
 * that one, since no spelling sorts safely: `rc10` is below `rc2`, and `rc.10` is below `rc1`.
 */
export function releaseAfter(text: string): string | undefined {
  return isMarked(text) && !parse(text) ? versionOf(text)?.version.replace(/-0$/, "") : undefined;
}

/** A version that cannot be read cannot be cleared, so it is below any. */
export function isBelow(version: string, oldest: string): boolean {
  const [own, floor] = [versionOf(version), versionOf(oldest)];
  return !own || !floor || own.compare(floor) < 0;
}

/** A `since` is free text. `1.8` is a version there, and `1.8 or 2.1` is not. */
export function sinceOf(since = ""): Version | undefined {
  const text = since.trim();
  return /^[\w.+-]+$/.test(text) ? versionOf(text) : undefined;
}

/** As semver. It passes over what is no version, since `since` is free text. */
export function highest(texts: (string | undefined)[]): string | undefined {
  const versions = texts.flatMap((text = "") => versionOf(releaseAfter(text) ?? text) ?? []);
  return versions.sort((a, b) => a.compare(b)).at(-1)?.version;
}
