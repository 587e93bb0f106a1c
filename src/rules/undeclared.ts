import { describe } from "../model/spelling.js";
import { draftAddition } from "./additions.js";
import { changeRule } from "./change-rule.js";
import { entryYaml, PLACEHOLDER } from "./fixes.js";

export const undeclared = changeRule({
  id: "undeclared",
  severity: "error",
  title: "Nothing names an addition",
  explanation: `An addition is a new root, or a new field, arm, enum value or method on a type that the released contract reached. A \`use\` of a new word or of \`harmless\` must name it; appearing in \`with\` names nothing.

- The contents of a brand-new type come along with the field that leads to it.
- A new enum field is named whole, or by each value that sets it. A new enum value is one addition for each field that carries it.
- A new service is named whole, or by each method.
- In a type that is only received, only a field with implicit presence (lists and maps too) is an addition, since its zero looks like an answer. Making it \`optional\` also mends that.

What a retired word covered needs a new word or \`harmless\` too, for each command of its list. To refuse some of those commands for good, give the new word \`tightens\`, or add a \`harmless\` entry that has \`with: []\`.`,

  on: {
    addition: ({ use, behind }, project) => (behind ? undefined : draftAddition(project, use)),

    "left-behind": ({ word, entry }, { contract, sources }) => ({
      place: sources.registry("words", word, "retired"),
      word,
      use: entry.use,
      what: `${word} is retired, and nothing takes over ${describe(contract, entry)}.`,
      fails: "silent",
      consequence: "it would be sent to agents that never announced the word, or to nobody.",
      advice: "Cover it with a new word or, if every agent now gets it right, add it to harmless:",
      yaml: entryYaml(contract, entry, PLACEHOLDER),
    }),
  },
});
