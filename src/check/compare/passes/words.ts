// The pass over each word's own keys, such as `means`, `retired` and `broken`.
// In: two contracts. Out: words that were added, removed, retired, revived or reworded, and
// versions that are newly broken, or no longer.
import {
  type Broken,
  type Contract,
  mayAnnounce,
  unwrapped,
  type Word,
} from "../../../contract/contract.js";
import { isWithin } from "../../../contract/ranges.js";
import { spellShort } from "../../../contract/spelling.js";
import type { WordChange } from "../changes.js";

export function diffWords(before: Contract, after: Contract): WordChange[] {
  const changes: WordChange[] = [];
  const added = new Map<string, string>();
  for (const { name: word, means, provisional } of after.words.values()) {
    if (provisional && !before.words.get(word)?.provisional)
      changes.push({ kind: "provisional-set", word });
    if (before.words.has(word)) continue;
    changes.push({ kind: "word-added", word, adopted: false });
    added.set(unwrapped(means), word);
  }
  for (const was of before.words.values()) {
    const word = was.name;
    const is = after.words.get(word);
    if (!is) {
      changes.push({ ...removal(before, was), renamedTo: added.get(unwrapped(was.means)) });
      continue;
    }
    if (was.retired === undefined && is.retired !== undefined)
      changes.push({ kind: "word-retired", word });
    if (was.retired !== undefined && is.retired === undefined)
      changes.push({ kind: "word-revived", word });
    changes.push(...diffMeans(was, is));
    if (is.retired !== undefined) changes.push(...unannounced(before, after, word));
  }
  for (const is of after.words.values()) changes.push(...diffBroken(before.words.get(is.name), is));
  return changes;
}

function unannounced(before: Contract, after: Contract, word: string): WordChange[] {
  return [...after.agents.values()].flatMap((is): WordChange[] => {
    const was = before.agents.get(is.name);
    const isDropped = was && mayAnnounce(was, word) && !mayAnnounce(is, word);
    return isDropped ? [{ kind: "retired-unannounced", word, agent: is.name }] : [];
  });
}

export function removal(before: Contract, was: Word): WordChange & { kind: "word-removed" } {
  const announced = was.announced && spellShort(before, was.announced);
  return { kind: "word-removed", word: was.name, was, announced };
}

/** Only the versions count: a range may be respelled or split, and its reason edited. */
function diffBroken(before: Word | undefined, after: Word): WordChange[] {
  if (before?.broken === after.broken) return [];
  const [was, is] = [before?.broken ?? [], after.broken ?? []];
  const beyond = (some: Broken[], others: Broken[]): Broken[] => {
    const ranges = others.map(({ range }) => range);
    return some.filter(({ range }) => !ranges.includes(range) && !isWithin(range, ranges));
  };
  const word = after.name;
  return [
    ...beyond(is, was).map((each): WordChange => ({ kind: "broken-added", word, ...each })),
    ...beyond(was, is).map((each): WordChange => ({ kind: "broken-dropped", word, ...each })),
  ];
}

function diffMeans(before: Word, after: Word): WordChange[] {
  if (before.means === after.means && before.reworded.length + after.reworded.length === 0)
    return [];
  const word = before.name;
  const was = unwrapped(before.means);
  // The order of the reasons does not count: two branches that were merged may each have released
  // them in another order.
  const released = before.reworded.map(unwrapped);
  const reasons: string[] = [];
  for (const reason of after.reworded) {
    const at = released.indexOf(unwrapped(reason));
    if (at >= 0) released.splice(at, 1);
    else reasons.push(reason);
  }
  if (released.length > 0) return [{ kind: "reworded-edited", word, was: before.reworded }];
  if (reasons.length > 0) return [{ kind: "reworded", word, was, reasons }];
  if (was === unwrapped(after.means)) return [];
  return [{ kind: "means-changed", word, was, provisional: before.provisional === true }];
}
