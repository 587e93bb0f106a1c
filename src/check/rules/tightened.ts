import { PLACEHOLDER } from "../../contract/fixes.js";
import { describe } from "../../contract/spelling.js";
import { changeRule } from "./change-rule.js";
import { addHarmless, setInWord } from "./fixes.js";

export const tightened = changeRule({
  id: "tightened",
  severity: "error",
  title: "A message that is sent today would be refused",
  explanation: `No agent in the field announces a new word yet. So if a new word covers something that works today, the gate starts to refuse it for the whole fleet. That includes any numbers, counts or conditions that a released message can meet.

A \`with\` list can do the same, because the gate refuses a use with any command that none of its lists has. Adding a list, or shortening one, may therefore refuse a command that is sent today. A message that sets no arm of the \`oneof\` counts as a command here.

A new \`required\` field is in every message of its type, so a word that covers it covers them all.

Cover only what is new. A new word may cover what is sent today in these cases:

- Refusing is the point. Say why in the word's \`tightens\`. If only some releases get a word wrong, use [\`broken\`](adding-a-word.md#a-release-that-got-a-word-wrong) instead.
- The word is older than the registry, and the fleet already announces it. Say so in \`tightens\`.
- It covers strings that no released word covers: by a value, a glob, a map's key or value, or a mask's path. capword cannot tell which strings you send, so it asks the reviewer with a note.
- It takes over from a retired word.`,

  example: {
    story: "A new word covers a command that every agent already handles.",
    edits: {
      "capabilities.yaml": `
 words:
+  inspect:
+    means: The agent describes a guest.
+    why: The console shows the description.
+    covers: [Command.inspect]`,
    },
    finds: "Command.inspect is let through today, and would need the new word inspect.",
  },

  on: {
    closed({ word, source, entry, was, isRequired }, { contract, sources, receiver }) {
      const kept = was.length > 0 ? was : [{ use: entry.use, deliberate: true as const }];
      return {
        place: sources.entry(source),
        word,
        use: entry.use,
        what: isRequired
          ? `${describe(contract, entry)} would be uncovered, and the field is required, so no message can leave it out.`
          : `${describe(contract, entry)} is let through today, and would be uncovered, since its entries now name only other commands.`,
        fails: "loud",
        consequence: `the gate would refuse it for every ${receiver}, old or new.`,
        advice: `If every ${receiver} gets it right, add it to harmless.`,
        edits: [addHarmless(contract, kept)],
      };
    },

    "word-needed": ({ word, source, entry, isRequired }, { contract, sources, receiver }) => ({
      place: sources.entry(source),
      word,
      use: entry.use,
      what: isRequired
        ? `${describe(contract, entry)} is required, so messages that are let through today would need the new word ${word}.`
        : `${describe(contract, entry)} is let through today, and would need the new word ${word}.`,
      fails: "loud",
      consequence: `the gate would refuse what works now, for every ${receiver} that does not announce it.`,
      advice: `${isRequired ? "Make the field optional" : "Cover only what is new"}. If refusing is the point, or if ${word} is older than the registry and the fleet already announces it, say so in that word.`,
      ways: [
        { title: isRequired ? "Make the field optional." : "Cover only what is new." },
        {
          title: `Add "tightens" to ${word}, if refusing is the point or the fleet already announces it.`,
          edits: [setInWord(word, "tightens", PLACEHOLDER)],
        },
      ],
    }),
  },
});
