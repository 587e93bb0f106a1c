import type { Rule } from "../rules/rule.js";

/** They judge a fleet, so `judgeFleet` applies them. */
export const DRIFT_RULES = {
  releaseBehind: {
    id: "release-behind",
    severity: "error",
    title: "Agents announce a word that is not released",
    explanation:
      "An agent was shipped from a branch. Its promise is live, while `check` still treats the word as new and free to edit. Merge and release the word exactly as those agents were built.",
  },
  registryBehind: {
    id: "registry-behind",
    severity: "error",
    title: "Agents hold a promise that the registry lacks or has changed",
    explanation:
      "The word is released and announced, and the registry has dropped it, or changed its `means` or `covers`. Restore it, and give any new ability a new word. A `reworded` or provisional word does not count.",
  },
  unrecorded: {
    id: "unrecorded",
    severity: "error",
    title: "Agents announce a word that nothing records",
    explanation:
      "A build was made by hand, or misspells a word. If the name were ever given to a new word, those agents would be trusted with it. Replace them, or record the name as a retired word.",
  },
  fleetBehind: {
    id: "fleet-behind",
    severity: "note",
    title: "Some agents lack a released word",
    explanation:
      "This is an ordinary rollout: the gate refuses those agents what the word covers. With `--retire`, it is an error for that word.",
  },
  inconsistent: {
    id: "inconsistent",
    severity: "note",
    title: "A version does not predict what its agents announce",
    explanation:
      "One version announces different lists, or a list that contradicts a word's `since`. The gate goes by the words, so nothing is misjudged, but a refusal's hint may mislead.",
  },
} satisfies Record<string, Rule>;
