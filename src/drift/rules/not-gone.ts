import { listed } from "../../base/phrases.js";
import type { Rule } from "../../check/rules/rule.js";
import { shown } from "../fleet/versions.js";
import type { FleetViews } from "../fleet/views.js";
import { agentsOn } from "./agents-on.js";

export const notGone: Rule<FleetViews> = {
  id: "not-gone",
  severity: "error",
  title: "Agents run a release that the registry calls gone",
  explanation: `The check does not compare with a release that is listed under [\`gone\`](ci.md#when-main-is-red), so nothing protects an agent that still runs it. Update those agents, or take the entry out and mend what the check then finds.

An agent runs a tag if its version is the one in the tag's name: \`1.3.0\` for \`agent-v1.3.0\`. It runs a commit if it runs a release tag of that commit, or if its version has the commit's id in it. \`..v1.3.0\` also takes in every lower version that has no tag. Unseen agents count, as they may come back.`,

  example: {
    story: "A release is called gone while two agents still run it.",
    tag: "v1.4.0",
    edits: {
      "capabilities.yaml": `
 format: 1
+gone: { v1.4.0: It was replaced in March. }`,
    },
    finds: "v1.4.0 is called gone, and is run by 2 agents on 1.4.0, such as rack-1.",
  },

  find: ({ gone }, { sources, receiver }) =>
    gone.map(({ key, builds }) => ({
      place: sources.registry("gone", key),
      what: `${key} is called gone, and is run by ${agentsOn(builds, receiver)}, such as ${listed(builds.slice(0, 1).map(({ example }) => shown(example.id)))}.`,
      fails: "silent",
      consequence: "the check no longer keeps them from being sent what they would misread.",
      advice: `Update those ${receiver}s, or take the entry out of gone.`,
    })),
};
