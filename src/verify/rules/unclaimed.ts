import { groupBy } from "../../base/collections.js";
import type { Rule } from "../../check/rules/rule.js";
import type { Verification } from "../results.js";

export const unclaimed: Rule<Verification> = {
  id: "unclaimed",
  severity: "note",
  title: "A build declines a word whose examples it passes",
  explanation: `The gate refuses this agent the word's commands, and it would have answered them as the examples expect. If it is a simulator, tests measure a refusal where they could have had an answer.

Move the word to \`announces\`, or give it an example that shows what this agent cannot do. A word with no \`expect\` or \`effects\` in any example is not reported, since a build that drops a flag replies too.`,

  example: {
    story: "The agent declines a word, and still has its handlers.",
    edits: {
      "capabilities.yaml": `
-  agent: { announces: [lxc] }
+  agent: { declines: { lxc: It has no containers. } }`,
      "agent.mjs": `
-const words = ["lxc"];
+const words = [];`,
    },
    finds: "agent 1.4.0 declines lxc, and passes its examples.",
  },

  find: ({ agent, hello, declined }, { contract, sources, receiver }) =>
    [...groupBy(declined, ({ word }) => word)].flatMap(([word, attempts]) =>
      word !== undefined &&
      attempts.length === contract.words.get(word)?.examples?.length &&
      attempts.every(({ passes }) => passes) &&
      attempts.some(({ isTelling }) => isTelling)
        ? {
            place: sources.registry("agents", agent.name, "declines", word),
            word,
            what: `${agent.name} ${hello.version} declines ${word}, and passes its examples.`,
            consequence: "Tests against it measure a refusal where they could have had an answer.",
            advice: `Announce the word, or add an example that shows what this ${receiver} cannot do.`,
          }
        : [],
    ),
};
