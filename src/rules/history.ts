import type { Problem } from "../support/problems.js";
import type { Rule } from "./rule.js";

/** What history/ finds that is no change between two contracts. */
export interface HistoryFacts {
  /** The new entries of `gone`. `excuses` says what each error that it takes away would have said. */
  gone: { key: string; releases: string[]; excuses: string[] }[];
  heldOtherwise: { word: string; lock: string; meaning: string }[];
  passedOver: Problem[];
  /** The released keys of `gone` that this clone cannot resolve, where there are errors to excuse. */
  unresolved: string[];
}

export const history: Rule<HistoryFacts> = {
  id: "history",
  severity: "note",
  title: "An earlier lock may matter, or could not be read",
  explanation: `With a plain branch under \`released\`, or none, only the merge base is a release. An earlier lock on that branch may be a draft, so it gives no error. But where your change touches a word that such a lock held with another meaning, this note says so. If agents were built from that lock, give the new meaning a new word. To make every lock binding, set \`history: true\`: see [what counts as released](ci.md#what-counts-as-released).

The note also appears where the released lock is damaged, as by conflict markers. The sound lock behind it is used in its place, so that the change which mends it can pass. And it appears beside errors, where this clone lacks a tag that \`gone\` names.`,

  example: {
    story: "A word is reverted on main over a red check, lock and all. It comes back wider.",
    forcedOnMain: [
      {
        "capabilities.yaml": `
 words:
+  logs: { means: The agent sends its log., why: An older one has none., covers: [] }`,
      },
      {
        "capabilities.yaml": `
 words:
-  logs: { means: The agent sends its log., why: An older one has none., covers: [] }`,
      },
    ],
    edits: {
      "capabilities.yaml": `
 words:
+  logs: { means: The agent sends every log., why: An older one has none., covers: [] }`,
      "platform.ts": `
-import { LXC } from "./capabilities.js";
+import { LOGS, LXC } from "./capabilities.js";
+export const hasLogs = (words: string[]) => words.includes(LOGS);`,
    },
    finds: 'In the lock of commit (…), logs means "The agent sends its log.".',
  },

  find: ({ heldOtherwise, passedOver, unresolved }, { sources, reverse }) => [
    ...heldOtherwise.map(({ word, lock, meaning }) => ({
      place: (reverse?.contract.words.has(word) ? reverse.sources : sources).registry(
        "words",
        word,
      ),
      word,
      what: `In the lock of commit (${lock}), ${word} ${meaning}.`,
      consequence:
        "If agents were built from that commit, they announce the word with that meaning.",
      advice: "Confirm that it was only a draft, or keep the word as it was there.",
    })),
    ...passedOver.map(({ file, line }) => ({
      place: sources.registry("released"),
      what: `The released lock is damaged at ${file}:${line}, so the sound one behind it was used.`,
      consequence:
        "A word that only the damaged lock has counts as new, so nothing holds it to its meaning.",
      advice: "Leave such words as they are, run `capword generate`, and commit the lock.",
    })),
    ...unresolved.map((key) => ({
      place: sources.registry("gone", key),
      what: `${key} names no tag or commit in this clone, so it excuses nothing here.`,
      advice: "Run `git fetch --tags`, or name the release by its commit id.",
    })),
  ],
};
