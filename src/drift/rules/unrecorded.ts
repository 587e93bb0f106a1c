import { nearest } from "../../base/phrases.js";
import type { Rule } from "../../check/rules/rule.js";
import { shown } from "../fleet/versions.js";
import type { FleetViews } from "../fleet/views.js";
import { agentsOn } from "./agents-on.js";

export const unrecorded: Rule<FleetViews> = {
  id: "unrecorded",
  severity: "error",
  title: "Agents announce a word that nothing records",
  explanation: `Running agents announce a word that is in neither the registry nor the release. Their build was made by hand, or it misspells a word. If that name were ever given to a new word, those agents would be trusted with it.

Replace those agents, or add the name to the registry as a retired word, so that nobody can use it again.`,

  example: {
    story: "An agent with a private patch appears in the fleet.",
    edits: {
      "fleet.csv": `
 id,version,words
+lab,1.4.1,lxc turbo`,
    },
    finds:
      "turbo is in neither the registry nor the release, and is announced by 1 agent on 1.4.1, such as lab.",
  },

  find({ words }, { receiver }) {
    const recorded = words.flatMap(({ name, registry, released }) =>
      (registry ?? released) ? [name] : [],
    );
    // Each guess tries every recorded word, and nobody reads thousands of them.
    let guesses = 200;
    return words.flatMap(({ name: word, holders, behind }) => {
      const example = behind === "both" ? holders()[0]?.example : undefined;
      if (!example) return [];
      const near = word.length > 200 || guesses-- <= 0 ? undefined : nearest(word, recorded);
      return {
        place: example,
        word,
        what: `${shown(word)} is in neither the registry nor the release, and is announced by ${agentsOn(holders(), receiver)}, such as ${shown(example.id)}.`,
        fails: "silent",
        consequence:
          "this is a hand-made build, and it would be trusted with any future word of that name.",
        advice: `${near ? `Did it mean ${near}? ` : ""}Replace those ${receiver}s, or record the name as a retired word.`,
      };
    });
  },
};
