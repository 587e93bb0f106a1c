import type { Rule } from "../../check/rules/rule.js";
import type { FleetViews } from "../fleet/views.js";
import { agentsOn } from "./agents-on.js";

export const registryBehind: Rule<FleetViews> = {
  id: "registry-behind",
  severity: "error",
  title: "Agents hold a promise that the registry lacks or has changed",
  explanation: `Running agents announce a released word, and the registry has since dropped that word, or changed its \`means\` or \`covers\`. The agents would be judged by a promise that they never made. An edit that \`reworded\` or \`provisional\` permits does not count.

Restore the word as it was released, and give any new ability a new word.`,

  example: {
    story: "A promise is edited while agents announce it.",
    edits: {
      "capabilities.yaml": `
   lxc:
-    means: The agent starts and stops containers.
+    means: The agent starts and stops containers, and waits until they have.`,
    },
    finds:
      'lxc is released, and the registry changed its "means", while the old promise is held by 2 agents on 1.4.0.',
  },

  find: ({ words }, { sources, receiver }) =>
    words
      .filter(({ behind, holders }) => behind === "registry" && holders().length > 0)
      .map(({ name: word, holders, changed }) => ({
        place: changed ? sources.registry("words", word, changed) : sources.registry("words", word),
        word,
        what: `${word} is released, and the registry ${changed ? `changed its "${changed}"` : "lacks it"}, while the old promise is held by ${agentsOn(holders(), receiver)}.`,
        fails: "silent",
        consequence: "they would be judged by a promise that they never made.",
        advice: "Restore the word as it was released, and give any new ability a new word.",
      })),
};
