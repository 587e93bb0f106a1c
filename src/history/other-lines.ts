// What the working tree owes to releases that it does not descend from. Each keeps the words and
// numbers that it was the first to have. For all else, this line answers to the lock that the other
// line started from.
import { announcedCollisions, announcedUnlike } from "../compare/announced-collisions.js";
import type { Change } from "../compare/changes.js";
import {
  type NumberCollision,
  numberCollisions,
  numbersOf,
  otherMeaningOfWord,
} from "../compare/collisions.js";
import { diff } from "../compare/diff.js";
import { pairTypes } from "../compare/pairs.js";
import { removal } from "../compare/passes/words.js";
import { allEntries, type Contract } from "../model/contract.js";
import { type History, type OtherLine, type Release, runningNearest } from "../model/releases.js";
import { nextFreeNumber } from "../model/types.js";
import { isFieldUse } from "../model/uses.js";
import { derived, ensure, uniqueBy } from "../support/collections.js";

interface Other extends OtherLine {
  release?: Release;
  /** The contracts that it got words and numbers from. */
  sources: Contract[];
  /** The words that it was the first on its line to have. */
  words: string[];
}

export interface OtherLines {
  /** For a release of this line, the words that another line had first, with another meaning. */
  contested: Map<Release, string[]>;
  /** `released` is the nearest release on this line. */
  changes(released: Contract | undefined, next: Contract): Change[];
}

export function otherLinesOf(history: History, isGone: (release: Release) => boolean): OtherLines {
  const running = history.releases.filter((release) => !isGone(release));
  const ours = running.filter(({ isOnThisLine }) => isOnThisLine);
  const withWords = (line: Omit<Other, "words">): Other => ({
    ...line,
    words: [...line.contract.words.keys()].filter(
      (name) => !line.sources.some(({ words }) => words.has(name)),
    ),
  });
  // The lock at a fork was only a draft, unless it is that of HEAD's own tag.
  const isDraft = ({ shippedAs, commit }: Release): boolean =>
    shippedAs !== undefined && !history.atHead.some((tag) => tag.commit === commit);
  const others = running.flatMap((release) => {
    const contract = release.isOnThisLine ? undefined : release.contract();
    if (!contract) return [];
    const parents = runningNearest(release.parents, (each) => isGone(each) || isDraft(each));
    const sources = parents.flatMap((each) => each.contract() ?? []);
    return [withWords({ label: release.label, release, contract, sources })];
  });

  // Once a release of this line agrees on a word, the comparisons along this line keep it so.
  const contested = new Map<Release, string[]>();
  const unsettled = others.flatMap((other) =>
    other.words.flatMap((word) => {
      const holders = ours.filter((release) => release.contract()?.words.has(word));
      const agreeing = holders.findIndex(
        (release) =>
          !otherMeaningOfWord(other.contract, release.contract() ?? other.contract, word),
      );
      const first = holders.find(({ shippedAs }) => !shippedAs);
      const wasFirst = !first || (other.release?.time ?? 0) <= first.time;
      for (const release of wasFirst ? holders.slice(0, agreeing < 0 ? undefined : agreeing) : [])
        ensure(contested, release, () => []).push(word);
      return agreeing < 0 ? [{ other, word, wasFirst }] : [];
    }),
  );

  const changes: OtherLines["changes"] = (released, next) => {
    const moved = released === next ? undefined : history.tip();
    const tip =
      moved &&
      withWords({
        ...moved,
        sources: [moved.inherited, released].filter((each) => each !== undefined),
      });
    const claims = [
      ...unsettled,
      ...(tip?.words.map((word) => ({ other: tip, word, wasFirst: true })) ?? []),
    ];
    const words = claims.flatMap(({ other, word, wasFirst }): Change[] => {
      const was = other.contract.words.get(word);
      if (was && !next.words.has(word)) {
        const isHeld = other.release && history.everyLock().some((lock) => lock.words.has(word));
        return isHeld ? [removal(other.contract, was)] : [];
      }
      const found = otherMeaningOfWord(other.contract, next, word);
      if (!found || (found.promisesMore && !wasFirst)) return [];
      return [
        {
          kind: "word-taken",
          word,
          where: other.label,
          meaning: found.meaning,
          isReleased: released?.words.has(word),
        },
      ];
    });
    const lines = tip ? [...others, tip] : others;
    const announced = lines.flatMap((other) => {
      const isOwn = (word: string): boolean =>
        !other.sources.some(({ words }) => words.get(word)?.announced);
      // A word that is new there is among the claims.
      const isAddedLater = (word: string): boolean => isOwn(word) && !other.words.includes(word);
      return [
        ...announcedCollisions(other, isOwn, released, next),
        ...announcedUnlike(other, isAddedLater, released, next),
      ];
    });
    const all = [
      ...uniqueBy(words, (change) => ("word" in change ? change.word : change)),
      ...uniqueBy(announced, ({ word, risk }) => `${word} ${risk === "unlike" ? "sure" : risk}`),
      ...numberChanges(history, ours, lines, released, next),
    ];
    // HEAD's own tag binds from the first edit, so advice that suits a draft would fail next.
    const isTagged = history.atHead.some((tag) => !isGone(tag));
    return all.map((each) => (isTagged && "where" in each ? { ...each, isReleased: true } : each));
  };
  return { contested, changes };
}

