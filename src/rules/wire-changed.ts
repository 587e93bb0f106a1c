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
  explanation: `Old agents read a number as they always did. A released field's type, presence, default, cardinality, \`oneof\` or \`embedded\`, or a method's streaming, may change only where a new word or a new \`harmless\` entry names it. A new word also needs \`tightens\`, unless the type changed. Making a type \`external\` changes it.

\`harmless\` cannot excuse a change that hides what a released word covers: a value of the field, or anything inside its old type or its embedded message. Nor can it excuse taking an arm out of a \`oneof\` that a released word's list draws on.

Nothing excuses these, in a message or an enum:

- a name moved to another number;
- a released number that is neither in use nor \`reserved\`;
- a reserved number that is reused, or no longer reserved.`,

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
