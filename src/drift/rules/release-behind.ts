import type { Rule } from "../../check/rules/rule.js";
import type { FleetViews } from "../fleet/views.js";
import { agentsOn } from "./agents-on.js";

export const releaseBehind: Rule<FleetViews> = {
  id: "release-behind",
  severity: "error",
  title: "Agents announce a word that is not released",
  explanation: `Running agents announce a word that the registry has and the release does not, so an agent was shipped from a branch. Those agents have made the promise, but \`check\` still takes the word for new, and would let anyone edit it.

Merge and release the word exactly as those agents were built.`,

  example: {
    story: "A word is still on a branch, and an agent built from that branch is running.",
    edits: {
      "capabilities.yaml": `
 words:
+  backup:
+    means: The agent backs up disks.
+    why: An older agent saves nothing.
+    covers: []`,
      "fleet.csv": `
 id,version,words
+canary,1.5.0,lxc backup`,
    },
    finds: "backup is not released, and is announced by 1 agent on 1.5.0.",
  },

  find: ({ words }, { sources, receiver }) =>
    words
      .filter(({ behind }) => behind === "release")
      .map(({ name: word, holders }) => ({
        place: sources.registry("words", word),
        word,
        what: `${word} is not released, and is announced by ${agentsOn(holders(), receiver)}.`,
        fails: "silent",
        consequence: "the promise is live, and nothing protects it from being widened.",
        advice: `Release the word exactly as those ${receiver}s were built, and do not edit it until then.`,
      })),
};
