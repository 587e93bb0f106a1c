import { listed } from "../../base/phrases.js";
import type { Rule } from "../../check/rules/rule.js";
import { headcount } from "../fleet/roster.js";
import { shown } from "../fleet/versions.js";
import type { FleetViews } from "../fleet/views.js";
import { agentsOn } from "./agents-on.js";

export const otherSide: Rule<FleetViews> = {
  id: "other-side",
  severity: "note",
  title: "An export announces the words of both directions",
  explanation: `An export is of agents, or of the platforms that announce the words under [\`reverse\`](reverse.md). This one is read as one side, and has words of the other too. Those words decide nothing. But if the rows are of the other side, each counts as lacking every word, and the shares are too low.

Export each side apart. If a build does announce both lists, give it only its own.`,

  example: {
    story: "A platform is in the export of the agents.",
    edits: {
      "agent.proto": `
 message Empty {}
+message Report {}`,
      "capabilities.yaml": `
 format: 1
+reverse:
+  sends: [Report]
+  words:
+    usage: { means: The platform records usage., why: An older one drops it., covers: [] }`,
      "fleet.csv": `
 id,version,words
+cloud,1.3.0,usage`,
    },
    finds: "Only platforms should announce usage, but so does 1 agent on 1.3.0, such as cloud.",
    also: ["fleet-behind"],
  },

  find({ strays }, { receiver, sender, aReceiver }) {
    const holders = [...new Set(strays.flatMap((word) => word.holders()))];
    const [first] = holders;
    if (!first) return [];
    const names = listed(strays.map(({ name }) => name));
    const verb = headcount(holders) === 1 ? "does" : "do";
    return [
      {
        place: first.example,
        what: `Only ${sender}s should announce ${names}, but so ${verb} ${agentsOn(holders, receiver)}, such as ${shown(first.example.id)}.`,
        consequence: `Every row is counted as ${aReceiver}, so any ${sender}s among them lower the shares.`,
        advice: `Export ${receiver}s and ${sender}s apart.`,
      },
    ];
  },
};
