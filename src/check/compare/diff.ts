// The comparison, from end to end. docs/architecture.md follows one change through it.
// In: the released contract and the next one. Out: the changes that the rules judge.
//
// Each file in passes/ asks one question, and says which at its head. A pass treats an entry by the
// status of its word (`WordStatus`, in comparison.ts).

import type { Contract } from "../../contract/contract.js";
import type { Change } from "./changes.js";
import { compare, withStatus } from "./comparison.js";
import { diffAdditions } from "./passes/additions.js";
import { diffAnnounced } from "./passes/announced.js";
import { closedAtAdoption, diffClosing, withClosed } from "./passes/closing.js";
import { diffCovers } from "./passes/covers.js";
import { diffExamples } from "./passes/examples.js";
import { diffFlagsBeside } from "./passes/flags-beside.js";
import { withJsonNames } from "./passes/json-names.js";
import { diffOldest } from "./passes/oldest.js";
import { diffPromises } from "./passes/promises.js";
import { diffRequired } from "./passes/required.js";
import { diffRoots } from "./passes/roots.js";
import { diffUnpaired } from "./passes/unpaired.js";
import { diffValidation } from "./passes/validation.js";
import { diffWire } from "./passes/wire.js";
import { diffWords } from "./passes/words.js";
import { diffTurned, turnedLike } from "./turned.js";

export interface DiffOptions {
  /** Only the errors will be read, so the notes on what lists refuse are not worked out. */
  isForErrors?: boolean;
  /** It is one step of a history, which judges `oldest` once, against all of its releases. */
  isInHistory?: boolean;
}

/**
 * What `next` changes. With nothing released, that is only its words. This compares two contracts
 * and knows no history: to judge a change, call `check` or `plan`.
 */
export function diff(
  released: Contract | undefined,
  next: Contract,
  { isForErrors, isInHistory }: DiffOptions = {},
): Change[] {
  if (!released) {
    const added = [...next.words.keys()].map(
      (word): Change => ({ kind: "word-added", word, adopted: true }),
    );
    const starred = next.harmless.filter(({ innerStar }) => innerStar);
    return [
      ...added,
      ...starred.map((source): Change => ({ kind: "harmless-changed", source })),
      ...closedAtAdoption(next),
    ];
  }
  if (released === next) return [];
  const comparison = compare(turnedLike(released, next), next);
  const wire = diffWire(comparison);
  const covers = diffCovers(comparison, wire.renumbered);
  const isFaulty = (word: string): boolean => comparison.status({ word }) === "faulty";
  const hasFaulty = [released, next].some(({ words }) => [...words.keys()].some(isFaulty));
  const ofFaultyWords = (hasFaulty ? comparison.sites.all : []).filter(
    (site) => withStatus(comparison, [...site.before, ...site.after], "faulty").length > 0,
  );
  // One cause makes one finding, so the later passes skip the sites that already have an error.
  const reported = new Set([...ofFaultyWords, ...wire.renumbered, ...covers.reported]);
  const promises = diffPromises(comparison, reported);
  const closing = isForErrors
    ? { changes: [], ofTightening: new Map() }
    : diffClosing(comparison, reported, promises);
  const additions = diffAdditions(comparison, wire.members, reported);
  return [
    ...diffWords(released, next).map((change) => withClosed(change, closing.ofTightening)),
    ...(isInHistory ? [] : diffOldest({ nearest: [released], all: [released] }, next)),
    ...diffExamples(comparison),
    ...covers.changes,
    ...diffUnpaired(comparison),
    ...diffAnnounced(comparison),
    ...promises,
    ...closing.changes,
    ...withJsonNames(comparison, wire.changes),
    ...additions,
    ...diffRequired(comparison),
    ...diffRoots(comparison),
    ...diffValidation(comparison),
    ...diffTurned(released, next),
    ...(isForErrors ? [] : diffFlagsBeside(comparison, additions)),
  ];
}
