// The ledger: who claims each subject, over every running release on any line.
//
// A release *claims* what it was the first on its line to ship, or shipped in a new form. A claim
// with no other behind it is an *owner's*. Two lines may each own one subject, as after a backport.
//
// Say that a hotfix adds the field `force = 3`, and the word `force` with [stop]. On main, a field
// `retries = 3` is then a collision (taken-numbers.ts), and so is `force` with [stop, start]
// (taken-words.ts). If main copies the word and releases it, the word has two owners that agree.
// A word whose owners disagree must be retired. A number with no running owner is free.
//
// The numbers of this line's sound releases are left out, since the chain holds those.

import { derived, ensure } from "../../base/collections.js";
import type { Contract } from "../../contract/contract.js";
import { isBehind, latest } from "../../contract/releases.js";
import { isAnnouncedAlike } from "../compare/announced-collisions.js";
import type { Change } from "../compare/changes.js";
import { counterparts, numbersIn } from "../compare/counterparts.js";
import { changesBetween, errorsBetween, isError } from "../compare/errors.js";
import { growthOf, otherMeaning, unkeptBy } from "../compare/word-collisions.js";
import { memberSubject, type Topic, wireSubjects } from "./subjects.js";
import type { Running, Timeline } from "./timeline.js";

export interface Ledger extends Timeline {
  /** The running releases but for forks, which nobody runs, and then the target branch's tip. */
  claimants: Running[];
  /** Oldest first. */
  claims: Map<Topic, Running[]>;
}

export function ledgerOf(timeline: Timeline): Ledger {
  const claimants = [...timeline.running.filter(({ draftOf }) => !draftOf), ...tipOf(timeline)];
  const claims = new Map<Topic, Running[]>();
  for (const release of claimants)
    for (const subject of claimsOf(release, timeline.tree))
      ensure(claims, subject, () => []).push(release);
  return { ...timeline, claimants, claims };
}

/** The tip claims what it has added since HEAD left it, so that two open branches cannot collide. */
function tipOf(timeline: Timeline): Running[] {
  const { nearest, tree } = timeline;
  const tip = nearest[0]?.contract === tree ? undefined : timeline.tip();
  if (!tip) return [];
  const unreleased = (contract: Contract, parents: Running[]): Running => ({
    ...{ name: tip.label, label: tip.label, commit: "", line: "ahead", bit: 0n, ancestors: 0n },
    ...{ contract, parents },
  });
  const base = tip.inherited ? [unreleased(tip.inherited, [])] : [];
  return [unreleased(tip.contract, [...base, ...nearest])];
}

/** The releases that this one got its words and numbers from. */
export function sourcesOf({ parents }: Running): Running[] {
  return latest(parents.flatMap((parent) => (parent.draftOf ? sourcesOf(parent) : parent)));
}

function claimsOf(release: Running, tree: Contract): Topic[] {
  const { contract } = release;
  const sources = sourcesOf(release).map((each) => each.contract);
  const claims: Topic[] = [];
  for (const { name, announced, provisional } of contract.words.values()) {
    const before = sources.flatMap(({ words }) => words.get(name) ?? []);
    const isFrozen = !provisional && before.every((word) => word.provisional);
    if (before.length === 0 || isFrozen) claims.push(`word ${name}`);
    if (announced && !sources.some((source) => isAnnouncedAlike(contract, source, name)))
      claims.push(`announcement ${name}`);
  }
  // The chain holds this line's numbers, unless a release was forced in over an error. A revert may
  // then drop them without reserving them.
  //
  //   v1 ── v2 ── v3 ── HEAD      v2 adds field 3 with no word, v3 reverts that, and 3 stays taken
  const isForced = sources.some((source) => errorsBetween(source, contract).length > 0);
  if (release.line === "this" && !isForced) return claims;
  const added = [...membersOf(tree)(contract)].filter(
    (member) => !sources.some((source) => membersOf(tree)(source).has(member)),
  );
  return [...claims, ...added, ...retypedBy(release, tree).keys()];
}

