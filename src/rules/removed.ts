import { changeRule } from "./change-rule.js";
import { indented, PLACEHOLDER } from "./fixes.js";

export const removed = changeRule({
  id: "removed",
  severity: "error",
  title: "A released word is gone or renamed",
  explanation: `Agents go on announcing a word after it leaves the registry. If its name were used again, they would claim an ability that they do not have.

Keep the entry, and mark it \`retired\` if it no longer counts. To rename only its constants, set \`constant\`.`,

  on: {
    "word-removed"({ word, renamedTo, was }, { sources }) {
      const kept = [`means: ${JSON.stringify(was.means)}`, `why: ${JSON.stringify(was.why)}`];
      if (was.reworded.length > 0) kept.push(`reworded: ${JSON.stringify(was.reworded)}`);
      return {
        place: sources.registry("words", renamedTo ?? word),
        word,
        what: `${word} is released, and is ${renamedTo ? `now called ${renamedTo}` : "gone from the registry"}.`,
        fails: "silent",
        consequence: "agents still announce the old name, and would be judged without it.",
        ...(renamedTo
          ? { advice: `Call it ${word} again. To rename only its constants, set "constant".` }
          : {
              advice: "Put it back or, if it no longer counts, retire it:",
              yaml: [`${word}:`, ...indented([...kept, `retired: ${PLACEHOLDER}`])],
            }),
      };
    },
  },
});
