import { listed } from "../../base/phrases.js";
import type { Rule } from "../../check/rules/rule.js";
import { listOf } from "../../contract/entries.js";
import { describe } from "../../contract/spelling.js";
import type { Verification } from "../results.js";

export const untested: Rule<Verification> = {
  id: "untested",
  severity: "note",
  title: "A word, or one of its commands, has no example",
  explanation: `The build announces the word, and nothing shows that it keeps it. Each use that a word covers needs an example, and so does each command of a \`with\` list. An example counts only if it has \`expect\` or \`effects\`, since a build that drops a flag survives too, and if the build has every word that it needs. A step counts if it or a later one has either key.

Add the example. With \`--strict\`, this is an error.`,

  example: {
    story: "A word is promised for two commands, and has an example of only one.",
    edits: {
      "capabilities.yaml": `
     examples:
-      - send: { container: true, start: {} }
-        expect: { path: container }`,
    },
    finds: "lxc has no example of Command.container with start.",
  },

  find: ({ agent, gaps, isStrict }, { contract, sources }) =>
    gaps.map(({ word, missing, hasUntelling, isCheckedTooEarly }) => {
      const entries = (missing ?? []).map(({ entry: { use }, commands }) =>
        describe(contract, commands.length > 0 ? { use, with: listOf(commands) } : { use }),
      );
      const [first] = missing ?? [];
      const hasSome = contract.words.get(word)?.examples?.length;
      const unsendable = hasSome ? ` that ${agent.name} has the words for` : "";
      const where = isCheckedTooEarly ? " at or after the step that needs the word" : "";
      const lack = hasUntelling ? ` with "expect" or "effects"${where}` : unsendable;
      return {
        severity: isStrict ? "error" : "note",
        place: first ? sources.entry(first.entry) : sources.registry("words", word),
        word,
        use: first?.entry.use,
        what: first
          ? `${word} has no example of ${listed(entries, "nor of")}.`
          : `${word} has no example${lack}.`,
        consequence: `Nothing shows that ${agent.name} keeps ${first ? "that part of the word" : "the word"}.`,
        advice: hasUntelling
          ? `Add one that has "expect" or "effects"${where}. Without them, an example shows only that the build survives.`
          : `Add one to the word's "examples".`,
      };
    }),
};
