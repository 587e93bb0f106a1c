import { capitalised, listed } from "../../base/phrases.js";
import { declarationOf, describe, shortName, spellShort } from "../../contract/spelling.js";
import { changeRule } from "./change-rule.js";
import { addGone } from "./fixes.js";

export const collision = changeRule({
  id: "collision",
  severity: "error",
  title: "Another release gives a word or a number another meaning",
  explanation: `Other [release lines](rules.md#terms) may hold promises that yours does not have:

- a release that your branch does not descend from, such as a hotfix of an old version;
- the tip of the branch that you will merge into.

The first release to ship a word, a field number, an enum number or an \`announced\` owns it, and it must not have another meaning in your branch. Choose another name or number. A word's name is taken for \`reverse\` too. If two lines have each released a meaning, retire the word, or list one release under \`gone\`.

A word that is backported to another line must mean the same there. It may leave out commands and fields that the line lacks, but only if they also need a second word, which that line's agents do not announce.

These are errors too:

- Your \`announced\` would make your agents announce another line's word, as a higher version does.
- Another line has a [\`broken\`](adding-a-word.md#a-release-that-got-a-word-wrong) range that yours lacks.
- A word covers less in a release than in your branch, because it was narrowed there despite the check.

These are notes:

- A hotfix has a word that your line lacks. If your line once held it, it is \`removed\`.
- A hotfix dropped a field that your line sends.
- Another line changed a field's type under an exception.`,

  example: {
    story: "Two branches each add a field, and both take the next free number.",
    onMain: {
      "agent.proto": `
   bool container = 2;
+  uint32 timeout = 3;`,
      "capabilities.yaml": `
 words:
+  timeout:
+    means: The agent gives up after this many seconds.
+    why: An older agent waits for ever.
+    covers: [{ use: Command.timeout, with: any }]`,
    },
    edits: {
      "agent.proto": `
   bool container = 2;
+  uint32 retries = 3;`,
      "capabilities.yaml": `
 words:
+  retries:
+    means: The agent tries again this many times.
+    why: An older agent tries once.
+    covers: [{ use: Command.retries, with: any }]`,
    },
    finds: "Command.retries takes the number 3, which in main (…) is timeout.",
  },

  readsAll: true,
  on: {
    "word-taken": (change, { sources, receiver }) => ({
      place: sources.registry("words", change.word),
      word: change.word,
      what: `${change.word} is ${change.isReleased ? "released" : "new"} here, but in ${change.where} it ${change.isReleased ? "" : "already "}${change.meaning}.`,
      fails: "silent",
      consequence: `${receiver}s built from there announce it, and would be trusted with this meaning.`,
      advice: change.isReleased
        ? `${capitalised(receiver)}s have both meanings. Retire the word and add one with a new name, or list the release that no ${receiver} runs under "gone".`
        : "Give this word another name or, for a backport, copy that word exactly.",
    }),

    "announcement-taken"({ word, where, meaning, isReleased, risk }, { sources, receiver }) {
      const about = { place: sources.registry("words", word, "announced"), word };
      if (risk === "unlike") {
        return {
          ...about,
          what: `In ${where}, ${meaning}, and here it is announced in another way.`,
          consequence: `Each line would misjudge the ${receiver}s of the other, and the two could never be merged.`,
          advice: isReleased
            ? `Retire ${word} and add a word with a new announcement, or list the release that no ${receiver} runs under "gone".`
            : `Announce ${word} as that line does.`,
        };
      }
      if (risk === "theirs") {
        return {
          ...about,
          what: `In ${where}, ${meaning}, and whatever announces ${word} here would do so too.`,
          fails: "silent",
          consequence: `that line's gate would trust ${receiver}s built from here with a word that they lack.`,
          advice: isReleased
            ? `List this release under "gone" if no ${receiver} runs it. Then give ${word} a bit or a value of its own.`
            : `Give ${word} a bit or a value of its own, or bring that word to this line as well.`,
        };
      }
      if (risk === "possible") {
        return {
          ...about,
          severity: "note",
          what: `In ${where}, ${meaning}, and here that may announce ${word}.`,
          advice: `Confirm that every ${receiver} built from there which sends that has the ability.`,
        };
      }
      return {
        ...about,
        what: `In ${where}, ${meaning}, and here that would announce ${word}.`,
        fails: "silent",
        consequence: `${receiver}s built from there would be trusted with ${word}.`,
        advice: isReleased
          ? `Retire ${word} and add a word that is announced in another way, or list the release that no ${receiver} runs under "gone".`
          : `Give ${word} a bit or a value of its own. If those ${receiver}s do have the ability, say so under "tightens".`,
      };
    },

    "shipped-with-less": ({ word, entry, releases }, { contract, sources, receiver }) => ({
      place: sources.registry("words", word),
      word,
      use: entry.use,
      what: `${word} covers ${describe(contract, entry)}, which it does not in ${listed(releases)}.`,
      fails: "silent",
      consequence: `${receiver}s built from there announce it, and would be sent what they may not handle.`,
      advice: `List their versions under the "broken" of ${word} or, if no ${receiver} runs them, say so.`,
      ways: [
        { title: `List their versions under the "broken" of ${word}.` },
        {
          title: `List ${listed(releases)} under "gone", if no ${receiver} runs them.`,
          edits: [addGone(releases)],
        },
      ],
    }),

    "broken-elsewhere": ({ word, where, range, why }, { sources, receiver }) => ({
      place: sources.registry("words", word, "broken"),
      word,
      what: `In ${where}, ${word} is broken in ${JSON.stringify(range)}, and here it is not.`,
      fails: "silent",
      consequence: `this line's gate would go on trusting those ${receiver}s.`,
      advice: `Copy the range into ${word}.`,
      edits: [{ kind: "add", path: ["words", word, "broken"], value: { [range]: why } }],
    }),

    "word-elsewhere": ({ word, where }, { sources, aReceiver }) => ({
      severity: "note",
      place: sources.registry("words"),
      word,
      what: `${where} shipped ${word}, which this line lacks.`,
      consequence: `${capitalised(aReceiver)} that updates from there to this line loses the ability.`,
      advice: "Bring the word to this line, as it is there or retired.",
    }),

    "dropped-elsewhere": ({ use, where }, { contract, sources, receiver }) => ({
      severity: "note",
      place: sources.declaration(declarationOf(contract, use)),
      use,
      what: `${where} dropped ${spellShort(contract, use)}, which this line still sends.`,
      advice: `Confirm that ${receiver}s built from there can do without it, or drop it here too.`,
    }),

    "number-taken": (
      { type, name, number, where, meaning, free, excused, isReleased },
      { contract, sources, receiver },
    ) => ({
      severity: excused ? "note" : "error",
      place: sources.declaration(`${type}.${name}`),
      use: contract.messages.has(type) ? { kind: "field", type, field: number } : undefined,
      what: `${shortName(contract, type)}.${name} takes the number ${number}, which in ${where} is ${meaning}.`,
      fails: "silent",
      consequence: `${receiver}s built from there would read it as something else.`,
      advice: excused
        ? `That line changed it under an exception. Confirm that this line never sends it to those ${receiver}s, or make the same change here.`
        : isReleased
          ? `Both lines have released it. List the release that no agent runs under "gone", or else reserve ${number} and declare it anew as ${free}, under another name.`
          : `Use the next free number, ${free}, or, for a backport, copy that declaration exactly.`,
      ways:
        excused || isReleased
          ? undefined
          : [
              {
                title: `Use the next free number, ${free}.`,
                edits: [{ kind: "renumber", type, name, to: free }],
              },
              { title: "For a backport, copy that declaration exactly." },
            ],
    }),
  },
});
