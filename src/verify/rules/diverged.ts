import { listed } from "../../base/phrases.js";
import { addWord } from "../../check/rules/fixes.js";
import type { Rule } from "../../check/rules/rule.js";
import { type Entry, listOf } from "../../contract/entries.js";
import { describe } from "../../contract/spelling.js";
import type { Verification } from "../results.js";
import { evidence, lastOutput } from "./evidence.js";

export const diverged: Rule<Verification> = {
  id: "diverged",
  severity: "error",
  title: "An old and a new build answer differently under the same words",
  explanation: `The gate would send this message to both builds, and their replies, reports or effects differ. This is a widening in a handler: no \`.proto\` file and no word has changed, so \`check\` cannot see it. It is also how a \`harmless\` entry shows itself to be untrue.

Add a word for the new behaviour. The message is let through today, so the word needs \`tightens\`. If the change is a mistake, undo it. If it mends a word that the baseline got wrong, list the baseline's version under that word's \`broken\`. If the field only describes the build, list it under \`verify.ignore\`.

It needs \`--baseline\`. [What counts as different](verify.md#what-counts-as-different) leaves out times, ids, new reply fields and the wording of errors. In detail:

- A difference must hold in 12 runs of each build, or in 2 if one hangs.
- A field that varies still counts if one build always sets it and the other never does, unless it is a number. In a shuffled list, the values are compared, but not their places. In an effect that varies, the words with no digit are compared.
- The order of effects counts if each build always keeps its own. The order of a map, fields that the protos lack, and a crash that has become an error do not count.
- If the baseline's lock is not found, a reply field counts only if the baseline ever sends it, or if git shows that it is no newer than one of the baseline's words. The report names the fields that were not compared.
- A reply whose type is not under \`protocol.receives\` is compared by field number, in any order.
- A value that ProtoJSON cannot express, such as a NaN in a \`Value\`, is shown under \`(no JSON form)\`. A byte that is not UTF-8, such as 0xFF, is shown as \`\\udcff\`. Builds are compared on these, although no \`expect\` matches them.
- A probe is not compared if it has a field that the baseline's release lacks, and that no word or \`harmless\` entry names.

The finding shows the smallest message that differs. One flag that differs with several commands is one finding.`,

  example: {
    story:
      "A handler starts to honour `force` with a second command. The released agent is the baseline.",
    edits: {
      "agent.mjs": `
-  if (force && stop) return "forced";
+  if (force && (stop || inspect)) return "forced";`,
    },
    finds: "The baseline, 1.4.0, and agent 1.4.0 answer { force: true, inspect: {} } differently.",
  },

  find: ({ agent, hello, baseline, divergences }, { contract, sources }) =>
    divergences.map(({ sent, answers, use, commands, named, others, ...rest }) => {
      const entry: Entry = commands.length > 0 ? { use, with: listOf(commands) } : { use };
      const subject = describe(contract, entry);
      const standing = !named
        ? `Nothing names ${subject}, so the gate sends it to both.`
        : named.word
          ? `Both announce ${named.word}, which is all that ${subject} needs.`
          : `${subject} is listed as harmless, and is not.`;
      const isFirstList = !named && commands.length > 0;
      const ignoring = !rest.isInReply
        ? " give both builds one adapter if only their adapters differ,"
        : rest.differences.length > 0
          ? " list the field under verify.ignore,"
          : "";
      const mending = named?.word
        ? ` list the baseline's version under the "broken" of ${named.word} if this mends a fault,`
        : "";
      return {
        place: named ? sources.entry(named.entry) : sources.registry("words"),
        word: named?.word,
        use,
        what: `The baseline, ${baseline?.version}, and ${agent.name} ${hello.version} answer ${sent} differently.`,
        fails: rest.isSilent ? "silent" : "loud",
        consequence: [
          `the baseline ${answers.baseline}, and the new build ${answers.build}.`,
          ...evidence(rest.differences, rest.logs),
          ...lastOutput("The baseline's", rest.baselineLogs),
          ...(others.length > 0 ? [`They also differ on ${listed(others, "and", 3)}.`] : []),
          standing,
        ].join("\n"),
        advice: `Undo the change,${ignoring}${mending} or add a word${isFirstList ? ", with a harmless entry for the commands that have not changed" : ""}.`,
        ways: [
          { title: "Undo the change." },
          {
            title: "Add a word that has tightens.",
            edits: [addWord(contract, entry, { family: named?.word, tightens: true })],
          },
        ],
      };
    }),
};
