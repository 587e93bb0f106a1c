// Whether an agent can be sent what a word covers and, where it cannot, why.

import { derived, ensure } from "../../base/collections.js";
import { type Broken, brokenIn, type Contract, unwrapped } from "../../contract/contract.js";
import { isBelow, sinceOf } from "../../contract/versions.js";
import type { Cohort, Kind } from "./roster.js";
import { hasWord } from "./word-list.js";

export type Lack = { word: string } & (
  | { cause: "unannounced" }
  /** It announces the word, and its version is in this `broken` range, or has no number. */
  | { cause: "broken"; range: string; why: string }
  /** It announces the word, and is below `oldest`. Only `--word` and `--retire` count this. */
  | { cause: "outdated" }
  /** It is not known to be too old for the word, which depends on the host or the build. */
  | { cause: "conditional"; why: string }
);

/** One word's answer for each build. Builds that lack it for one cause get one object. */
export type LackOf = (build: Kind & Pick<Cohort, "semver">) => Lack | undefined;

/** An export does not say which of `agents` a row is, so a condition of any of them counts. */
export function conditionOf({ agents }: Contract, word: string): string | undefined {
  const conditions = [...agents.values()].flatMap(
    ({ conditional }) => conditional?.get(word) ?? [],
  );
  return conditions.length > 0 ? [...new Set(conditions.map(unwrapped))].join(" ") : undefined;
}

/** How many `oldest` an announcement is below. Both directions' count, unless its words show one. */
function oldestMissed(contract: Contract, { version, words }: Kind): number {
  const sides = contract.reverse ? [contract, contract.reverse] : [contract];
  const own = sides.find((side) => words.some((word) => side.words.has(word)));
  return (own ? [own] : sides).filter(
    ({ oldest }) => oldest !== undefined && isBelow(version, oldest),
  ).length;
}

/**
 * How many of these words, which are of one direction, an announcement lacks.
 * Where no word is asked about, what counts is whether it is below `oldest`.
 */
export function lackCounter(contract: Contract, names: string[]): (kind: Kind) => number {
  if (names.length === 0) return derived((kind: Kind) => oldestMissed(contract, kind));
  const all = names.map((name) =>
    askedLacksOf(contract.words.has(name) ? contract : (contract.reverse ?? contract), name),
  );
  return derived((kind: Kind) => all.filter((lackOf) => lackOf(kind)).length);
}

/** For a word that is asked about. The gate sends nothing to an agent below `oldest`. */
export function askedLacksOf(contract: Contract, name: string): LackOf {
  const { oldest } = contract;
  const lackOf = lacksOf(contract, name);
  if (oldest === undefined) return lackOf;
  const outdated: Lack = { word: name, cause: "outdated" };
  const isOutdated = derived(({ version }: Kind) => isBelow(version, oldest));
  return (build) => lackOf(build) ?? (isOutdated(build) ? outdated : undefined);
}

export function lacksOf(contract: Contract, name: string): LackOf {
  const word = contract.words.get(name);
  const unannounced: Lack = { word: name, cause: "unannounced" };
  const why = word?.retired === undefined ? conditionOf(contract, name) : undefined;
  if (!word?.broken && why === undefined)
    return (build) => (hasWord(build.words, name) ? undefined : unannounced);

  const conditional =
    why === undefined ? undefined : ({ word: name, cause: "conditional", why } as const);
  const since = sinceOf(word?.since);
  const brokenLack = derived(
    ({ range, why }: Broken): Lack => ({ word: name, cause: "broken", range, why: unwrapped(why) }),
  );
  const brokenByVersion = new Map<string, Lack | null>();
  return (build) => {
    if (!hasWord(build.words, name)) {
      const isOlder = since && build.semver?.compare(since) === -1;
      return conditional && !isOlder ? conditional : unannounced;
    }
    if (!word?.broken) return undefined;
    const lack = ensure(brokenByVersion, build.version, () => {
      const broken = brokenIn(word, build.version);
      return broken ? brokenLack(broken) : null;
    });
    return lack ?? undefined;
  };
}
