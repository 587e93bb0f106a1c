import { changeRule } from "./change-rule.js";
import { indented, PLACEHOLDER } from "./fixes.js";

export const redefined = changeRule({
  id: "redefined",
  severity: "error",
  title: "A released word's promise was rewritten",
  explanation: `\`means\` is the only record of behaviour that the wire does not show, so it is frozen. Re-wrapping it is no change.

To say the same thing better, append the reason to \`reworded\`, whose earlier entries must stay as they are. To promise something else, add a word.`,

  on: {
    "reworded-edited": (change, { sources }) => ({
      place: sources.registry("words", change.word, "reworded"),
      word: change.word,
      what: `A released entry of "reworded" in ${change.word} was edited or deleted.`,
      consequence:
        "Reviewers would lose the record of why its promise reads differently from what old agents were built for.",
      advice: "Put the released entries back, and append any new one:",
      yaml: rewordedYaml(change.was.map((reason) => JSON.stringify(reason))),
    }),

    "means-changed"(change, { contract, sources }) {
      if (change.provisional) return undefined;
      const reasons =
        contract.words.get(change.word)?.reworded.map((reason) => JSON.stringify(reason)) ?? [];
      return {
        place: sources.registry("words", change.word, "means"),
        word: change.word,
        what: `${change.word} is released, and its "means" changed from ${JSON.stringify(change.was)}.`,
        fails: "silent",
        consequence: "agents that already announce it would keep only the old promise.",
        advice:
          "Restore it and add a word for what is new or, if the promise is the same, say why it is reworded:",
        yaml: rewordedYaml([...reasons, PLACEHOLDER]),
      };
    },
  },
});

function rewordedYaml(reasons: string[]): string[] {
  return ["reworded:", ...indented(reasons.map((reason) => `- ${reason}`))];
}
