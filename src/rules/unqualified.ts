import { spellList, spellShort } from "../model/spelling.js";
import { isFlag, severalCommands } from "../semantics/travels-with.js";
import { listed } from "../support/phrases.js";
import { changeRule } from "./change-rule.js";
import { entryYaml, qualify } from "./fixes.js";

export const unqualified = changeRule({
  id: "unqualified",
  severity: "error",
  title: "A new word covers a flag without saying with which commands",
  explanation: `A flag is a use of a \`bool\` or enum field, or a string value. Where it can travel with several arms of a \`oneof\` at or around it, or with several methods, an agent may honour it for one and ignore it for the next. Without a list, the word would promise it for all of them, for ever.

Write \`with\`: the commands that the agent handles, or a deliberate \`any\`. This holds at first adoption too.`,

  on: {
    "word-added"({ word }, { contract, sources }) {
      return contract.words.get(word)?.covers.flatMap((entry) => {
        const { use } = entry;
        const commands =
          !entry.with &&
          !entry.deliberate &&
          isFlag(contract, use) &&
          severalCommands(contract, use);
        if (!commands) return [];
        return {
          place: sources.entry(entry),
          word,
          use,
          what: `${word} covers the flag ${spellShort(contract, use)}, which can travel with ${listed(spellList(contract, commands, use))}, and has no "with".`,
          fails: "silent",
          consequence: "an agent that honours it for one command would ignore it beside another.",
          advice: 'Keep only the commands that the agent handles, or write "with: any":',
          yaml: qualify(contract, entry).flatMap((each) => entryYaml(contract, each)),
        };
      });
    },
  },
});
