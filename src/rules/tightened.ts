import { describe } from "../model/spelling.js";
import { entryYaml, PLACEHOLDER, withYaml } from "./fixes.js";
import type { Rule } from "./rule.js";

export const tightened: Rule = {
  id: "tightened",
  severity: "error",
  title: "A message that is sent today would be refused",
  explanation: `No agent in the field announces a new word, so a new word on something that works today takes it from the whole fleet. The same happens when a new or shorter \`with\` list leaves a command uncovered. A message that sets no arm counts as a command here.

If refusing is the point, say why in the new word's \`tightens\`. Use it too for a word that is older than the registry, to say that the fleet already announces it. A new word may also cover a string or a map key that no released word covers, or take over from a retired word.`,

  onChange(change, { contract, sources }) {
    if (change.kind !== "word-needed" && change.kind !== "closed") return undefined;
    const { word, entry } = change;
    const common = { place: sources.entry(change.source), word, use: entry.use };
    const subject = `${describe(contract, entry)} is let through today`;
    if (change.kind === "closed") {
      const kept =
        change.was.length > 0 ? change.was : [{ use: entry.use, deliberate: true as const }];
      return {
        ...common,
        what: `${subject}, and would be uncovered, since its entries now name only other commands.`,
        consequence: "Loud: the gate would refuse it for every agent, old or new.",
        fix: withYaml(
          "If every agent gets it right, add it to harmless:",
          kept.flatMap((each) => entryYaml(contract, each, PLACEHOLDER)),
        ),
      };
    }
    if (change.newPattern || contract.words.get(change.word)?.tightens !== undefined)
      return undefined;
    return {
      ...common,
      what: `${subject}, and would need the new word ${word}.`,
      consequence:
        "Loud: the gate would refuse what works now, for every agent that does not announce it.",
      fix: withYaml(
        `Cover only what is new. If refusing is the point, or if ${word} is older than the registry and the fleet already announces it, say so in that word:`,
        [`tightens: ${PLACEHOLDER}`],
      ),
    };
  },
};
