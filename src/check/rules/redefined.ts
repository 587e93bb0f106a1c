import type { Contract } from "../../contract/contract.js";
import { describeExample } from "../../contract/example-spelling.js";
import { type Edit, PLACEHOLDER } from "../../contract/fixes.js";
import { changeRule } from "./change-rule.js";
import { setInWord } from "./fixes.js";

export const redefined = changeRule({
  id: "redefined",
  severity: "error",
  title: "A released word's promise was rewritten",
  explanation: `Some of what a word promises never shows in a message, such as waiting for a guest to stop. The word's \`means\` is the only record of that, so it is frozen once the word is released. Breaking its lines in other places is no change.

To say the same thing better, edit \`means\` and append your reason to the word's \`reworded\` list. The earlier entries of that list must stay as they are, and a merge keeps those of both branches. To promise something else, add a word.

A word's \`examples\` are part of its promise, so editing or deleting a released one also takes a new \`reworded\` entry. That goes for each step and effect, and for the order of steps. The order of examples or of effects does not count, nor do the names of fields and types. If a field leaves the protocol, take it out of the examples; one that is left with nothing to show may go.

A word's \`announced\` is frozen like its name, even if the word is provisional or retired: agents in the field go on sending the same bit or value. To have it announced in another way, add a word.`,

  example: {
    story: "The agent gains a behaviour, and the old promise is edited to include it.",
    edits: {
      "capabilities.yaml": `
   lxc:
-    means: The agent starts and stops containers.
+    means: The agent starts and stops containers, and waits until they have.`,
    },
    finds:
      'lxc is released, and its "means" changed from "The agent starts and stops containers.".',
  },

  on: {
    "announced-changed": ({ word, was }, { sources, receiver }) => ({
      place: sources.registry("words", word, "announced"),
      word,
      what: `${word} is released, and is no longer announced by ${was}.`,
      fails: "silent",
      consequence: `${receiver}s go on sending what they did, and would be trusted with another ability, or none.`,
      advice: "Put it back, even if the word is retired, and give a new ability a new word.",
      ways: [
        {
          title: `Put back the "announced" of ${word}.`,
          edits: [setInWord(word, "announced", was)],
        },
      ],
    }),

    "reworded-edited": (change, { contract, sources, receiver }) => ({
      place: sources.registry("words", change.word, "reworded"),
      word: change.word,
      what: `A released entry of "reworded" in ${change.word} was edited or deleted.`,
      consequence: `Reviewers would lose the record of why its promise reads differently from what old ${receiver}s were built for.`,
      advice: "Put these released entries back, and keep any others beside them.",
      ways: [
        {
          title: 'Put the released entries of "reworded" back.',
          edits: [restoreReasons(contract, change.word, change.was)],
        },
      ],
    }),

    "example-changed": ({ word, was, example }, { contract, sources, receiver }) => ({
      place: (example && sources.example?.(example)) ?? sources.registry("words", word, "examples"),
      word,
      what: `${word} is released, and one of its examples was ${example ? "edited" : "deleted"}. It was: ${describeExample(was)}.`,
      fails: "silent",
      consequence: `new builds would be held to another promise than the ${receiver}s that already announce it.`,
      advice:
        "Restore it and add a word for what is new or, if the promise is the same, say why the example changed.",
      ways: [
        { title: "Restore it and add a word for what is new." },
        {
          title: 'Add a reason to "reworded", if the promise is the same.',
          edits: [oneMoreReason(contract, word)],
        },
      ],
    }),

    "means-changed": (change, { contract, sources, receiver }) => ({
      place: sources.registry("words", change.word, "means"),
      word: change.word,
      what: `${change.word} is released, and its "means" changed from ${JSON.stringify(change.was)}.`,
      fails: "silent",
      consequence: `${receiver}s that already announce it would keep only the old promise.`,
      advice:
        "Restore it and add a word for what is new or, if the promise is the same, say why it is reworded.",
      ways: [
        { title: "Restore it and add a word for what is new." },
        {
          title: 'Add a reason to "reworded", if the promise is the same.',
          edits: [oneMoreReason(contract, change.word)],
        },
      ],
    }),
  },
});

function oneMoreReason(contract: Contract, word: string): Edit {
  return setInWord(word, "reworded", [...(contract.words.get(word)?.reworded ?? []), PLACEHOLDER]);
}

function restoreReasons(contract: Contract, word: string, released: string[]): Edit {
  const others = contract.words.get(word)?.reworded.filter((each) => !released.includes(each));
  return setInWord(word, "reworded", [...released, ...(others ?? [])]);
}
