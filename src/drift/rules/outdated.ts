import { listed } from "../../base/phrases.js";
import type { Rule } from "../../check/rules/rule.js";
import { isBelow, versionOf } from "../../contract/versions.js";
import { shown } from "../fleet/versions.js";
import type { FleetViews } from "../fleet/views.js";
import { agentsOn } from "./agents-on.js";

export const outdated: Rule<FleetViews> = {
  id: "outdated",
  severity: "error",
  title: "Agents are older than the oldest that is served",
  explanation: `The gate refuses every message for an agent below the registry's [\`oldest\`](registry.md#oldest). A version with no number in it, such as \`nightly\` or none, counts as below. So do unseen agents' last versions, as they may come back.

Update those agents before you release a higher \`oldest\`.`,

  example: {
    story: "The oldest version is raised past two agents.",
    edits: {
      "capabilities.yaml": `
 format: 1
+oldest: 1.5.0`,
    },
    finds: "oldest is 1.5.0, which leaves out 2 agents on 1.4.0, such as rack-1.",
  },

  find({ builds }, { contract: { oldest }, sources, receiver }) {
    if (oldest === undefined) return [];
    const below = builds.filter(({ version }) => isBelow(version, oldest));
    if (below.length === 0) return [];
    const unread = below.some(({ version }) => !versionOf(version))
      ? " A version that cannot be read counts as older."
      : "";
    return [
      {
        place: sources.registry("oldest"),
        what: `oldest is ${shown(oldest)}, which leaves out ${agentsOn(below, receiver)}, such as ${listed(below.slice(0, 1).map(({ example }) => shown(example.id)))}.`,
        fails: "loud",
        consequence: `the gate refuses every message for them.${unread}`,
        advice: `Update those ${receiver}s, or lower "oldest".`,
      },
    ];
  },
};
