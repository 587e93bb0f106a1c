import { liveWords, stanceOf } from "../../contract/contract.js";
import { PLACEHOLDER } from "../../contract/fixes.js";
import type { Rule } from "./rule.js";

export const undecided: Rule<unknown> = {
  id: "undecided",
  severity: "error",
  title: "An agent neither announces nor declines a word",
  explanation: `The registry's \`agents\` section lists what each of your builds announces, such as the real agent and a simulator. Each build must list every word that is not retired: under \`announces\`, under \`declines\` with a reason, or under [\`conditional\`](adding-a-word.md#a-word-that-depends-on-the-host-or-the-build) if that depends on the host or the build.

There is no way to say "all", because a build must not announce a word before it has the code to handle it.`,

  example: {
    story: "A simulator is listed, with no decision about lxc.",
    edits: {
      "capabilities.yaml": `
+agents:
+  simulator:
+    announces: []
 words:`,
    },
    finds: "simulator neither announces nor declines lxc.",
  },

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
          advice: `Add it to the "announces" of ${name} once the handler exists, or to its "conditional" if only some hosts or builds have it. Or decline it.`,
          ways: [
            {
              title: `Add ${word} to the "announces" of ${name}, if the handler exists.`,
              edits: [{ kind: "add", path: ["agents", name, "announces"], value: [word] }],
            },
            ...["conditional", "declines"].map((stance) => ({
              title: `Add ${word} to the "${stance}" of ${name}.`,
              edits: [
                {
                  kind: "add" as const,
                  path: ["agents", name, stance],
                  value: { [word]: PLACEHOLDER },
                },
              ],
            })),
          ],
        }));
    });
  },
};
