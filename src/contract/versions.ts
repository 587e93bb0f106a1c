// How a version is read, in a hello as in the registry. Each gate's `rankOf` reads it the same way.
import parse from "semver/functions/parse.js";

/** What is used of semver's class. The library's types lead here, and its users lack semver's. */
export interface Version {
  version: string;
  compare(other: Version): number;
  compareMain(other: Version): number;
}

/**
 * As semver where it is one, and else by its first dotted numbers, or a number on its own:
 * `k8s-1.5 (abc123)` is 1.5.0, and `2026.04.03` is 2026.4.3. Other digits may be a commit's id, so
 * `abc123` gives nothing, as does a number from 2^53 up.
 */
export function versionOf(text: string): Version | undefined {
  const numbers = /(?<!\d)\d+(?:\.\d+)+|(?<=^v?)\d+$/i.exec(text)?.[0].split(".").map(Number);
  if (!numbers) return undefined;
  const [major, minor = 0, patch = 0] = numbers;
  return ((parse(text) ?? parse(`${major}.${minor}.${patch}`)) as Version | null) ?? undefined;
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
  const versions = texts.flatMap((text) => versionOf(text ?? "") ?? []);
  return versions.sort((a, b) => a.compare(b)).at(-1)?.version;
}
