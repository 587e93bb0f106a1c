import { shown } from "../../fleet/versions.js";
import type { FleetViews } from "../../fleet/views.js";
import { describe } from "../../model/spelling.js";
import { listed } from "../../support/phrases.js";
import type { Rule } from "../rule.js";
import { agentsOn } from "./agents-on.js";

export const fleetBehind: Rule<FleetViews> = {
  id: "fleet-behind",
  severity: "note",
  title: "Some agents lack a released word",
  explanation: `Some running agents do not announce a released word yet. This is an ordinary rollout: until they update, the gate refuses to send them what the word covers.

\`capword drift --retire WORD\` asks whether every agent has a word, so there this is an error for that word.`,

  example: {
    story: "An agent from before the word is still running.",
    edits: {
      "fleet.csv": `
 id,version,words
+attic,1.3.0,`,
    },
    finds: "lxc is lacked by 1 agent on 1.3.0, such as attic.",
  },

  find: ({ words, builds, retiring }, { contract, sources }) =>
    words.flatMap(({ name: word, registry, behind }) => {
      if (word !== retiring && behind !== "fleet") return [];
      const lacking = builds.filter((build) => !build.words.has(word));
      if (lacking.length === 0) return [];
      const refused = listed((registry?.covers ?? []).map((entry) => describe(contract, entry)));
      return {
        severity: word === retiring ? "error" : "note",
        place: sources.registry("words", word),
        word,
        what: `${word} is lacked by ${agentsOn(lacking)}, such as ${listed(lacking.slice(0, 3).map(({ example }) => shown(example.id)))}.`,
        consequence: `They are refused ${refused || "whatever the platform ties to the word"}.`,
        advice:
          word === retiring
            ? "Keep the word until they have updated, or are gone for good."
            : "They can be sent that once they run a build that announces it.",
      };
    }),
};
