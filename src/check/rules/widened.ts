import { listed } from "../../base/phrases.js";
import type { Contract } from "../../contract/contract.js";
import { commandsIn, type Entry, listOf, type WithList } from "../../contract/entries.js";
import { type Edit, PLACEHOLDER } from "../../contract/fixes.js";
import { needOf } from "../../contract/semantics/needs.js";
import { severalCommands } from "../../contract/semantics/travels-with.js";
import { declarationOf, describe, spellList } from "../../contract/spelling.js";
import { useKey } from "../../contract/uses.js";
import { addCommand } from "./add-command.js";
import { draftAddition } from "./additions.js";
import { type ChangeOf, changeRule } from "./change-rule.js";
import { addCovers, addHarmless, addWord, entryValue, setInWord, spellAnnounced } from "./fixes.js";
import type { Draft, RuleContext } from "./rule.js";

export const widened = changeRule({
  id: "widened",
  severity: "error",
  title: "A released word promises more than it did",
  explanation: `Agents that announce a word were built for what it meant at the time, and you cannot change them now. If the word comes to promise more, they are sent commands that they do not understand. A released word is widened in any of these ways:

- Its \`covers\` gains a use, or one of its \`with\` lists gains a command. Merging two message types can do this with no edit to the registry, since the entry then reaches the messages of both. Saying the same thing in other terms, as by splitting a range, is no gain.
- A field, arm, enum value or method is added in a place that a message can reach only through what released words cover, and no new word or \`harmless\` entry names it. Those words would then promise it too.
- A command that the gate refused for every agent now goes through with no new word. That happens when a \`with\` list is deleted, or when a \`harmless\` entry allows a command that a released word's list leaves out.
- Old agents would seem to announce a new word. That happens if its [\`announced\`](uses.md#announced) holds whenever a released word's does, as when both name the same version. It also happens if its \`announced\` is a field, an enum value, a named bit or a listed type that a release already declares, and that old agents may therefore send.

Put the released word back as it was, and give the new ability a new word.`,

  example: {
    story: "The agent learns to inspect containers, and its author adds that to the old word.",
    edits: {
      "capabilities.yaml": `
       - use: Command.container
-        with: [start, stop]
+        with: [start, stop, inspect]`,
    },
    finds: "lxc is released, and now also covers Command.container with inspect.",
  },

  on: {
    addition: ({ use, behind }, project) =>
      behind ? draftAddition(project, use, behind) : undefined,

    opened: draftOpened,

    "announced-already": ({ word, by, isReleased }, { contract, sources, receiver }) => ({
      place: sources.registry("words", word, "announced"),
      word: by ?? word,
      what: by
        ? `Whatever announces the released word ${by} would announce ${word} too.`
        : `${word} is announced by ${spellAnnounced(contract, word)}, which a release already declares, so its ${receiver}s may send it.`,
      fails: "silent",
      consequence: `${receiver}s that were built before ${word} would be trusted with it.`,
      advice: isReleased
        ? `Retire ${word} and add a word that is announced in another way. If those ${receiver}s do have the ability, say so in ${word}.`
        : `Give ${word} a higher version, or a new field, bit or value. If every ${receiver} that sends this one has the ability, say so in ${word}.`,
      ways: [
        {
          title: isReleased
            ? `Retire ${word} and add a word that is announced in another way.`
            : `Give ${word} a higher version, or a new field, bit or value.`,
        },
        {
          title: `Add "tightens" to ${word}, if every ${receiver} that sends this has the ability.`,
          edits: [setInWord(word, "tightens", PLACEHOLDER)],
        },
      ],
    }),

    "covers-grew"(change, project) {
      const { contract, sources, receiver } = project;
      const { word, entry } = change;
      return {
        place: sources.entry(change.source),
        word,
        use: entry.use,
        what: `${word} is released, and now also covers ${describe(contract, entry)}.`,
        fails: "silent",
        consequence: `${receiver}s that already announce it would be sent this, and would answer wrongly.`,
        ...adviceOnGrowth(change, project),
      };
    },
  },
});

