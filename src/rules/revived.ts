import { changeRule } from "./change-rule.js";
import { PLACEHOLDER } from "./fixes.js";

export const revived = changeRule({
  id: "revived",
  severity: "error",
  title: "A retired word is back, or a word became provisional",
  explanation: `Retiring is final: agents built since then may announce the word or not, whatever they can do. Add a new word instead.

\`provisional\` unfreezes a word, so it can be set only at first adoption, for words that are older than the registry. To add such a word once a lock is released, leave \`provisional\` out, list all that the word covers, and say in \`tightens\` that the fleet already announces it.`,

  on: {
    "word-revived": ({ word }, { sources }) => ({
      place: sources.registry("words", word),
      word,
      what: `${word} was released as retired, and is back.`,
      fails: "silent",
      consequence: "agents announce it or not regardless of what they can do.",
      advice: "Add a word with a new name, and retire this one again:",
      yaml: [`retired: ${PLACEHOLDER}`],
    }),

    "provisional-set": ({ word }, { sources }) => ({
      place: sources.registry("words", word, "provisional"),
      word,
      what: `${word} is marked provisional after first adoption.`,
      fails: "silent",
      consequence: "it could then be widened under agents that already announce it.",
      advice:
        'Delete "provisional". If the word is new to the registry and agents already announce it, list all that it covers now, since it is frozen once released, and give it "tightens: The fleet already announces it."',
    }),
  },
});
