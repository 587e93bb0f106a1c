import type { Contract, Word } from "../../contract/contract.js";
import { type Edit, PLACEHOLDER, type YamlValue } from "../../contract/fixes.js";
import { constantKey } from "../../contract/twins.js";
import { changeRule } from "./change-rule.js";

export const removed = changeRule({
  id: "removed",
  severity: "error",
  title: "A released word is gone or renamed",
  explanation: `Agents go on announcing a word after it leaves the registry. If its name were later given to another word, they would claim an ability that they do not have. Renaming a word removes the old name, so it is the same fault.

Keep the entry. If the word no longer counts, [retire it](adding-a-word.md#retiring-a-word) with \`capword retire\`. To rename only its constants, set \`constant\`.`,

  example: {
    story: "A word is given a clearer name.",
    edits: {
      "capabilities.yaml": `
 words:
-  lxc:
+  containers:`,
    },
    finds: "lxc is released, and is now called containers.",
  },

  on: {
    "word-removed"({ word, renamedTo, was, announced }, { contract, sources, receiver }) {
      const { means, why, reworded } = was;
      const retired = {
        means,
        why,
        ...namesOf(was),
        ...(reworded.length > 0 && { reworded }),
        ...(announced !== undefined && { announced }),
        retired: PLACEHOLDER,
      };
      return {
        place: sources.registry("words", renamedTo ?? word),
        word,
        what: `${word} is released, and is ${renamedTo ? `now called ${renamedTo}` : "gone from the registry"}.`,
        fails: "silent",
        consequence: `${receiver}s still announce the old name, and would be judged without it.`,
        ...(renamedTo
          ? {
              advice: `Call it ${word} again. To rename only its constants, set "constant".`,
              ways: [
                { title: `Call it ${word} again.`, edits: renameWord(contract, renamedTo, word) },
              ],
            }
          : {
              advice: `Put it back or, if it no longer counts, ${was.covers.length > 0 ? "move its covers to harmless or to a new word, and " : ""}retire it.`,
              ways: [
                { title: `Put ${word} back as it was.` },
                {
                  title: `Put ${word} back as retired, if it no longer counts.`,
                  edits: [{ kind: "set", path: ["words", word], value: retired }],
                },
              ],
            }),
      };
    },
  },
});

/** The keys that keep call sites compiling. Aliases are known only where a registry was read. */
function namesOf({ name, constant, aliases }: Word): Record<string, YamlValue> {
  const key = constantKey({ name, constant });
  const names: Record<string, YamlValue> = key === undefined ? {} : { constant: key };
  if (aliases)
    names.aliases = {
      typescript: aliases.typescript.map((path) => path.join(".")),
      rust: aliases.rust.map((path) => path.join("::")),
    };
  return names;
}

/** The agents that name the word follow it, or the registry would not load. */
function renameWord({ agents }: Contract, from: string, to: string): Edit[] {
  const stances = [...agents.values()].flatMap(({ name, announces, conditional, declines }) => [
    ...(announces.includes(from) ? [["agents", name, "announces"]] : []),
    ...(conditional?.has(from) ? [["agents", name, "conditional"]] : []),
    ...(declines.has(from) ? [["agents", name, "declines"]] : []),
  ]);
  return [["words"], ...stances].map((path) => ({ kind: "rename", path: [...path, from], to }));
}
