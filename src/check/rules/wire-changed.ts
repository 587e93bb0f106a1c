import { listed } from "../../base/phrases.js";
import { spellReserved } from "../../contract/fixes.js";
import { declarationOf, shortName, spellShort } from "../../contract/spelling.js";
import { isFieldUse } from "../../contract/uses.js";
import { type ChangeOf, changeRule } from "./change-rule.js";
import { addHarmless, addWord } from "./fixes.js";
import type { Draft, RuleContext } from "./rule.js";

function onceReused(receiver: string): string {
  return `once the number is used again, old ${receiver}s would read it as what it was.`;
}

export const wireChanged = changeRule({
  id: "wire-changed",
  severity: "error",
  title: "A released field or number means something else",
  explanation: `Old agents read each field number as they always did, whatever the \`.proto\` says now. This rule finds a change to any of these:

- a released field's type, which includes making that type \`external\`;
- its default, whether it tracks presence (\`optional\`), or whether it is single, repeated or a map;
- the \`oneof\` that it is in, or the message that \`embedded\` says it holds;
- its \`bits\`, if they are no longer declared, or the list of an \`Any\`, if a type in it is dropped or renamed;
- its name, if a \`FieldMask\` can name it, or the message that a mask is about;
- whether a method streams.

Such a change passes if a new word or a new \`harmless\` entry names the field or method. A new word also needs \`tightens\`, unless it is the type that changed.

In a message that is sent, there are three limits to that:

- No change of type may take a use or a command from a released word, whatever names the field. That happens if the word covers or lists a value of the field, or covers anything inside the field's old type or its embedded message, and the change would hide that from the gate. Use a new number, or retire the word.
- If a released word's \`with\` list names arms of a \`oneof\`, only a new word lets an arm leave that \`oneof\`.
- Old agents reject a message that lacks a \`required\` field. To drop one, cover every path that leads to its message with a new word that has \`tightens\`. The same goes for making it optional, unless a new \`harmless\` entry names it.

A new \`required\` field in a reply makes the platform reject what old agents send. Make it optional or, if every agent in the field already sends it, name it in a new \`harmless\` entry. No word excuses it.

A renamed root message is recognised by its name without the package, by its fields, or as the only one left. If none of those settles which dropped root a new one is, nothing can be compared. Then release the renames one at a time, or cover the new root with a new word.

These never pass, in a message or in an enum:

- moving a name to another number;
- renaming a field or a value, or changing a \`json_name\`, if the registry or the release has \`protocol.json\`;
- under \`protocol.json\`, using a name or a JSON name that any release has for another number, even if it was deleted since;
- deleting a field or a value without making its number \`reserved\`;
- using a reserved number again, or no longer reserving it.`,

  example: {
    story: "A field changes its type and keeps its number.",
    edits: {
      "agent.proto": `
 message Command {
-  string guest = 1;
+  uint32 guest = 1;`,
    },
    finds: "Command.guest is released, and changed its type, from string to uint32.",
  },

  on: {
    "shape-changed": draftShape,

    "field-dropped": ({ type, name }, { contract, sources, receiver }) => ({
      place: sources.declaration(type),
      what: `${shortName(contract, type)} lost the required field ${name}.`,
      fails: "loud",
      consequence: `old ${receiver}s would reject every message that lacks it.`,
      advice: `Put it back and go on sending it, or cover every way to ${shortName(contract, type)} with a new word that has tightens.`,
    }),

    "reply-required": ({ use }, { contract, sources, anOldReceiver, sender, receiver }) => ({
      place: sources.declaration(declarationOf(contract, use)),
      use,
      what: `${spellShort(contract, use)} is a new required field of a reply.`,
      fails: "loud",
      consequence: `${anOldReceiver} never sends it, so the ${sender} would reject the whole reply.`,
      advice: `Make it optional or, if no old ${receiver} gives this reply, add it to harmless.`,
      ways: [
        { title: "Make it optional." },
        {
          title: `Add it to harmless, if no old ${receiver} gives this reply.`,
          edits: [addHarmless(contract, [{ use }])],
        },
      ],
    }),

    "root-unsettled": ({ name, sent, was }, { contract, sources, receiver }) => ({
      place: sources.declaration(name),
      what: `${shortName(contract, name)} is a new root, and neither its name nor its fields tell whether it was ${listed(was, "or")}.`,
      fails: "silent",
      consequence: "if it is a rename, what changed inside it would go unchecked.",
      advice: sent
        ? `Rename one root in each release or, if old ${receiver}s must not be sent it, cover it with a new word.`
        : "Rename one root in each release or, if it is no rename, drop the old roots in a later one.",
      ways: [
        { title: "Rename one root in each release." },
        sent
          ? {
              title: `Cover it with a new word, if old ${receiver}s must not be sent it.`,
              edits: [addWord(contract, { use: { kind: "root", type: name } })],
            }
          : { title: "Drop the old roots in a later release, if it is no rename." },
      ],
    }),

    "name-moved": (change, { contract, sources, receiver }) => ({
      place: sources.declaration(`${change.type}.${change.name}`),
      use: change.use,
      what: `${shortName(contract, change.type)}.${change.name} moved from number ${change.from} to ${change.to}.`,
      fails: "silent",
      consequence: `old ${receiver}s would still look for it at ${change.from}.`,
      advice: `Give it ${change.from} again. What is new needs a new name as well as a new number.`,
      ways: [
        {
          title: `Give ${change.name} the number ${change.from} again.`,
          edits: [{ kind: "renumber", type: change.type, name: change.name, to: change.from }],
        },
      ],
    }),

    "json-renamed": ({ type, name, was, use, isJsonName }, { contract, sources, receiver }) => ({
      place: sources.declaration(`${type}.${name}`),
      use,
      what: `${shortName(contract, type)}.${name} was released ${isJsonName ? `with the JSON name ${JSON.stringify(was)}` : `as ${was}`}, and ${contract.json ? "protocol.json" : "the release's protocol.json"} makes that name part of the wire.`,
      fails: "silent",
      consequence: `in JSON, old ${receiver}s would know only the old name.`,
      advice: "Put the name back. A new name needs a new number.",
    }),

    "name-reused": (change, { contract, sources, receiver }) => ({
      place: sources.declaration(`${change.type}.${change.name}`),
      use: change.use,
      what: `${shortName(contract, change.type)}.${change.name} takes the name ${JSON.stringify(change.taken)}, which number ${change.from} has in ${change.where}.`,
      fails: "silent",
      consequence: `in JSON, ${receiver}s of that release would read it as their number ${change.from}.`,
      advice: `Choose another name. This one is free once every release that has it is listed under "gone".`,
    }),

    "number-dropped": (change, { contract, sources, receiver }) => ({
      place: sources.declaration(change.type),
      what: `${shortName(contract, change.type)} lost ${change.name}, and its number ${change.number} is not reserved.`,
      fails: "silent",
      consequence: onceReused(receiver),
      advice: `Add \`reserved ${change.number};\` to ${shortName(contract, change.type)}.`,
      edits: [{ kind: "reserve", type: change.type, from: change.number, to: change.number }],
      safe: true,
    }),

    "number-reused": (change, { contract, sources, receiver }) => ({
      place: sources.declaration(`${change.type}.${change.name}`),
      use: change.use,
      what: `${shortName(contract, change.type)}.${change.name} takes the reserved number ${change.number}.`,
      fails: "silent",
      consequence: `old ${receiver}s would read it as what the number used to be.`,
      advice: `Keep ${change.number} reserved, and use the next free number, ${change.free}.`,
      edits: [
        { kind: "renumber", type: change.type, name: change.name, to: change.free },
        { kind: "reserve", type: change.type, from: change.number, to: change.number },
      ],
    }),

    "reservation-dropped"(change, { contract, sources, receiver }) {
      const range = change.from === change.to ? change.from : `${change.from} to ${change.to}`;
      return {
        place: sources.declaration(change.type),
        what: `${shortName(contract, change.type)} no longer reserves ${range}.`,
        fails: "silent",
        consequence: onceReused(receiver),
        advice: `Add \`${spellReserved(change)}\` to ${shortName(contract, change.type)} again.`,
        edits: [{ kind: "reserve", type: change.type, from: change.from, to: change.to }],
        safe: true,
      };
    },
  },
});

