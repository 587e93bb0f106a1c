import { listed } from "../../base/phrases.js";
import { entriesByUse } from "../../contract/contract.js";
import type { Entry } from "../../contract/entries.js";
import { declarationOf, describe, spellShort } from "../../contract/spelling.js";
import { useKey } from "../../contract/uses.js";
import { addCommand } from "./add-command.js";
import { changeRule } from "./change-rule.js";
import { freeName } from "./fixes.js";
import type { Draft, RuleContext } from "./rule.js";

/** The note gives the ways out for this many flags. */
const MAX_ADVISED = 3;

export const refusedFlag = changeRule({
  id: "refused-flag",
  severity: "note",
  title: "A flag is refused with a new command",
  explanation: `A \`with\` list refuses its use with every command that it leaves out, and that includes each command that is added later. Often that is right. If the new command should carry the flag, there are two ways to open it:

- Cover the flag, with that command, by a new word. The command's own word will do, until it is released.
- If only \`harmless\` names the flag, and every command may carry it, as with a request's id, drop the entry's \`with\`. The reviewer gets an \`exception\` to confirm.

\`capword diff\` and \`capword add\` also list the flags that nothing names. Those go through with the new command, so its handler must get them right from the start.`,

  example: {
    story: "A command is added, and the list of an old flag does not have it.",
    edits: {
      "agent.proto": `
     Empty inspect = 12;
+    Empty reboot = 13;`,
      "capabilities.yaml": `
 words:
+  reboot:
+    means: The agent reboots a guest.
+    why: An older agent sees an empty command.
+    covers: [Command.reboot]`,
    },
    finds: "The new command Command.reboot cannot be sent with Command.container.",
  },

  on: {
    "flags-refused"({ use, flags }, project) {
      const { contract, sources, receiver } = project;
      const names = flags.map((flag) => describe(contract, { ...flag, with: undefined }));
      const ways = flags.slice(0, MAX_ADVISED).flatMap((flag) => waysToOpen(flag, project));
      return {
        place: sources.declaration(declarationOf(contract, use)),
        use,
        what: `The new command ${spellShort(contract, use)} cannot be sent with ${listed(names, "or")}.`,
        consequence: `No "with" list has the command, so the gate will refuse that for every ${receiver}.`,
        advice: ["If that is meant, do nothing.", ...ways.map(({ title }) => title)].join("\n"),
        ways,
      };
    },
  },
});

function waysToOpen(flag: Entry, project: RuleContext): NonNullable<Draft["ways"]> {
  const { contract, sources } = project;
  const { use } = flag;
  const entries = entriesByUse(contract).get(useKey(use)) ?? [];
  const family = entries.find(({ word }) => word !== undefined)?.word;
  const name = spellShort(contract, use);
  // The new word is named for a family and the command. With no word yet, the flag is the family.
  const command = addCommand(project, flag, { family: family ?? freeName(contract, { use }) });
  const byWord = {
    title: `To open ${name} with a word, run \`${command}\``,
  };
  // To drop a harmless list beside a word's list would widen the word.
  const harmless = family === undefined ? entries[0]?.entry : undefined;
  if (!harmless) return [byWord];
  return [
    {
      title: `If every command may carry ${name}, as with an id, drop "with" from its harmless entry.`,
      edits: [{ kind: "remove", path: [...sources.entryPath(harmless), "with"] }],
    },
    byWord,
  ];
}
