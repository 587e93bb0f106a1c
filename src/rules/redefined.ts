import { indented, PLACEHOLDER, withYaml } from "./fixes.js";
import type { Rule } from "./rule.js";

export const redefined: Rule = {
  id: "redefined",
  severity: "error",
  title: "A released word's promise was rewritten",
  explanation: `\`means\` is the only record of behaviour that the wire does not show, so it is frozen. Re-wrapping it is no change.

To say the same thing better, append the reason to \`reworded\`, whose earlier entries must stay as they are. To promise something else, add a word.`,

  onChange(change, { contract, sources }) {
    const list = (reasons: string[]): string[] => [
      "reworded:",
      ...indented(reasons.map((reason) => `- ${reason}`)),
    ];
    if (change.kind === "reworded-edited") {
      return {
        place: sources.registry("words", change.word, "reworded"),
        word: change.word,
        what: `A released entry of "reworded" in ${change.word} was edited or deleted.`,
        consequence:
          "Reviewers would lose the record of why its promise reads differently from what old agents were built for.",
        fix: withYaml(
          "Put the released entries back, and append any new one:",
          list(change.was.map((reason) => JSON.stringify(reason))),
        ),
      };
    }
    if (change.kind !== "means-changed" || change.provisional) return undefined;
    const reasons =
      contract.words.get(change.word)?.reworded.map((reason) => JSON.stringify(reason)) ?? [];
    return {
      place: sources.registry("words", change.word, "means"),
      word: change.word,
      what: `${change.word} is released, and its "means" changed from ${JSON.stringify(change.was)}.`,
      consequence: "Silent: agents that already announce it would keep only the old promise.",
      fix: withYaml(
        "Restore it and add a word for what is new or, if the promise is the same, say why it is reworded:",
        list([...reasons, PLACEHOLDER]),
      ),
    };
  },
};
