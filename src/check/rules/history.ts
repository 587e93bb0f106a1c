import { formatProblem, type Problem } from "../../base/problems.js";
import { addGone } from "./fixes.js";
import type { Rule } from "./rule.js";

/** What history/ finds that is no change between two contracts. */
export interface HistoryFacts {
  /** The new entries of `gone`. `excuses` says what each error that it takes away would have said. */
  gone: { key: string; releases: string[]; excuses: string[] }[];
  /** The releases that an edit of `released` takes out. */
  droppedOut: string[];
  unreadable: { name: string; problems: Problem[] }[];
  /** What the errors would say, if each of this branch's commits were a release. */
  drafts: string[];
  /** The released keys of `gone` that this clone cannot resolve, where there are errors to excuse. */
  unresolved: string[];
}

const DRAFTS =
  "This branch's own commits hold drafts, which a rebase or a fast-forward would make releases.";

export const history: Rule<HistoryFacts> = {
  id: "history",
  severity: "note",
  title: "A draft would become a release, or a release cannot be read",
  explanation: `Where every lock on a branch is [released](ci.md#what-counts-as-released), each commit of a pull request becomes a release if it is rebased or fast-forwarded. This note says so where those releases would then fail the check. Squash the pull request, or use a merge commit.

It is an error if neither a release's lock nor its registry and protos can be read, as when they have conflict markers. Nothing then shows what its agents promise. List it under \`gone\`, if no agent runs it.

A note also appears beside errors, where this clone lacks a tag that \`gone\` names.`,

  example: {
    story: "A pull request adds a word in one commit, and thinks better of it in the next.",
    commits: [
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
    edits: {},
    finds: DRAFTS,
  },

  find: ({ unreadable, drafts, unresolved }, { sources }) => [
    ...unreadable.map(({ name, problems }) => ({
      severity: "error" as const,
      place: sources.registry("released"),
      what: `The release ${name} has no lock or registry that capword can read.`,
      consequence: problems.slice(0, 2).map(formatProblem).join("\n"),
      advice: "If nobody runs it, say so.",
      ways: [{ title: `List ${name} under "gone", if nobody runs it.`, edits: [addGone([name])] }],
    })),
    ...drafts.slice(0, 1).map((error) => ({
      place: sources.registry("released"),
      what: DRAFTS,
      consequence: `The check would then fail: ${error}`,
      advice: "Squash the branch, or merge it with a merge commit.",
    })),
    ...unresolved.map((key) => ({
      place: sources.registry("gone", key),
      what: `${key} names no tag or commit in this clone, so it excuses nothing here.`,
      advice: "Run `git fetch --tags`, or name the release by its commit id.",
    })),
  ],
};
