// Holds the working tree's field and enum numbers to the ledger, where the chain does not reach:
// to other lines, and to a forced release that was reverted.

import { uniqueBy } from "../../base/collections.js";
import { allEntries, type Contract } from "../../contract/contract.js";
import { sentTypes } from "../../contract/reach.js";
import { isBehind } from "../../contract/releases.js";
import { nextFreeNumber } from "../../contract/types.js";
import { isFieldUse } from "../../contract/uses.js";
import type { Change } from "../compare/changes.js";
import { counterparts, numbersIn, typesAs } from "../compare/counterparts.js";
import { errorsBetween } from "../compare/errors.js";
import { type NumberCollision, numberCollisions } from "../compare/number-collisions.js";
import { type Ledger, membersOf, retypedBy, sourcesOf } from "./ledger.js";
import { memberSubject, type Topic, wireSubjects } from "./subjects.js";
import { onThisLine, type Running } from "./timeline.js";

export function takenNumbers(ledger: Ledger): Change[] {
  const { claimants, claims, tree } = ledger;
  const claiming = new Set(
    [...claims].flatMap(([subject, releases]) => (subject.startsWith("member") ? releases : [])),
  );
  const found = claimants
    .filter((release) => release.line !== "this" || claiming.has(release))
    .flatMap((release) => [
      ...numberCollisions(release, tree, (type, number) => {
        const member = memberSubject(type, number);
        // A number that it only reserves is taken too, unless it dropped a field of ours.
        const isSpare = [release, ...sourcesOf(release)].every(
          ({ contract }) => !membersOf(tree)(contract).has(member),
        );
        return claims.get(member)?.includes(release) || (isSpare && release.line !== "this");
      }).flatMap((collision) => againstClaim(ledger, release, collision)),
      ...droppedBy(ledger, release),
    ]);
  return uniqueBy(found, (change) =>
    "number" in change ? memberSubject(change.type, change.number) : change,
  );
}

function againstClaim(
  ledger: Ledger,
  claimant: Running,
  { theirName, ...collision }: NumberCollision,
): Change[] {
  const { tree, nearest } = ledger;
  const { type, name, number } = collision;
  const member = memberSubject(type, number);
  const has = (contract: Contract): boolean => membersOf(tree)(contract).has(member);
  const agrees = (contract: Contract): boolean =>
    has(contract) &&
    numberCollisions(claimant, contract, (its, each) => {
      return each === number && counterparts(its, contract, tree).includes(type);
    }).length === 0;
  const isReleased = nearest.some(({ contract }) => has(contract));
  if (isReleased && !has(claimant.contract)) return [];

  // Once a release of this line has agreed, the chain answers for the number, as long as it is kept.
  const ours = onThisLine(ledger);
  const isKeptSince = (first: Running): boolean =>
    ours.every((each) => !isBehind(first, each) || has(each.contract));
  if (ours.some((each) => isKeptSince(each) && agrees(each.contract))) return [];

  // In JSON, one number under two names is two members.
  const isRename =
    theirName !== undefined &&
    !(tree.json || claimant.contract.json) &&
    ledger.running.includes(claimant) &&
    (shareWord(tree, claimant.contract, member) ||
      (claimant.line !== "this" && ledger.everyLock().some(agrees)));
  if (isRename) {
    const use = tree.messages.has(type)
      ? ({ kind: "field", type, field: number } as const)
      : undefined;
    // The note was shown with the release that brought the new name.
    return isReleased ? [] : [{ kind: "renamed", type, name, was: theirName, use }];
  }
  const excused = retypedBy(claimant, tree).get(member);
  return [{ ...collision, excused, isReleased, free: freeEverywhere(ledger, type) }];
}

/** Whether one word covers this member on both lines. */
function shareWord(tree: Contract, theirs: Contract, member: Topic): boolean {
  const wordsIn = (contract: Contract): string[] =>
    allEntries(contract).flatMap(({ word, entry: { use } }) => {
      const subjects = wireSubjects({ kind: "addition", use }, contract, tree);
      return word !== undefined && subjects.includes(member) ? word : [];
    });
  return wordsIn(tree).some((word) => wordsIn(theirs).includes(word));
}

function freeEverywhere({ claimants, tree }: Ledger, type: string): number {
  const types = [tree, ...claimants.map(({ contract }) => contract)].flatMap((contract) =>
    typesAs(type, contract, tree),
  );
  return nextFreeNumber(
    types.flatMap(numbersIn),
    types.flatMap(({ reserved }) => reserved),
  );
}

/** The fields that this line sends, and that another line had and took out before this release. */
function droppedBy({ tree }: Ledger, release: Running): Change[] {
  if (release.line === "this") return [];
  const members = membersOf(tree);
  const isDroppedFrom = (releases: Running[], member: Topic): boolean =>
    !members(release.contract).has(member) &&
    releases.some(({ contract }) => members(contract).has(member));
  // The chain takes a fork's fields for released. One that was taken out again is still an addition.
  //
  //   fork ── HEAD      the fork and HEAD have field 3, and v1.0 never did
  //     └─── v1.0
  const forks = release.parents.filter(({ draftOf }) => draftOf);
  const unnamed = (forks.length > 0 ? errorsBetween(release.contract, tree) : []).filter(
    (change) =>
      change.kind === "addition" &&
      isFieldUse(change.use) &&
      wireSubjects(change, tree, tree).some(
        (member) => isDroppedFrom(forks, member) && !isDroppedFrom(sourcesOf(release), member),
      ),
  );
  if (release.line !== "hotfix") return unnamed;
  const dropped = [...tree.messages.values()]
    .filter(({ name }) => sentTypes(tree).has(name))
    .flatMap(({ name: type, fields }) => [...fields.keys()].map((field) => ({ type, field })))
    .filter(({ type, field }) => isDroppedFrom(sourcesOf(release), memberSubject(type, field)))
    .filter(({ type }) => typesAs(type, release.contract, tree).length > 0);
  return [
    ...unnamed,
    ...dropped.map(
      (at): Change => ({
        kind: "dropped-elsewhere",
        use: { kind: "field", ...at },
        where: release.label,
      }),
    ),
  ];
}
