import type { Edit } from "../../contract/fixes.js";
import type { Project } from "../../contract/project.js";
import { describe } from "../../contract/spelling.js";
import { type Use, useKey } from "../../contract/uses.js";
import { changeRule } from "./change-rule.js";
import { addCovers } from "./fixes.js";

export const narrowed = changeRule({
  id: "narrowed",
  severity: "error",
  title: "A released word covers less than it did",
  explanation: `If you take a use or a command out of a released word, one of two things goes wrong. Either it is sent to agents that lack the word, or the gate refuses it even for agents that have the word.

If you split a message type in two, the word must cover the use in both of the new types. If a use or a command has left the protocol, you may take it out of \`covers\` too.

If a use no longer needs a word, because every agent now handles it, mark the word \`retired\`.`,

  example: {
    story: "A command is taken out of a released list.",
    edits: {
      "capabilities.yaml": `
       - use: Command.container
-        with: [start, stop]
+        with: [start]`,
    },
    finds: "lxc is released, and no longer covers Command.container with stop.",
  },

  on: {
    "covers-shrank": ({ word, entry, movedTo }, { contract, sources, receiver }) => ({
      place: sources.registry("words", word, "covers"),
      word,
      use: entry.use,
      what: `${word} is released, and no longer covers ${entry.with ? "" : "all of "}${describe(contract, entry)}.`,
      fails: "silent",
      consequence: `it would be sent to ${receiver}s that lack the word, or be refused for those that have it.`,
      advice: `${movedTo ? `Leave it out of ${movedTo}, and put` : "Put"} it back in the covers of ${word}.`,
      edits: [
        ...(movedTo ? takeUseOut(movedTo, entry.use, { contract, sources }) : []),
        addCovers(contract, word, [entry]),
      ],
    }),
  },
});

/** The last entry goes first, so that the others keep their indexes. */
function takeUseOut(
  word: string,
  use: Use,
  { contract, sources }: Pick<Project, "contract" | "sources">,
): Edit[] {
  return (contract.words.get(word)?.covers ?? [])
    .filter((entry) => useKey(entry.use) === useKey(use))
    .map((entry) => sources.entryPath(entry))
    .sort((a, b) => Number(b.at(-1)) - Number(a.at(-1)))
    .map((path) => ({ kind: "remove", path }));
}
