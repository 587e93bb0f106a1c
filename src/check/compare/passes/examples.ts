// The pass over released words' examples.
// In: the comparison. Out: examples that were added, edited or deleted.
import type { Word } from "../../../contract/contract.js";
import { sortedExamples, spellExample } from "../../../contract/example-spelling.js";
import type { Example } from "../../../contract/examples.js";
import { evaluateExample } from "../../../contract/semantics/examples.js";
import { type Carried, carryExample } from "../carry-example.js";
import type { ExampleChange } from "../changes.js";
import type { Comparison } from "../comparison.js";

export function diffExamples(comparison: Comparison): ExampleChange[] {
  return [...comparison.before.words.values()].flatMap((was) => {
    const is = comparison.after.words.get(was.name);
    const status = comparison.status({ word: was.name });
    const isHeld = status === "frozen" || status === "edited";
    return is && isHeld && (was.examples || is.examples) ? diffWord(comparison, was, is) : [];
  });
}

function diffWord(comparison: Comparison, before: Word, after: Word): ExampleChange[] {
  const word = before.name;
  const released = sortedExamples(before).map((each) => carryExample(comparison, "before", each));
  const next = sortedExamples(after).map((each) => carryExample(comparison, "after", each));
  const [releasedKeys, nextKeys] = [released, next].map(
    (all) => new Set(all.map(({ key }) => key)),
  );
  const added = new Set(next.filter(({ key }) => !releasedKeys?.has(key)));
  const missing = released.filter(({ key }) => !nextKeys?.has(key));
  const lost = missing.filter((each) => !isOutlived(comparison, after, each));

  // An edited example looks like one lost and one added. To report it once, pair each lost example
  // with an added one: first with one that sends the same message, then with any.
  const edits = new Map<Carried, Example>();
  for (const isExact of [true, false]) {
    for (const was of lost.filter((each) => !edits.has(each))) {
      const is = [...added].find(({ sendKey }) => !isExact || sendKey === was.sendKey);
      if (is && added.delete(is)) edits.set(was, is.example);
    }
  }
  const isReworded = after.reworded.length > before.reworded.length;
  return [
    ...missing.map((was): ExampleChange => {
      const spelled = spellExample(comparison.before, was.example);
      if (!lost.includes(was)) return { kind: "example-outlived", word, was: spelled };
      const isPermitted = isReworded || before.provisional === true;
      const restored =
        was.isWhole && was.inNext ? spellExample(comparison.after, was.inNext) : undefined;
      return {
        kind: "example-changed",
        word,
        was: restored ?? spelled,
        example: edits.get(was),
        isPermitted,
      };
    }),
    ...[...added].map(({ example }): ExampleChange => ({ kind: "example-added", word, example })),
  ];
}

/**
 * Whether the example may go because fields that it set were deleted: it cannot be written any
 * more, its command is gone, or what is left no longer needs the word.
 */
function isOutlived(
  { after }: Comparison,
  word: Word,
  { inNext, isWhole, lostArm }: Carried,
): boolean {
  if (!inNext || lostArm) return true;
  return (
    !isWhole && word.covers.length > 0 && !evaluateExample(after, inNext).needs.includes(word.name)
  );
}
