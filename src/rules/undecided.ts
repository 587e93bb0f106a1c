import { liveWords, stanceOf } from "../model/contract.js";
import { indented, PLACEHOLDER } from "./fixes.js";
import type { Rule } from "./rule.js";

export const undecided: Rule<unknown> = {
  id: "undecided",
  severity: "error",
  title: "An agent neither announces nor declines a word",
  explanation: `Each build under \`agents\` must list every word that is not retired, in \`announces\` or, with a reason, in \`declines\`. There is no "all", because a word must not be announced before its handler exists.`,

  find(_, { contract, sources }) {
    return [...contract.agents.values()].flatMap((agent) => {
      const { name } = agent;
      return liveWords(contract)
        .filter((word) => stanceOf(agent, word.name) === "undecided")
        .map(({ name: word }) => ({
          place: sources.registry("agents", name),
          word,
          what: `${name} neither announces nor declines ${word}.`,
          consequence:
            "It would be refused whatever needs the word, and nobody would have decided that.",
          advice: `Add it to the "announces" of ${name} once the handler exists, or decline it:`,
          yaml: ["declines:", ...indented([`${word}: ${PLACEHOLDER}`])],
        }));
    });
  },
};
