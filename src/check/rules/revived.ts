import { PLACEHOLDER } from "../../contract/fixes.js";
import { changeRule } from "./change-rule.js";
import { setInWord } from "./fixes.js";

export const revived = changeRule({
  id: "revived",
  severity: "error",
  title: "A retired word is back, or a word became provisional",
  explanation: `Retiring a word is final. Agents built since then may announce it or not, whatever they can do, so it no longer tells you anything. Add a new word instead.

A word marked \`provisional\` is not frozen: it may be edited while you work out what old agents mean by it. So you can set that mark only before the first lock is released, on words that are older than the registry.

If you find such a word later, add it without \`provisional\`, list all that it covers, and say in its \`tightens\` that the fleet already announces it.`,

  example: {
    story: "A released word is marked provisional, so that it could be edited.",
    edits: {
      "capabilities.yaml": `
   lxc:
+    provisional: true`,
    },
    finds: "lxc is marked provisional after first adoption.",
  },

  on: {
    "word-revived": ({ word }, { sources, receiver }) => ({
      place: sources.registry("words", word),
      word,
      what: `${word} was released as retired, and is back.`,
      fails: "silent",
      consequence: `${receiver}s announce it or not regardless of what they can do.`,
      advice: "Add a word with a new name, and retire this one again.",
      ways: [{ title: `Retire ${word} again.`, edits: [setInWord(word, "retired", PLACEHOLDER)] }],
    }),

    "provisional-set": ({ word }, { sources, receiver }) => ({
      place: sources.registry("words", word, "provisional"),
      word,
      what: `${word} is marked provisional after first adoption.`,
      fails: "silent",
      consequence: `it could then be widened under ${receiver}s that already announce it.`,
      advice: `Delete "provisional". If the word is new to the registry and ${receiver}s already announce it, list all that it covers now, since it is frozen once released, and give it "tightens: The fleet already announces it."`,
      ways: [
        {
          title: `Delete "provisional" from ${word}.`,
          edits: [{ kind: "remove", path: ["words", word, "provisional"] }],
        },
      ],
    }),
  },
});
