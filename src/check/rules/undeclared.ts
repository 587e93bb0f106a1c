import { describe } from "../../contract/spelling.js";
import { addCommand } from "./add-command.js";
import { draftAddition } from "./additions.js";
import { changeRule } from "./change-rule.js";
import { addHarmless } from "./fixes.js";

export const undeclared = changeRule({
  id: "undeclared",
  severity: "error",
  title: "Nothing names an addition",
  explanation: `Old agents do not know what has been added to the protocol since they were built. So each addition must be named: it must be a \`use\` in the \`covers\` of a new word or, if every agent may ignore it, in \`harmless\`. Appearing in a \`with\` list does not count, and neither does an entry that has \`when\`, since it lets the other cases through.

An addition is a new root (an entry of \`sends\` or \`calls\`), or a new field, arm, enum value or method in a type that the released protocol already had. So is a new bit of a field under \`protocol.bits\`, and a new type in the list of an \`Any\`.

- If a new field has a brand-new message type, name the field. What is inside that type needs no entry.
- For a new enum field, name either the field or each value that sets it. For a new value of an old enum, name it once for each field that has that enum as its type.
- For a new bit, write \`Type.field & NAME\`. For a new type in an \`Any\`, write \`Type.field is pkg.Message\`.
- For a new service, name either the service or each of its methods. Under \`serves\` they need no entry, since an old agent never calls them, unless a message leaves \`sends\` in the same change.
- In a message that the platform only receives, a new field is an addition only if "absent" and "zero" look the same in it: a plain proto3 scalar or enum, a list or a map. An old agent never sends the field, so its zero would look like an answer. Making the field \`optional\` also mends that. But if the message is the response of a service that agents call, \`optional\` does not help: list the service under \`protocol.serves\`.

When you retire a word, what it covered must be named again, by a new word or by \`harmless\`, for each command in its \`with\` list. If some of those commands should be refused from now on, give the new word \`tightens\`, or add a \`harmless\` entry that has \`with: []\`.`,

  example: {
    story: "A field is added, and the registry says nothing about it.",
    edits: {
      "agent.proto": `
   bool container = 2;
+  uint32 timeout = 3;`,
    },
    finds: "Command.timeout is a new field that no word or harmless entry names.",
  },

  on: {
    addition: ({ use, behind }, project) => (behind ? undefined : draftAddition(project, use)),

    "left-behind": ({ word, entry }, { contract, sources, receiver, paths, isReverse }) => ({
      place: sources.registry("words", word, "retired"),
      word,
      use: entry.use,
      what: `${word} is retired, and nothing takes over ${describe(contract, entry)}.`,
      fails: "silent",
      consequence: `it would be sent to ${receiver}s that never announced the word, or to nobody.`,
      advice: `Cover it with a new word or, if every ${receiver} now gets it right, add it to harmless.`,
      command: addCommand({ contract, paths, isReverse }, entry),
      ways: [
        { title: "Cover it with a new word." },
        {
          title: `Add it to harmless, if every ${receiver} now gets it right.`,
          edits: [addHarmless(contract, [entry])],
        },
      ],
    }),
  },
});
