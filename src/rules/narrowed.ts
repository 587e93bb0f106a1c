import { describe } from "../model/spelling.js";
import { changeRule } from "./change-rule.js";
import { entryYaml } from "./fixes.js";

export const narrowed = changeRule({
  id: "narrowed",
  severity: "error",
  title: "A released word covers less than it did",
  explanation: `What a word no longer covers would be sent to agents that lack the word, or to nobody. After a type is split, the word must cover the use in each of the new types. A use or a command that has left the protocol may leave \`covers\` too.

To stop gating a use, retire the word.`,

  on: {
    "covers-shrank"({ word, entry, provisional }, { contract, sources }) {
      if (provisional) return undefined;
      return {
        place: sources.registry("words", word, "covers"),
        word,
        use: entry.use,
        what: `${word} is released, and no longer covers ${entry.with ? "" : "all of "}${describe(contract, entry)}.`,
        fails: "silent",
        consequence:
          "it would be sent to agents that lack the word, or be refused for those that have it.",
        advice: `Put it back in the covers of ${word}:`,
        yaml: entryYaml(contract, entry),
      };
    },
  },
});