function adviceOnGrowth(
  { word, source, entry, byMerge, isSent, replaces = [] }: ChangeOf<"covers-grew">,
  project: RuleContext,
): Pick<Draft, "advice" | "command" | "edits" | "ways"> {
  const { contract, sources } = project;
  if (byMerge) {
    return {
      advice:
        'The entry now reaches messages that had another type. Keep the two types apart, or use "with" to limit it to the commands that it had.',
    };
  }
  const path = sources.entryPath(source);
  const left = commandsLeft(contract, source, entry);
  const takeOut: Edit[] = [
    ...(replaces.length > 0 ? [addCovers(contract, word, replaces)] : []),
    left
      ? { kind: "set", path, value: entryValue(contract, { ...source, with: left }) }
      : { kind: "remove", path },
  ];
  const newWord = { family: word, tightens: isSent };
  const edits = [...takeOut, addWord(contract, entry, newWord)];
  const command = addCommand(project, entry, newWord);
  const restored = listed(replaces.map((each) => describe(contract, each)));
  const undo = `Take it out of ${word}${restored && ` (put back ${restored})`}`;
  if (!isSent) return { advice: `${undo} and add a word.`, command, edits };
  const others = needOf(contract, entry.use, commandsIn(entry.with).slice(0, 1)).words.filter(
    (other) => other !== word,
  );
  const today =
    others.length > 0 ? `${listed(others)} already covers it` : "it is sent today with no word";
  return {
    advice: `${undo}: ${today}. If it must be refused even so, add a word.`,
    command,
    ways: [
      { title: `${undo}.`, edits: takeOut },
      { title: `${undo} and add a word that has tightens.`, edits },
    ],
  };
}

/** Taking `force with [wipe]` out of `force with [stop, wipe]` leaves `[stop]`. Nothing may be left. */
function commandsLeft(contract: Contract, whole: Entry, part: Entry): WithList | undefined {
  if (!part.with || useKey(whole.use) !== useKey(part.use)) return undefined;
  const taken = commandsIn(part.with).map(useKey);
  const left = commandsIn(whole.with ?? severalCommands(contract, whole.use)).filter(
    (command) => !taken.includes(useKey(command)),
  );
  return left.length > 0 ? listOf(left) : undefined;
}

function draftOpened(
  { word, source, entry, was }: ChangeOf<"opened">,
  project: RuleContext,
): Draft {
  const { contract, sources, receiver } = project;
  const closer = word ? `The list of the released word ${word}` : "A released harmless list";
  const allowed = was.flatMap((each) =>
    each.with ? spellList(contract, each.with, each.use) : [],
  );
  const limitHarmless = (harmless: Entry): Edit => {
    const path = sources.entryPath(harmless);
    if (!harmless.with) return { kind: "set", path: [...path, "with"], value: allowed };
    const left = commandsLeft(contract, harmless, entry);
    if (!left) return { kind: "remove", path };
    return { kind: "set", path: [...path, "with"], value: spellList(contract, left, harmless.use) };
  };
  const limit = source?.with ? "" : ` (write "with: [${allowed.join(", ")}]")`;
  return {
    place: source ? sources.entry(source) : sources.declaration(declarationOf(contract, entry.use)),
    word,
    use: entry.use,
    what: `${closer} kept ${describe(contract, entry)} uncovered, and now it goes through with no new word.`,
    fails: "silent",
    consequence: `${receiver}s that never handled this would be sent it, and would answer wrongly.`,
    ...(source
      ? {
          advice: `Take it out of this harmless entry${limit} and add a word.`,
          command: addCommand(project, entry, { family: word }),
          edits: [limitHarmless(source), addWord(contract, entry, { family: word })],
        }
      : { advice: "Keep the released limit under harmless.", edits: [addHarmless(contract, was)] }),
  };
}