function numberChanges(
  history: History,
  ours: Release[],
  lines: Other[],
  released: Contract | undefined,
  next: Contract,
): Change[] {
  const numbers = derived((contract: Contract) => numbersOf(contract, next));
  const has = (
    contract: Contract | undefined,
    { type, number }: { type: string; number: number },
  ): boolean => contract !== undefined && numbers(contract).has(`${type} ${number}`);
  const found = lines.flatMap((other) => {
    const retyped = retypedBy(other, next);
    const isNew = (type: string, number: number): boolean =>
      retyped.has(`${type} ${number}`) ||
      !other.sources.some((each) => has(each, { type, number }));
    const differing = derived((contract: Contract) =>
      numberCollisions(other, contract, () => true),
    );
    const agrees = (contract: Contract | undefined, collision: NumberCollision): boolean =>
      contract !== undefined &&
      has(contract, collision) &&
      !differing(contract).some(
        ({ number, meaning }) => number === collision.number && meaning === collision.meaning,
      );
    return numberCollisions(other, next, isNew).flatMap(({ theirName, ...collision }): Change[] => {
      const { type, name, number } = collision;
      if (!has(other.contract, collision) && has(released, collision)) return [];
      const excused = retyped.get(`${type} ${number}`);
      const isRename =
        theirName !== undefined &&
        other.release !== undefined &&
        (shareWord(other.contract, next, type, number) ||
          history.everyLock().some((lock) => agrees(lock, collision)));
      if (!isRename)
        return ours.some((release) => agrees(release.contract(), collision))
          ? []
          : [{ ...collision, excused, isReleased: has(released, collision) }];
      const use = next.messages.has(type)
        ? ({ kind: "field", type, field: number } as const)
        : undefined;
      const isShown = released && has(released, collision) && !agrees(released, collision);
      return isShown ? [] : [{ kind: "renamed", type, name, was: theirName, use }];
    });
  });
  return uniqueBy(found, (change) =>
    "number" in change ? `${change.type} ${change.number}` : change,
  ).map((change) =>
    change.kind === "number-taken" ? { ...change, free: freeEverywhere(change, lines) } : change,
  );
}

/** The sent fields whose shape a release changed, as "type number" here, and whether it was excused. */
function retypedBy({ release, sources, contract }: Other, next: Contract): Map<string, boolean> {
  const changes = release ? sources.flatMap((source) => diff(source, contract)) : [];
  return new Map(
    changes.flatMap((change) => {
      if (change.kind !== "shape-changed" || change.reply || !isFieldUse(change.use)) return [];
      const { type, field } = change.use;
      const pairs = pairTypes(contract, next).of.before.get(type) ?? [];
      return pairs.map(({ after }) => [`${after.name} ${field}`, change.excused] as const);
    }),
  );
}

/** Whether one word covers this number, of a field or of an enum, on both lines. */
function shareWord(other: Contract, next: Contract, type: string, number: number): boolean {
  const wordsOn = (contract: Contract, types: string[]): string[] =>
    allEntries(contract).flatMap(({ word, entry: { use } }) => {
      if (word === undefined || !isFieldUse(use)) return [];
      const holds = contract.messages.get(use.type)?.fields.get(use.field)?.type;
      const isOn =
        use.kind === "value" && holds === type
          ? use.value === number
          : types.includes(use.type) && use.field === number;
      return isOn ? [word] : [];
    });
  const theirTypes = pairTypes(other, next)
    .of.after.get(type)
    ?.map(({ before }) => before.name);
  const theirs = wordsOn(other, theirTypes ?? []);
  return wordsOn(next, [type]).some((word) => theirs.includes(word));
}

function freeEverywhere({ type, free }: { type: string; free: number }, lines: Other[]): number {
  const types = lines.flatMap(
    ({ contract }) => contract.messages.get(type) ?? contract.enums.get(type) ?? [],
  );
  const used = types.flatMap((each) => [...("fields" in each ? each.fields : each.values).keys()]);
  return nextFreeNumber(
    [free - 1, ...used],
    types.flatMap(({ reserved }) => reserved),
  );
}
