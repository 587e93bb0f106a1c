import { PLACEHOLDER, withYaml } from "./fixes.js";
import type { Rule } from "./rule.js";

export const revived: Rule = {
  id: "revived",
  severity: "error",
  title: "A retired word is back, or a word became provisional",
  explanation: `Retiring is final: agents built since then may announce the word or not, whatever they can do. Add a new word instead.

\`provisional\` unfreezes a word, so it can be set only at first adoption, for words that are older than the registry. To add such a word once a lock is released, leave \`provisional\` out, list all that the word covers, and say in \`tightens\` that the fleet already announces it.`,

  onChange(change, { sources }) {
    if (change.kind === "word-revived") {
      return {
        place: sources.registry("words", change.word),
        word: change.word,
        what: `${change.word} was released as retired, and is back.`,
        consequence: "Silent: agents announce it or not regardless of what they can do.",
        fix: withYaml("Add a word with a new name, and retire this one again:", [
          `retired: ${PLACEHOLDER}`,
        ]),
      };
    }
    if (change.kind !== "provisional-set") return undefined;
    return {
      place: sources.registry("words", change.word, "provisional"),
      word: change.word,
      what: `${change.word} is marked provisional after first adoption.`,
      consequence: "Silent: it could then be widened under agents that already announce it.",
      fix: 'Delete "provisional". If the word is new to the registry and agents already announce it, list all that it covers now, since it is frozen once released, and give it "tightens: The fleet already announces it."',
    };
  },
};