/** The fields and enum values that a contract has in the types that the working tree has too. */
export const membersOf = derived((tree: Contract) =>
  derived((contract: Contract): Set<Topic> => {
    const types = [...contract.messages.values(), ...contract.enums.values()];
    return new Set(
      types.flatMap((type) =>
        counterparts(type.name, contract, tree).flatMap((name) =>
          numbersIn(type).map((number) => memberSubject(name, number)),
        ),
      ),
    );
  }),
);

/** The sent fields whose shape a release changed, each with whether its reviewer excused that. */
export function retypedBy(release: Running, tree: Contract): Map<Topic, boolean> {
  return new Map(
    sourcesOf(release)
      .flatMap((source) => changesBetween(source.contract, release.contract))
      .flatMap((change) =>
        change.kind === "shape-changed" && !change.reply
          ? wireSubjects(change, release.contract, tree).map((each) => [each, change.excused])
          : [],
      ),
  );
}

export function ownersOf({ claims, running }: Ledger, subject: Topic): Running[] {
  const released = (claims.get(subject) ?? []).filter((each) => running.includes(each));
  return released.filter((each) => !released.some((other) => isBehind(other, each)));
}

/** The chain knows one meaning for each word. Where a word has two owners, the ledger decides. */
export function overruled(ledger: Ledger, change: Change, from: Contract, to: Contract): Change[] {
  if (!isError(change, to)) return [change];
  switch (change.kind) {
    case "covers-grew":
      if (completesBackport(ledger, change.word, from, to)) return [];
      return withTwoMeanings(ledger, change, `word ${change.word}`, to);
    case "covers-shrank":
    case "means-changed":
      return withTwoMeanings(ledger, change, `word ${change.word}`, to);
    case "announced-changed":
      return withTwoMeanings(ledger, change, `announcement ${change.word}`, to);
    default:
      return [change];
  }
}

/**
 * A backport may gain what it left out, along with the words that guard it.
 *
 *     v1.0 ── v2.0 ── v3.0      has `dry` with [stop, snap]
 *       └─── v1.1 ── HEAD       v1.1 has `dry` with [stop], and HEAD brings `snap` too
 */
function completesBackport(ledger: Ledger, word: string, from: Contract, to: Contract): boolean {
  const owners = ownersOf(ledger, `word ${word}`);
  return (
    owners.some(({ contract }) => growthOf(word, contract, to).length === 0) &&
    owners.length > 1 &&
    unkeptBy(word, from, to).length === 0
  );
}

/**
 * To put back one of two meanings is to lose the other, so the only way out is to retire the word.
 *
 *     v1.0 ── v2.0 ── HEAD      v2.0 shipped `force` with [start]
 *       └─── v1.1 ────┘         v1.1 shipped it with [stop]
 */
function withTwoMeanings(
  ledger: Ledger,
  error: Change & { word: string },
  subject: Topic,
  to: Contract,
): Change[] {
  const { word } = error;
  const owners = ownersOf(ledger, subject);
  const differ = (one: Running, other: Running): string | undefined =>
    otherMeaning(word, other.contract, one.contract) &&
    otherMeaning(word, one.contract, other.contract);
  const [found] = owners.flatMap((one) =>
    owners.flatMap((other) => {
      const meaning = one === other ? undefined : differ(one, other);
      const isNews = meaning && (otherMeaning(word, one.contract, to) || isRetired(to, word));
      return isNews ? [{ where: one.label, meaning }] : [];
    }),
  );
  if (!found) return [error];
  return isRetired(to, word) ? [] : [{ kind: "word-taken", word, ...found, isReleased: true }];
}

export function isRetired({ words }: Contract, word: string): boolean {
  return words.get(word)?.retired !== undefined;
}
