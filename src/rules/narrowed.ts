import { describe } from "../model/spelling.js";
import { entryYaml, withYaml } from "./fixes.js";
import type { Rule } from "./rule.js";

export const narrowed: Rule = {
  id: "narrowed",
  severity: "error",
  title: "A released word covers less than it did",
  explanation: `What a word no longer covers would be sent to agents that lack the word, or to nobody. After a type is split, the word must cover the use in each of the new types. A use or a command that has left the protocol may leave \`covers\` too.

To stop gating a use, retire the word.`,

  onChange(change, { contract, sources }) {
    if (change.kind !== "covers-shrank" || change.provisional) return undefined;
    const { word, entry } = change;
    return {
      place: sources.registry("words", word, "covers"),
      word,
      use: entry.use,
      what: `${word} is released, and no longer covers ${entry.with ? "" : "all of "}${describe(contract, entry)}.`,
      consequence:
        "Silent: it would be sent to agents that lack the word, or be refused for those that have it.",
      fix: withYaml(`Put it back in the covers of ${word}:`, entryYaml(contract, entry)),
    };
  },
};
