import type { FleetViews } from "../../fleet/views.js";
import type { Rule } from "../rule.js";
import { agentsOn } from "./agents-on.js";

export const registryBehind: Rule<FleetViews> = {
  id: "registry-behind",
  severity: "error",
  title: "Agents hold a promise that the registry lacks or has changed",
  explanation:
    "The word is released and announced, and the registry has dropped it, or changed its `means` or `covers`. Restore it, and give any new ability a new word. A `reworded` or provisional word does not count.",

  find: ({ words }, { sources }) =>
    words
      .filter(({ behind, holders }) => behind === "registry" && holders.length > 0)
      .map(({ name: word, holders, changed }) => ({
        place: sources.registry("words", word, changed ?? ""),
        word,
        what: `${word} is released, and the registry ${changed ? `changed its "${changed}"` : "lacks it"}, while the old promise is held by ${agentsOn(holders)}.`,
        fails: "silent",
        consequence: "they would be judged by a promise that they never made.",
        advice: "Restore the word as it was released, and give any new ability a new word.",
      })),
};
