// The pass over how words are announced, where that is not by their names.
// In: the comparison. Out: the released words whose `announced` changed. A retired word keeps its
// own, and loading refuses two words with one, so no new word can take it.

import { spellShort } from "../../model/spelling.js";
import { lastName } from "../../model/types.js";
import { type FieldUse, localKey } from "../../model/uses.js";
import type { Change } from "../changes.js";
import type { Comparison } from "../comparison.js";

export function diffAnnounced({ before, after, of }: Comparison): Change[] {
  const isSame = (was: FieldUse, is: FieldUse | undefined): boolean => {
    if (!is || localKey(was) !== localKey(is)) return false;
    const pairs = of.before.get(was.type);
    return pairs
      ? pairs.every((pair) => pair.after.name === is.type)
      : lastName(was.type) === lastName(is.type);
  };
  return [...after.words.values()].flatMap(({ name: word, announced: is, retired }): Change[] => {
    const old = before.words.get(word);
    const was = old?.announced;
    if (was) {
      const isGone =
        retired !== undefined &&
        !is &&
        !of.before.get(was.type)?.some((pair) => pair.after.fields.has(was.field));
      return isSame(was, is) || isGone
        ? []
        : [
            {
              kind: "announced-changed",
              word,
              was: spellShort(before, was),
              provisional: old.provisional === true,
            },
          ];
    }
    return old && is ? [{ kind: "announced-set", word }] : [];
  });
}
