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
  explanation:
    "This is an ordinary rollout: the gate refuses those agents what the word covers. With `--retire`, it is an error for that word.",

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
