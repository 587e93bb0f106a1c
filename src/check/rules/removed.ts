import { PLACEHOLDER } from "../../contract/fixes.js";
import { changeRule } from "./change-rule.js";

export const removed = changeRule({
  id: "removed",
  severity: "error",
  title: "A released word is gone or renamed",
  explanation: `Agents go on announcing a word after it leaves the registry. If its name were later given to another word, they would claim an ability that they do not have. Renaming a word removes the old name, so it is the same fault.

Keep the entry. If the word no longer counts, mark it \`retired\`. To rename only its TypeScript and Rust constants, set \`constant\`.`,

  example: {
    story: "A word is given a clearer name.",
    edits: {
      "capabilities.yaml": `
 words:
-  lxc:
+  containers:`,
    },
    finds: "lxc is released, and is now called containers.",
  },

  on: {
    "word-removed"({ word, renamedTo, was, announced }, { sources, receiver }) {
      const { means, why, reworded } = was;
      const retired = {
        means,
        why,
        ...(reworded.length > 0 && { reworded }),
        ...(announced !== undefined && { announced }),
        retired: PLACEHOLDER,
      };
      return {
        place: sources.registry("words", renamedTo ?? word),
        word,
        what: `${word} is released, and is ${renamedTo ? `now called ${renamedTo}` : "gone from the registry"}.`,
        fails: "silent",
        consequence: `${receiver}s still announce the old name, and would be judged without it.`,
        ...(renamedTo
          ? {
              advice: `Call it ${word} again. To rename only its constants, set "constant".`,
              edits: [{ kind: "rename", path: ["words", renamedTo], to: word }],
            }
          : {
              advice: `Put it back or, if it no longer counts, ${was.covers.length > 0 ? "move its covers to harmless or to a new word, and " : ""}retire it.`,
              edits: [{ kind: "set", path: ["words", word], value: retired }],
            }),
      };
    },
  },
});
