import { shortName } from "../model/spelling.js";
import { changeRule } from "./change-rule.js";
import { sided } from "./sided.js";

export const collision = changeRule({
  id: "collision",
  severity: "error",
  title: "A new word or number is already taken on another line",
  explanation: `Other lines of history may hold promises that yours does not have:

- a release that your branch does not descend from, such as a hotfix of an old version;
- the tip of the branch that you will merge into.

A word, field number or enum number that such a line was the first to have must not have another meaning in your branch. Choose another name or number. The same goes for the bit or value by which a word is \`announced\`, and a word that such a line was the first to announce must be announced alike here, or not yet.

An exact copy passes, as in a backport. So does a word that only the other line has, unless your own line once held it too: then it is \`removed\`. A field that both lines shared may be renamed, which is a note. If the other line changed its type, that is a note where its reviewer was shown an exception, and an error where it was forced.`,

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

  on: {
    "word-taken": (change, { sources }) => ({
      place: sources.registry("words", change.word),
      word: change.word,
      what: `${change.word} is ${change.isReleased ? "released" : "new"} here, but in ${change.where} it ${change.isReleased ? "" : "already "}${change.meaning}.`,
      fails: "silent",
      consequence: sided`agents built from there announce it, and would be trusted with this meaning.`,
      advice: change.isReleased
        ? sided`Agents have both meanings. Retire the word and add one with a new name, or list the release that no agent runs under "gone".`
        : "Give this word another name or, for a backport, copy that word exactly.",
    }),

    "announcement-taken"({ word, where, meaning, isReleased, risk }, { sources }) {
      const about = { place: sources.registry("words", word, "announced"), word };
      if (risk === "unlike") {
        return {
          ...about,
          what: `In ${where}, ${meaning}, and here it is announced in another way.`,
          consequence: sided`Each line would misjudge the agents of the other, and the two could never be merged.`,
          advice: isReleased
            ? sided`Retire ${word} and add a word with a new announcement, or list the release that no agent runs under "gone".`
            : `Announce ${word} as that line does.`,
        };
      }
      if (risk === "theirs") {
        return {
          ...about,
          severity: "note",
          what: `In ${where}, ${meaning}, and whatever announces ${word} here would do so too.`,
          consequence: sided`Once this is released, agents built from here are trusted with that word, and the check fails on that line.`,
          advice: "Bring that word to this line as well, or confirm that the two lines never meet.",
        };
      }
      if (risk === "possible") {
        return {
          ...about,
          severity: "note",
          what: `In ${where}, ${meaning}, and here that may announce ${word}.`,
          advice: sided`Confirm that every agent built from there which sends that has the ability.`,
        };
      }
      return {
        ...about,
        what: `In ${where}, ${meaning}, and here that would announce ${word}.`,
        fails: "silent",
        consequence: sided`agents built from there would be trusted with ${word}.`,
        advice: isReleased
          ? sided`Retire ${word} and add a word that is announced in another way, or list the release that no agent runs under "gone".`
          : sided`Give ${word} a higher version, or a bit or a value of its own. If those agents do have the ability, say so under "tightens".`,
      };
    },

    "number-taken": (
      { type, name, number, where, meaning, free, excused, isReleased },
      { contract, sources },
    ) => ({
      severity: excused ? "note" : "error",
      place: sources.declaration(`${type}.${name}`),
      use: contract.messages.has(type) ? { kind: "field", type, field: number } : undefined,
      what: `${shortName(contract, type)}.${name} takes the number ${number}, which in ${where} is ${meaning}.`,
      fails: "silent",
      consequence: sided`agents built from there would read it as something else.`,
      advice: excused
        ? sided`That line changed it under an exception. Confirm that this line never sends it to those agents, or make the same change here.`
        : isReleased
          ? `Both lines have released it. List the release that no agent runs under "gone", or else reserve ${number} and declare it anew as ${free}, under another name.`
          : `Use the next free number, ${free}, or, for a backport, copy that declaration exactly.`,
    }),
  },
});
