import { listed } from "../../base/phrases.js";
import { isCommand } from "../../contract/semantics/decisions.js";
import { isFlag, severalCommands } from "../../contract/semantics/travels-with.js";
import { spellList, spellShort } from "../../contract/spelling.js";
import { changeRule } from "./change-rule.js";
import { addCovers, qualify } from "./fixes.js";

export const unqualified = changeRule({
  id: "unqualified",
  severity: "error",
  title: "A new word covers a flag without saying with which commands",
  explanation: `A [flag](rules.md#terms) often travels with several commands: the arms of a \`oneof\` in its own message or in a message around it, or several methods. An agent may honour the flag for one command and ignore it for the next. A word that does not say which would promise it for all of them, for ever.

Add \`with\`, and list the commands for which the agent handles the flag. If it really handles every one, write \`with: any\`. This rule applies even before anything is released.`,

  example: {
    story:
      "A new flag gets a word, which does not say whether it holds for start, stop or inspect.",
    edits: {
      "agent.proto": `
   bool container = 2;
+  bool force = 3;`,
      "capabilities.yaml": `
 words:
+  force:
+    means: The agent does not wait for the guest.
+    why: An older agent waits.
+    covers: [Command.force]`,
    },
    finds:
      'force covers the flag Command.force, which can travel with start, stop and inspect, and has no "with".',
  },

  readsAll: true,
  on: {
    "word-added"({ word }, { contract, sources, aReceiver, receiver }) {
      return contract.words.get(word)?.covers.flatMap((entry) => {
        const { use } = entry;
        const commands =
          !entry.with &&
          !entry.deliberate &&
          !entry.when?.some((each) => !each.not && isCommand(contract, each.use)) &&
          isFlag(contract, use) &&
          severalCommands(contract, use);
        if (!commands) return [];
        return {
          place: sources.entry(entry),
          word,
          use,
          what: `${word} covers the flag ${spellShort(contract, use)}, which can travel with ${listed(spellList(contract, commands, use))}, and has no "with".`,
          fails: "silent",
          consequence: `${aReceiver} that honours it for one command would ignore it beside another.`,
          advice: `Keep only the commands that the ${receiver} handles, or write "with: any".`,
          ways: [
            { title: `Write "with: any", if the ${receiver} handles every command.` },
            {
              title: `List its commands under "with". Then keep only those that the ${receiver} handles.`,
              edits: [
                addCovers(contract, word, qualify(contract, entry)),
                { kind: "remove", path: sources.entryPath(entry) },
              ],
            },
          ],
        };
      });
    },
  },
});
