import { describe } from "../model/spelling.js";
import { changeRule } from "./change-rule.js";
import { entryYaml, PLACEHOLDER } from "./fixes.js";

export const tightened = changeRule({
  id: "tightened",
  severity: "error",
  title: "A message that is sent today would be refused",
  explanation: `No agent in the field announces a new word, so a new word on something that works today takes it from the whole fleet. The same happens when a new or shorter \`with\` list leaves a command uncovered. A message that sets no arm counts as a command here.

If refusing is the point, say why in the new word's \`tightens\`. Use it too for a word that is older than the registry, to say that the fleet already announces it. A new word may also cover a string or a map key that no released word covers, or take over from a retired word.`,

  on: {
    closed({ word, source, entry, was }, { contract, sources }) {
      const kept = was.length > 0 ? was : [{ use: entry.use, deliberate: true as const }];
      return {
        place: sources.entry(source),
        word,
        use: entry.use,
        what: `${describe(contract, entry)} is let through today, and would be uncovered, since its entries now name only other commands.`,
        fails: "loud",
        consequence: "the gate would refuse it for every agent, old or new.",
        advice: "If every agent gets it right, add it to harmless:",
        yaml: kept.flatMap((each) => entryYaml(contract, each, PLACEHOLDER)),
      };
    },

    "word-needed"({ word, source, entry, newPattern }, { contract, sources }) {
      if (newPattern || contract.words.get(word)?.tightens !== undefined) return undefined;
      return {
        place: sources.entry(source),
        word,
        use: entry.use,
        what: `${describe(contract, entry)} is let through today, and would need the new word ${word}.`,
        fails: "loud",
        consequence:
          "the gate would refuse what works now, for every agent that does not announce it.",
        advice: `Cover only what is new. If refusing is the point, or if ${word} is older than the registry and the fleet already announces it, say so in that word:`,
        yaml: [`tightens: ${PLACEHOLDER}`],
      };
    },
  },
});
