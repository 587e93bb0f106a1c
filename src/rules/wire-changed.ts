import type { Project } from "../model/project.js";
import { declarationOf, shortName, spellShort } from "../model/spelling.js";
import { listed } from "../support/phrases.js";
import { type ChangeOf, changeRule } from "./change-rule.js";
import { entryYaml, PLACEHOLDER } from "./fixes.js";
import type { Draft } from "./rule.js";

const ONCE_REUSED = "once the number is used again, old agents would read it as what it was.";

export const wireChanged = changeRule({
  id: "wire-changed",
  severity: "error",
  title: "A released field or number means something else",
  explanation: `Old agents read each field number as they always did, whatever the \`.proto\` says now. This rule finds a change to any of these:

- a released field's type, which includes making that type \`external\`;
- its default, whether it tracks presence (\`optional\`), or whether it is single, repeated or a map;
- the \`oneof\` that it is in, or the message that \`embedded\` says it holds;
- whether a method streams.

Such a change passes if a new word or a new \`harmless\` entry names the field or method. A new word also needs \`tightens\`, unless it is the type that changed.

A \`harmless\` entry is not enough where the change would let messages get round a released word:

- The word covers a value of the field, or anything inside the field's old type or its embedded message, and the change would hide that from the gate.
- The word's \`with\` list names arms of a \`oneof\`, and the change takes an arm out of that \`oneof\`.

These never pass, in a message or in an enum:

- moving a name to another number;
- deleting a field or a value without making its number \`reserved\`;
- using a reserved number again, or no longer reserving it.`,

  example: {
    story: "A field changes its type and keeps its number.",
    edits: {
      "agent.proto": `
 message Command {
-  string guest = 1;
+  uint32 guest = 1;`,
    },
    finds: "Command.guest is released, and changed its type, from string to uint32.",
  },

  on: {
    "shape-changed": (change, project) =>
      change.excused ? undefined : draftShape(change, project),

    "name-moved": (change, { contract, sources }) => ({
      place: sources.declaration(`${change.type}.${change.name}`),
      use: change.use,
      what: `${shortName(contract, change.type)}.${change.name} moved from number ${change.from} to ${change.to}.`,
      fails: "silent",
      consequence: `old agents would still look for it at ${change.from}.`,
      advice: `Give it ${change.from} again. What is new needs a new name as well as a new number.`,
    }),

    "number-dropped": (change, { contract, sources }) => ({
      place: sources.declaration(change.type),
      what: `${shortName(contract, change.type)} lost ${change.name}, and its number ${change.number} is not reserved.`,
      fails: "silent",
      consequence: ONCE_REUSED,
      advice: `Add \`reserved ${change.number};\` to ${shortName(contract, change.type)}.`,
    }),

    "number-reused": (change, { contract, sources }) => ({
      place: sources.declaration(`${change.type}.${change.name}`),
      use: change.use,
      what: `${shortName(contract, change.type)}.${change.name} takes the reserved number ${change.number}.`,
      fails: "silent",
      consequence: "old agents would read it as what the number used to be.",
      advice: `Keep ${change.number} reserved, and use the next free number, ${change.free}.`,
    }),

    "reservation-dropped"(change, { contract, sources }) {
      const range = change.from === change.to ? change.from : `${change.from} to ${change.to}`;
      return {
        place: sources.declaration(change.type),
        what: `${shortName(contract, change.type)} no longer reserves ${range}.`,
        fails: "silent",
        consequence: ONCE_REUSED,
        advice: `Add \`reserved ${range};\` to ${shortName(contract, change.type)} again.`,
      };
    },
  },
});

function draftShape(
  { use, aspects, limits, evades }: ChangeOf<"shape-changed">,
  { contract, sources }: Project,
): Draft {
  return {
    place: sources.declaration(declarationOf(contract, use)),
    word: evades,
    use,
    what: `${spellShort(contract, use)} is released, and changed ${listed(aspects)}.`,
    fails: "silent",
    consequence: evades
      ? `messages would get round what the released word ${evades} keeps from old agents.`
      : "old agents would go on reading it the old way.",
    ...(evades
      ? { advice: "Undo that, or cover it with a new word that has tightens." }
      : {
          advice:
            "Undo that and use a new number, or cover it with a new word that has tightens, or add it to harmless if every agent reads it rightly:",
          yaml: (limits.length > 0 ? limits : [{ use }]).flatMap((entry) =>
            entryYaml(contract, entry, PLACEHOLDER),
          ),
        }),
  };
}
