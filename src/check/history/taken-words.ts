// Holds the working tree's words and announcements to the ledger, where the chain does not reach.

import { uniqueBy } from "../../base/collections.js";
import { brokenIn, type Contract, liveWords, meansIn, type Word } from "../../contract/contract.js";
import { isWithin } from "../../contract/ranges.js";
import { isSince, latest } from "../../contract/releases.js";
import {
  announcedCollisions,
  announcedUnlike,
  isAnnouncedAlike,
} from "../compare/announced-collisions.js";
import type { Change } from "../compare/changes.js";
import { errorsBetween } from "../compare/errors.js";
import { removal } from "../compare/passes/words.js";
import { growthOf, otherMeaning, unkeptBy } from "../compare/word-collisions.js";
import { isRetired, type Ledger, sourcesOf } from "./ledger.js";
import { wordOf } from "./subjects.js";
import { onThisLine, type Running } from "./timeline.js";

export function takenWords(ledger: Ledger): Change[] {
  const { claimants, claims } = ledger;
  const others = claimants.filter(({ line }) => line !== "this");
  const claimed = others.flatMap((release) =>
    [...release.contract.words.values()]
      .filter(({ name }) => claims.get(`word ${name}`)?.includes(release))
      .map((word) => ({ release, word })),
  );
  const meanings = [
    ...claimed.flatMap(({ release, word }) => againstOwner(ledger, release, word)),
    ...shippedWithLess(ledger, claimed),
  ];
  return [
    ...uniqueBy(meanings, wordOf),
    ...takenAnnouncements(ledger),
    ...latest(others).flatMap((release) => brokenOnlyIn(ledger, release)),
  ];
}

/** For a word that another line was the first there to ship. */
function againstOwner(ledger: Ledger, owner: Running, their: Word): Change[] {
  const { tree, opposite, nearest } = ledger;
  const { name: word } = their;
  const where = owner.label;
  if (opposite?.words.has(word))
    return [{ kind: "word-taken", word, where, meaning: "is a word of the other direction" }];
  if (!tree.words.has(word)) {
    if (owner.line === "ahead") return [];
    if (ledger.everyLock().some(({ words }) => words.has(word)))
      return [removal(owner.contract, their)];
    const isNews = owner.line === "hotfix" && their.retired === undefined;
    return isNews ? [{ kind: "word-elsewhere", word, where }] : [];
  }
  // A backport may copy a later wording.
  const meaningFor = (ours: Contract): string | undefined => {
    const copied = ledger.claimants.find(
      (each) => isSince(owner, each) && meansIn(each.contract, word) === meansIn(ours, word),
    );
    return otherMeaning(word, (copied ?? owner).contract, ours, tree.words);
  };
  const meaning = meaningFor(tree);
  // Once a release of this line has agreed, the chain answers for what became of the word.
  const agrees = ({ contract, draftOf }: Running): boolean =>
    !draftOf &&
    contract.words.has(word) &&
    !contract.words.get(word)?.provisional &&
    !meaningFor(contract);
  if (!meaning || onThisLine(ledger).some(agrees)) return [];
  const isReleased = nearest.some(({ contract }) => contract.words.has(word));
  return [{ kind: "word-taken", word, where, meaning, isReleased }];
}

/**
 * A release that narrowed a word by force announces more than it can do, and so may those after it.
 * So does a backport that left a command out, once no other word guards that command.
 *
 *     v1 ── v2 ── HEAD      v2 took `start` out of `force`, and HEAD puts it back
 */
function shippedWithLess(
  { claimants, claims, tree }: Ledger,
  claimed: { release: Running; word: Word }[],
): Change[] {
  const narrowed = claimants.flatMap((release) =>
    sourcesOf(release)
      .flatMap((source) => errorsBetween(source.contract, release.contract))
      .flatMap((change) => (change.kind === "covers-shrank" ? { release, name: change.word } : [])),
  );
  const partial = claimed
    .map(({ release, word: { name } }) => ({ release, name }))
    .filter(({ release, name }) => {
      const ours = claims.get(`word ${name}`)?.filter(({ line }) => line === "this") ?? [];
      const wholes = [tree, ...ours.map(({ contract }) => contract)];
      return wholes.some((whole) => isPartial(name, release.contract, whole));
    });
  return [...narrowed, ...partial].flatMap(({ release: first, name }): Change[] => {
    const word = tree.words.get(name);
    if (!word || isRetired(tree, name)) return [];
    const lacking = claimants
      .filter((each) => isSince(first, each) && !isCalledBroken(word, each))
      .flatMap((release) =>
        unkeptBy(name, release.contract, tree).flatMap((change) =>
          change.kind === "covers-grew" ? { release: release.name, entry: change.entry } : [],
        ),
      );
    const releases = [...new Set(lacking.map(({ release }) => release))];
    const entry = lacking[0]?.entry;
    return entry ? [{ kind: "shipped-with-less", word: name, entry, releases }] : [];
  });
}

function isPartial(word: string, backport: Contract, whole: Contract): boolean {
  return (
    whole.words.has(word) &&
    growthOf(word, backport, whole).length > 0 &&
    unkeptBy(word, backport, whole).length === 0
  );
}

/** A commit has no version to go by. There, any range that is newer than the commit will do. */
function isCalledBroken(word: Word, { name, contract }: Running): boolean {
  const version = /\d+\.\d+\.\d+.*$/.exec(name)?.[0];
  if (version !== undefined) return brokenIn(word, version) !== undefined;
  return word.broken?.some(({ range }) => !isWithin(range, rangesOf(contract, word))) === true;
}

function rangesOf({ words }: Contract, { name }: Word): string[] {
  return words.get(name)?.broken?.map(({ range }) => range) ?? [];
}

/** Agents go on sending what their release announced, whatever has become of its word since. */
function takenAnnouncements({ claimants, claims, nearest, tree }: Ledger): Change[] {
  if (!liveWords(tree).some(({ announced }) => announced)) return [];
  const released = nearest[0]?.contract;
  const found = claimants.flatMap((release) => {
    const claimsIt = (word: string): boolean =>
      claims.get(`announcement ${word}`)?.includes(release) === true;
    if (release.line === "this") {
      const hasMoved = (word: string): boolean =>
        claimsIt(word) && !isAnnouncedAlike(release.contract, tree, word);
      return announcedCollisions(release, hasMoved, released, tree);
    }
    // A word that is new there has been held to its owner already.
    const isOlder = (word: string): boolean =>
      claimsIt(word) && !claims.get(`word ${word}`)?.includes(release);
    return [
      ...announcedCollisions(release, claimsIt, released, tree),
      ...announcedUnlike(release, isOlder, released, tree),
    ];
  });
  return uniqueBy(found, ({ word, risk }) => `${word} ${risk === "possible"}`);
}

/** The versions that the last release of another line calls broken, and this line never has. */
function brokenOnlyIn(ledger: Ledger, release: Running): Change[] {
  if (release.line === "ahead") return [];
  const ours = [ledger.tree, ...onThisLine(ledger).map(({ contract }) => contract)];
  return liveWords(ledger.tree).flatMap((word) =>
    (release.contract.words.get(word.name)?.broken ?? [])
      .filter(({ range }) => !ours.some((contract) => isWithin(range, rangesOf(contract, word))))
      .map(
        (broken): Change => ({
          kind: "broken-elsewhere",
          word: word.name,
          where: release.label,
          ...broken,
        }),
      ),
  );
}
