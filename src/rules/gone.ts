// The exception that a new entry of `gone` is. Its description is that of `exception`.
import { unwrapped } from "../model/contract.js";
import { listed } from "../support/phrases.js";
import { exception } from "./exception.js";
import type { HistoryFacts } from "./history.js";
import type { Rule } from "./rule.js";

export const goneException: Rule<HistoryFacts> = {
  ...exception,
  find: ({ gone }, { contract, sources }) =>
    gone.map(({ key, releases, excuses }) => ({
      place: sources.registry("gone", key),
      what: `${key} is called gone, so ${listed(releases.toReversed(), "and", 5) || "no lock"} ${releases.length > 1 ? "are no longer" : releases.length > 0 ? "is no longer" : "is left out of what is"} compared with: "${unwrapped(contract.gone?.get(key) ?? "")}"`,
      consequence:
        excuses.length > 0
          ? `It excuses this: ${excuses.slice(0, 10).join(" ")}${excuses.length > 10 ? ` And ${excuses.length - 10} more.` : ""}`
          : "By itself, it excuses no error yet.",
      advice:
        "Confirm that no agent runs such a release. `capword drift` checks that against the fleet.",
    })),
};
