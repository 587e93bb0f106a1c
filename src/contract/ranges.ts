// Semver ranges, pre-releases included. The command line loads this file only when it is called.
import Range from "semver/classes/range.js";
import SemVer from "semver/classes/semver.js";
import validRange from "semver/ranges/valid.js";
import { releaseAfter, versionOf } from "./versions.js";

/** The versions from one up to, and without, another. With no `below`, all the later ones. */
export interface Span {
  from: string;
  below?: string;
}

interface Interval {
  from: SemVer;
  below?: SemVer;
}

const OPTIONS = { includePrerelease: true };
const LOWEST = new SemVer("0.0.0-0");

/** What is wrong with the text as a range, in words that follow it. */
export function rangeFault(range: string): string | undefined {
  const parts = range.split("||");
  // The library reads nothing as every version.
  if (parts.some((part) => part.trim() === ""))
    return parts.length > 1 ? 'has nothing on one side of a "||"' : "is empty";
  try {
    const empty = parts.find((part) => intervalsOf(part).length === 0);
    if (empty === undefined) return undefined;
    return parts.length > 1
      ? `has a part that no version is in: ${empty.trim()}`
      : "has no version in it";
  } catch {
    return "is not a semver range";
  }
}

/** A version that cannot be read is in no range. `1.4.0rc1` is in each that has a pre-release of 1.4.0. */
export function isInRange(version: string, range: string): boolean {
  const parsed = versionOf(version);
  if (!parsed) return false;
  const release = releaseAfter(version);
  if (!release) return rangeOf(range).test(parsed.version);
  return intervalsOf(range).some(
    ({ from, below }) => from.compare(release) < 0 && endsBefore(new SemVer(parsed.version), below),
  );
}

/** The versions in any of the ranges, lowest first. Ranges with the same versions give equal spans. */
export function spansOf(ranges: string[]): Span[] {
  return merged(ranges).map(({ from, below }) => ({
    from: from.version,
    ...(below && { below: below.version }),
  }));
}

/** Whether each version in the range is in one of the others. */
export function isWithin(range: string, others: string[]): boolean {
  const outer = merged(others);
  return intervalsOf(range).every((inner) =>
    outer.some(
      ({ from, below }) => from.compare(inner.from) <= 0 && !endsBefore(below, inner.below),
    ),
  );
}

function merged(ranges: string[]): Interval[] {
  const all: Interval[] = [];
  for (const next of ranges.flatMap(intervalsOf).sort((a, b) => a.from.compare(b.from))) {
    const last = all.at(-1);
    if (!last || endsBefore(last.below, next.from)) all.push(next);
    else if (endsBefore(last.below, next.below)) last.below = next.below;
  }
  return all;
}

/** An operator, and a version such as `2026.04.x`, `agent-v1.5` or `1.5.0.175`. */
const BOUND = /(?<=^|[\s|])([<>=~^]*) *([a-z_-]*(\d+(?:\.\d+)*)(?:\.[x*])*)(?=$|[\s|])/gi;

/** A version in it that is not semver goes by its first three numbers, as in a hello. */
function rangeOf(range: string): Range {
  const respelled = range.replace(BOUND, (all, operator: string, text: string, dotted: string) => {
    const numbers = dotted.split(".").map(Number);
    // Read as `<1.5.0`, `<1.5.0.175` would clear 1.5.0.174. Left as it is, it is refused.
    const losesVersions = numbers.length > 3 && ["<", ">"].includes(operator);
    return validRange(text) || losesVersions ? all : operator + numbers.slice(0, 3).join(".");
  });
  return new Range(respelled, OPTIONS);
}

function intervalsOf(range: string): Interval[] {
  return rangeOf(range).set.flatMap((comparators) => {
    let from = LOWEST;
    let below: SemVer | undefined;
    for (const { operator, semver, value } of comparators) {
      if (value === "") continue;
      if (!operator.startsWith("<")) {
        const start = operator === ">" ? successor(semver) : semver;
        if (start.compare(from) > 0) from = start;
      }
      if (!operator.startsWith(">")) {
        const end = operator === "<" ? semver : successor(semver);
        if (endsBefore(end, below)) below = end;
      }
    }
    return endsBefore(from, below) ? [{ from, below }] : [];
  });
}

/** An end that is absent comes after every version. */
function endsBefore(end: SemVer | undefined, other: SemVer | undefined): boolean {
  return end !== undefined && (other === undefined || end.compare(other) < 0);
}

/** No version lies between 1.5.0 and 1.5.1-0, nor between 1.5.0-rc and 1.5.0-rc.0. */
function successor({ major, minor, patch, prerelease, version }: SemVer): SemVer {
  return new SemVer(prerelease.length > 0 ? `${version}.0` : `${major}.${minor}.${patch + 1}-0`);
}
