import { sentTypes } from "../../contract/reach.js";
import { spellShort } from "../../contract/spelling.js";
import { fieldOf } from "../../contract/types.js";
import { isFieldUse } from "../../contract/uses.js";
import { changeRule } from "./change-rule.js";

export const unenforced = changeRule({
  id: "unenforced",
  severity: "note",
  title: "A new word covers something that only its own side sends",
  explanation: `The gate judges what the platform sends, so it never sees an arm or a value that only agents send. A word that covers one is only documentation: the gate refuses nothing because of it.

If an older platform must not be sent it, put the word under [\`reverse\`](reverse.md). A plain field of a reply raises no note: a word on one tells the platform whether its zero is an answer.`,

  example: {
    story: "A word is meant to keep a new report from older platforms.",
    edits: {
      "agent.proto": `
 message Empty {}
+message Event { oneof kind { Empty disk_full = 1; } }`,
      "capabilities.yaml": `
-protocol: { sends: [Command] }
+protocol: { sends: [Command], receives: [Event] }
 outputs: { typescript: capabilities.ts }
 sources: [platform.ts]
 words:
+  disk-full:
+    means: The agent reports a full disk.
+    why: An older platform drops the report.
+    covers: [Event.disk_full]`,
    },
    finds:
      "disk-full covers Event.disk_full, which only agents send, so the gate will not enforce it.",
  },

  on: {
    "word-added"({ word }, { contract, sources, isReverse, receiver }) {
      return contract.words.get(word)?.covers.flatMap((entry) => {
        const { use } = entry;
        if (!isFieldUse(use) || sentTypes(contract).has(use.type)) return [];
        if (use.kind === "field" && fieldOf(contract, use).oneof === undefined) return [];
        return {
          place: sources.entry(entry),
          word,
          use,
          what: `${word} covers ${spellShort(contract, use)}, which only ${receiver}s send, so the gate will not enforce it.`,
          advice: `To keep it from a receiver that lacks the word, put the word under ${isReverse ? '"words"' : '"reverse"'}: see docs/reverse.md in capword.`,
        };
      });
    },
  },
});
