import type { FleetViews } from "../../fleet/views.js";
import type { Rule } from "../rule.js";
import { agentsOn } from "./agents-on.js";

export const releaseBehind: Rule<FleetViews> = {
  id: "release-behind",
  severity: "error",
  title: "Agents announce a word that is not released",
  explanation:
    "An agent was shipped from a branch. Its promise is live, while `check` still treats the word as new and free to edit. Merge and release the word exactly as those agents were built.",

  find: ({ words }, { sources }) =>
    words
      .filter(({ behind }) => behind === "release")
      .map(({ name: word, holders }) => ({
        place: sources.registry("words", word),
        word,
        what: `${word} is not released, and is announced by ${agentsOn(holders)}.`,
        fails: "silent",
        consequence: "the promise is live, and nothing protects it from being widened.",
        advice:
          "Release the word exactly as those agents were built, and do not edit it until then.",
      })),
};
