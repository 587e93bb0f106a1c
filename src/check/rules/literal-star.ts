import type { Entry } from "../../contract/entries.js";
import { spellShort, spellToPaste } from "../../contract/spelling.js";
import { changeRule } from "./change-rule.js";
import type { Draft, RuleContext } from "./rule.js";

export const literalStar = changeRule({
  id: "literal-star",
  severity: "error",
  title: "A new entry has a star that is only a star",
  explanation: `After \`=\`, and in a map's key, only a final \`*\` is special. \`File.name = "*.zst"\` matches the five characters \`*.zst\` and nothing else, so its word would never be asked for.

For a glob, write \`File.name ~ "*.zst"\`, or \`File.tags[~"*.ssh"]\`. For a real star, write \`\\u002a\`. A released entry keeps its meaning, and may stay as it is written.`,

  example: {
    story: "A word is meant for every guest whose name ends in .test.",
    edits: {
      "capabilities.yaml": `
 words:
+  test-guests:
+    means: The agent knows guests under .test.
+    why: An older agent takes the name for a host's.
+    covers: [{ use: 'Command.guest = "*.test"', with: any }]`,
    },
    finds: "In this use of Command.guest, a star is only a star, so no ordinary string matches.",
    also: ["exception"],
  },

  readsAll: true,
  on: {
    "word-added": ({ word }, project) =>
      project.contract.words.get(word)?.covers.flatMap((entry) => draftStar(entry, project, word)),
    "covers-grew": ({ word, source, provisional }, project) =>
      provisional ? draftStar(source, project, word) : undefined,
    "harmless-changed": ({ source }, project) => draftStar(source, project),
  },
});

function draftStar(
  entry: Entry,
  { contract, sources, receiver }: RuleContext,
  word?: string,
): Draft[] {
  const { use } = entry;
  if (!entry.innerStar || (use.kind !== "string" && use.kind !== "key")) return [];
  const parts = `${use.text}${use.prefix ? "*" : ""}`.split(/\*+/);
  const { type, field } = use;
  const glob = spellShort(contract, {
    kind: "text",
    type,
    field,
    [use.kind === "key" ? "key" : "glob"]: parts,
  });
  return [
    {
      place: sources.entry(entry),
      word,
      use,
      what: `In this use of ${spellShort(contract, { kind: "field", type, field })}, a star is only a star, so no ordinary string matches.`,
      fails: "silent",
      consequence: `the entry would never apply, and old ${receiver}s would be sent what it was meant for.`,
      advice: `For a glob, write ${glob}. For a real star, write ${spellToPaste(contract, use)}.`,
    },
  ];
}
