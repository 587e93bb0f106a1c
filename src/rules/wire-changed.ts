import type { Change } from "../compare/changes.js";
import type { Project } from "../model/project.js";
import { declarationOf, shortName, spellShort } from "../model/spelling.js";
import { listed } from "../support/phrases.js";
import { entryYaml, PLACEHOLDER, withYaml } from "./fixes.js";
import type { Draft, Rule } from "./rule.js";

export const wireChanged: Rule = {
  id: "wire-changed",
  severity: "error",
  title: "A released field or number means something else",
  explanation: `Old agents read a number as they always did. A released field's type, presence, default, cardinality, \`oneof\` or \`embedded\`, or a method's streaming, may change only where a new word or a new \`harmless\` entry names it. A new word also needs \`tightens\`, unless the type changed. Making a type \`external\` changes it.

\`harmless\` cannot excuse a change that hides what a released word covers: a value of the field, or anything inside its old type or its embedded message. Nor can it excuse taking an arm out of a \`oneof\` that a released word's list draws on.

Nothing excuses these, in a message or an enum:

- a name moved to another number;
- a released number that is neither in use nor \`reserved\`;
- a reserved number that is reused, or no longer reserved.`,

  onChange(change, project) {
    if (change.kind === "shape-changed")
      return change.excused ? undefined : draftShape(change, project);
    if (!("type" in change) || change.kind === "renamed") return undefined;
    const { contract, sources } = project;
    const type = shortName(contract, change.type);
    const later = "Silent: once the number is used again, old agents would read it as what it was.";
    switch (change.kind) {
      case "name-moved":
        return {
          place: sources.declaration(`${change.type}.${change.name}`),
          use: change.use,
          what: `${type}.${change.name} moved from number ${change.from} to ${change.to}.`,
          consequence: `Silent: old agents would still look for it at ${change.from}.`,
          fix: `Give it ${change.from} again. What is new needs a new name as well as a new number.`,
        };
      case "number-dropped":
        return {
          place: sources.declaration(change.type),
          what: `${type} lost ${change.name}, and its number ${change.number} is not reserved.`,
          consequence: later,
          fix: `Add \`reserved ${change.number};\` to ${type}.`,
        };
      case "number-reused":
        return {
          place: sources.declaration(`${change.type}.${change.name}`),
          use: change.use,
          what: `${type}.${change.name} takes the reserved number ${change.number}.`,
          consequence: "Silent: old agents would read it as what the number used to be.",
          fix: `Keep ${change.number} reserved, and use the next free number, ${change.free}.`,
        };
      case "reservation-dropped": {
        const range = change.from === change.to ? change.from : `${change.from} to ${change.to}`;
        return {
          place: sources.declaration(change.type),
          what: `${type} no longer reserves ${range}.`,
          consequence: later,
          fix: `Add \`reserved ${range};\` to ${type} again.`,
        };
      }
    }
  },
};

function draftShape(
  { use, aspects, limits, evades }: Change & { kind: "shape-changed" },
  { contract, sources }: Project,
): Draft {
  return {
    place: sources.declaration(declarationOf(contract, use)),
    word: evades,
    use,
    what: `${spellShort(contract, use)} is released, and changed ${listed(aspects)}.`,
    consequence: evades
      ? `Silent: messages would get round what the released word ${evades} keeps from old agents.`
      : "Silent: old agents would go on reading it the old way.",
    fix: evades
      ? "Undo that, or cover it with a new word that has tightens."
      : withYaml(
          "Undo that and use a new number, or cover it with a new word that has tightens, or add it to harmless if every agent reads it rightly:",
          (limits.length > 0 ? limits : [{ use }]).flatMap((entry) =>
            entryYaml(contract, entry, PLACEHOLDER),
          ),
        ),
  };
}
