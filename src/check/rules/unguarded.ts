import type { Edit } from "../../contract/fixes.js";
import { changeRule } from "./change-rule.js";

export const unguarded = changeRule({
  id: "unguarded",
  severity: "error",
  title: "Agents from before a retired word would be sent what it covered",
  explanation: `Once a word is retired into \`harmless\`, the gate no longer asks for it. An agent from before the word that comes back online would be sent the command. So [\`oldest\`](registry.md#oldest) must be at or above the word's \`since\`, and must stay there. A word with no \`since\` needs one first. If you edit \`since\` in the same change, the higher one counts.

It must also be above each of the word's [\`broken\`](adding-a-word.md#a-release-that-got-a-word-wrong) ranges, released or new. If a range has no upper end, the word must stay.

You need not retire the word. Keeping it costs nothing, and an old agent is then refused only what it lacks.

A word whose feature was deleted, or that a new word takes over from, needs no \`oldest\`. A retirement that was released without it gets a note, and does not fail the check.`,

  example: {
    story: "A word is retired into harmless, and nothing turns older agents away.",
    edits: {
      "capabilities.yaml": `
     since: 1.4.0
+    retired: Every agent has it.
-    covers:
-      - use: Command.container
-        with: [start, stop]
+harmless:
+  - use: Command.container
+    why: Every agent has it.
+    with: [start, stop]`,
    },
    finds: "lxc is retired, and what it covered is sent to agents older than 1.4.0.",
    also: ["exception"],
  },

  readsAll: true,
  on: {
    unguarded({ word, since, floor, endless, cause }, { sources, receiver }) {
      const isNote = cause === "released";
      const line = `"oldest: ${floor}"`;
      const set =
        endless !== undefined
          ? `No "oldest" is above a range with no upper end, so ${word} must stay until a release gives the range one.`
          : floor === undefined
            ? `Give ${word} a "since" with the first version that announced it, and set "oldest" to that version or a later one.`
            : `Write ${line}, so that the gate refuses every message for an older ${receiver}.`;
      const edits: Edit[] = floor ? [{ kind: "set", path: ["oldest"], value: floor }] : [];
      const keep = "Or keep the word, which costs nothing.";
      const isBroken = endless !== undefined || floor !== since;
      const risk = isBroken
        ? "one in a broken range would get it wrong."
        : "one that comes back without the word would misread it.";
      const older = floor ? `older than ${floor}` : "from before it";
      const which = endless === undefined ? older : `in its broken range "${endless}"`;
      return {
        place:
          cause === "lowered"
            ? sources.registry("oldest")
            : sources.registry("words", word, "retired"),
        word,
        what: `${word} is retired, and what it covered is sent to ${receiver}s ${which}${cause === "lowered" ? ' now that "oldest" is lower' : ""}.`,
        ...(isNote
          ? { severity: "note", consequence: `Any ${risk}` }
          : { fails: "silent", consequence: `any ${risk}` }),
        advice: cause === "retiring" && endless === undefined ? `${set} ${keep}` : set,
        ways: [{ title: set, edits }],
      };
    },
  },
});
