// A word goes to a line that may lack some of the commands and fields that it covers.
//
//   v1 ── v2 ── v3      v2 has `snap` under a word; v3 has `dry` with [stop, snap]
//    └─── v1.1          has `dry` with [stop], and its agents are never sent a `snap`
import { entriesOf, liveWords, membersOf, same, sameUse, spell, tidy } from "./tree.js";

const firstWith = (word, past) => past.find((tree) => word in tree.words);

/** Copies a word and what it covers, but no command, and no message that only holds a flag of it. */
function copy(word, from, to) {
  to.words[word] = structuredClone(from.words[word]);
  if (from.announced[word]) to.announced[word] = from.announced[word];
  if (from.promises[word]) to.promises[word] = from.promises[word];
  for (const { field, member } of from.words[word]) {
    if (member && from.types[field] === "message" && !(field in to.types)) continue;
    to.types[field] ??= from.types[field];
    const isNamed = (each) =>
      entriesOf(from).some((entry) => sameUse(entry, { field, member: each }));
    // A message comes with the flags that it was born with.
    const born = membersOf(from, field).filter((each) => each === 1 && !isNamed(each));
    for (const each of member ? [member] : born)
      to.members[`${field}.${each}`] ??= from.members[`${field}.${each}`];
  }
}

/** The commands and fields that `word` names in `from`, and that `tree` lacks. */
const leftOut = (word, from, tree) =>
  from.words[word]
    .flatMap((entry) => [entry.field, ...(entry.with ?? [])])
    .filter((field) => !(field in tree.types));

/** The words that keep a whole command or field from the agents that lack them. */
const wordsOver = (tree, field) =>
  liveWords(tree).filter((word) => tree.words[word].some((entry) => sameUse(entry, { field })));

/** Every word that some line has relied on, in leaving something out of another. */
export const guardsOf = (past) =>
  past.flatMap((tree) =>
    liveWords(tree).flatMap((word) => {
      const first = firstWith(word, past);
      return leftOut(word, first, tree).flatMap((field) => wordsOver(first, field));
    }),
  );

/** Gives each word all that it first covered, as far as the tree has that. */
export function completed(tree, past) {
  const result = structuredClone(tree);
  // In the order of their birth, so that a message is there before a flag inside it.
  const born = new Set(past.flatMap((each) => Object.keys(each.words)));
  for (const word of born)
    if (liveWords(tree).includes(word)) copy(word, firstWith(word, past), result);
  return tidy(result);
}

/** Whether a line may take a word: its agents are kept from the rest, and claim no other word. */
function isSafe(word, from, tree, past) {
  const isGuard = (each) => !(each in tree.words) && !past.some((old) => old.retired[each]);
  const isGuarded = (field) => {
    const words = wordsOver(from, field);
    const isHarmless = Object.values(from.harmless).some((entry) => sameUse(entry, { field }));
    return words.length > 0 && words.every(isGuard) && !isHarmless;
  };
  const own = from.announced[word];
  const skipsLevel = Object.entries(from.announced).some(
    ([other, { by, number }]) =>
      by === "level" && own?.by === by && number < own.number && !(other in tree.words),
  );
  return leftOut(word, from, tree).every(isGuarded) && !skipsLevel;
}

export function backport(tree, { pick, elsewhere, past, careful }) {
  const choices = elsewhere.toReversed().flatMap((from) =>
    liveWords(from)
      .filter((word) => !(word in tree.words))
      .toReversed()
      .flatMap((word) => {
        const result = structuredClone(tree);
        copy(word, from, result);
        return careful && !isSafe(word, from, result, past) ? [] : [{ word, from, result }];
      }),
  );
  const { word, from, result } = pick(choices) ?? {};
  if (!word) return;
  // Even the word's own field may be forgotten, which nothing else keeps from this line's agents.
  const own = from.words[word][0]?.field;
  if (!careful && !(own in tree.types) && pick([false, false, true])) delete result.types[own];
  const before = tidy(result);
  Object.assign(tree, careful ? completed(result, past) : before);
  const without = leftOut(word, from, tree).map(
    (field) => ` without ${spell(from, { field }).use}`,
  );
  const grown = liveWords(tree).filter((each) => !same(tree.words[each], before.words[each]));
  return `backport ${word}${without.join(",")}${grown.map((each) => `; complete ${each}`).join("")}`;
}