function inReply(
  label: ChangeOf<"shape-changed">["reply"],
  { receiver, sender, anOldReceiver }: RuleContext,
): Pick<Draft, "fails" | "consequence"> {
  switch (label) {
    case "optional":
      return {
        fails: "silent",
        consequence: `${anOldReceiver} leaves out a zero, so the ${sender} would take that for no answer.`,
      };
    case "required":
      return {
        fails: "loud",
        consequence: `the ${sender} would reject each reply in which ${anOldReceiver} leaves it out.`,
      };
    default:
      return {
        fails: "silent",
        consequence: `old ${receiver}s would go on sending it the old way.`,
      };
  }
}

function draftShape(change: ChangeOf<"shape-changed">, context: RuleContext): Draft {
  const { contract, sources, receiver, sender } = context;
  const { use, aspects, limits, evades, takesUse, wasRequired, reply } = change;
  const facts = {
    place: sources.declaration(declarationOf(contract, use)),
    word: evades,
    use,
    what: `${spellShort(contract, use)} is released, and changed ${listed(aspects)}.`,
  };
  if (evades) {
    return {
      ...facts,
      fails: "silent",
      consequence: `messages would get round what the released word ${evades} keeps from old ${receiver}s.`,
      advice: takesUse
        ? `Undo that and add a new ${isFieldUse(use) ? "field" : "method"} instead or, if every ${receiver} now has ${evades}, retire that word.`
        : "Undo that, or cover it with a new word that has tightens.",
      ways: takesUse
        ? [
            { title: `Undo that and add a new ${isFieldUse(use) ? "field" : "method"} instead.` },
            { title: `Retire ${evades}, if every ${receiver} now has it.` },
          ]
        : [{ title: "Undo that." }, { title: "Cover it with a new word that has tightens." }],
    };
  }
  const edits = [addHarmless(contract, limits.length > 0 ? limits : [{ use }])];
  const renumber = { title: "Undo that and use a new number." };
  if (reply) {
    const advice = `Undo that and use a new number, or add it to harmless if the ${sender} reads old ${receiver}s' replies rightly.`;
    const title = `Add it to harmless, if the ${sender} reads old ${receiver}s' replies rightly.`;
    return { ...facts, ...inReply(reply, context), advice, ways: [renumber, { title, edits }] };
  }
  if (wasRequired) {
    return {
      ...facts,
      fails: "loud",
      consequence: `old ${receiver}s would reject every message that lacks it.`,
      advice: `Undo that, or cover every way to its message with a new word that has tightens, or add it to harmless if it is still always sent or no ${receiver} insists on it.`,
      ways: [
        { title: "Undo that." },
        { title: "Cover every way to its message with a new word that has tightens." },
        {
          title: `Add it to harmless, if it is still always sent or no ${receiver} insists on it.`,
          edits,
        },
      ],
    };
  }
  return {
    ...facts,
    fails: "silent",
    consequence: `old ${receiver}s would go on reading it the old way.`,
    advice: `Undo that and use a new number, or cover it with a new word that has tightens, or add it to harmless if every ${receiver} reads it rightly.`,
    ways: [
      renumber,
      { title: "Cover it with a new word that has tightens." },
      { title: `Add it to harmless, if every ${receiver} reads it rightly.`, edits },
    ],
  };
}
