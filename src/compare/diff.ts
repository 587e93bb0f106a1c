import type { Contract } from "../model/contract.js";
import type { Change } from "./changes.js";
import { compare } from "./comparison.js";
import { diffAdditions } from "./passes/additions.js";
import { diffCovers } from "./passes/covers.js";
import { diffVerdicts } from "./passes/promises.js";
import { diffRoots } from "./passes/roots.js";
import { diffStrays } from "./passes/unpaired.js";
import { diffWire } from "./passes/wire.js";
import { diffWords } from "./passes/words.js";

/** What `next` changes. With nothing released, that is only its words. */
export function diff(released: Contract | undefined, next: Contract): Change[] {
  if (!released)
    return [...next.words.keys()].map((word) => ({ kind: "word-added", word, adopted: true }));
  if (released === next) return [];
  const comparison = compare(released, next);
  // In this order: each step passes over the sites where an earlier one found the cause.
  const wire = diffWire(comparison);
  const covers = diffCovers(comparison);
  const verdicts = diffVerdicts(comparison);
  const additions = diffAdditions(comparison, wire.members);
  return [
    ...diffWords(released, next),
    ...covers,
    ...diffStrays(comparison),
    ...verdicts,
    ...wire.changes,
    ...additions,
    ...diffRoots(comparison),
  ];
}
