import { listed } from "../../base/phrases.js";
import { type Contract, type Harmless, unwrapped } from "../../contract/contract.js";
import { describeExample, spellExample } from "../../contract/example-spelling.js";
import { declarationOf, describe, shortName, spellShort } from "../../contract/spelling.js";
import { fieldOf } from "../../contract/types.js";
import { listedUses, type Use } from "../../contract/uses.js";
import { type ChangeOf, changeRule } from "./change-rule.js";
import { addWord, spellAnnounced } from "./fixes.js";
import type { HistoryFacts } from "./history.js";
import type { Draft, Rule, RuleContext } from "./rule.js";

export const exception = changeRule({
  id: "exception",
  severity: "note",
  title: "Something passes on a person's say-so",
  explanation: `Some changes are safe only if something is true that capword cannot check. Each of them gets a note, which does not fail the check, but shows the reviewer what to confirm:

- A \`harmless\` entry is new or changed.
- A field or method is changed in a way that \`wire-changed\` would refuse, and a new word or \`harmless\` entry names it.
- A new word has \`tightens\`, or a word is \`retired\` or \`reworded\`.
- \`oldest\` is raised or lowered, or a build stops announcing a retired word.
- A word's [\`broken\`](adding-a-word.md#a-release-that-got-a-word-wrong) gains versions, or loses some.
- A provisional word is edited.
- A released word gains an example, or loses one in a way that \`redefined\` permits.
- A new word covers a string, a glob, a map's key or value, or a mask's path.
- A new word's \`with\` list closes commands that are let through today, where that is no error, as at first adoption.
- A released word gains \`announced\`, or a new word's is something that released agents may send, such as a bound on a released field.
- \`bits\`, or the list of an \`Any\`, is declared for a released field.
- A field or an enum value is renamed, or a \`json_name\` changes, without \`protocol.json\`; or that key is turned off.
- A sent field was released with rules for protovalidate or protoc-gen-validate, and they change.
- A field is dropped from a message that is sent.
- A root message, a service or a method leaves the protocol, or a service moves to or from \`serves\`.
- An entry of \`gone\` is new, or an edit of \`released\` leaves releases out.`,

  example: {
    story: "A new field is declared safe for old agents to ignore.",
    edits: {
      "agent.proto": `
   bool container = 2;
+  string trace_id = 3;`,
      "capabilities.yaml": `
+harmless:
+  - use: Command.trace_id
+    why: It is only logged.
 words:`,
    },
    finds: 'Command.trace_id is called harmless: "It is only logged."',
  },

  on: {
    "word-added"({ word, adopted, closes = [] }, project) {
      if (adopted) return undefined;
      const { tightens, retired } = project.contract.words.get(word) ?? {};
      if (retired !== undefined) return draftRetired(word, project);
      if (tightens === undefined) return undefined;
      return {
        place: project.sources.registry("words", word, "tightens"),
        word,
        what: `${word} may refuse messages that are sent today: ${quoted(tightens)}`,
        consequence:
          closes.length > 0
            ? `Its lists close these for every ${project.receiver}, old or new: ${closes.map((entry) => describe(project.contract, entry)).join("; ")}.`
            : undefined,
        advice: "Confirm that the fleet can do without them until it updates.",
      };
    },

    "word-retired": ({ word }, project) => draftRetired(word, project),

    "retired-unannounced": ({ word, agent }, { sources, sender }) => ({
      place: sources.registry("agents", agent),
      word,
      what: `${agent} no longer announces the retired word ${word}.`,
      consequence: `Any ${sender} from before the retirement still asks for it, and would refuse what it covered.`,
      advice: `Confirm that no such ${sender} is running, or will be rolled back to.`,
    }),

    "oldest-raised": ({ was }, { contract, sources, receiver }) => ({
      place: sources.registry("oldest"),
      what: `oldest is ${was ? `raised from ${was}` : "set"} to ${contract.oldest}.`,
      consequence: `The gate will refuse every message for an older ${receiver}, and for one whose version has no number.`,
      advice: "Confirm that none is still needed. `capword drift` checks that against the fleet.",
    }),

    "oldest-lowered": ({ was }, { contract, sources, receiver }) => ({
      place: sources.registry("oldest"),
      what: `oldest was ${was}, and is ${contract.oldest ? `lowered to ${contract.oldest}` : "taken out"}.`,
      consequence: `The gate will serve older ${receiver}s again.`,
      advice: "Confirm that they get every harmless entry right.",
    }),

    reworded({ word, was, reasons }, { contract, sources }) {
      const [from, to] = [was, contract.words.get(word)?.means].map(quoted);
      const change = from === to ? `, and still means ${to}` : ` from ${from} to ${to}`;
      return {
        place: sources.registry("words", word, "reworded"),
        word,
        what: `${word} is reworded${change}. The reason is: ${listed(reasons.map(quoted))}`,
        advice: "Confirm that it promises no more than before.",
      };
    },

    "broken-added": ({ word, range, why }, { sources, receiver }) => ({
      place: sources.registry("words", word, "broken", range),
      word,
      what: `${word} is called broken in ${quoted(range)}: ${quoted(why)}`,
      consequence: `The gate will treat those ${receiver}s as lacking the word.`,
      advice: "Confirm that the range has every version with the fault, and no other.",
    }),

    "broken-dropped"({ word, range, why }, { contract, sources, receiver }) {
      const left = contract.words.get(word)?.broken?.map((each) => quoted(each.range));
      return {
        place: sources.registry("words", word, "broken"),
        word,
        what: `${word} has lost the broken range ${quoted(range)}. The reason was: ${quoted(why)}`,
        consequence: `The gate will trust those ${receiver}s again${left ? `, unless they are in ${listed(left, "or")}` : ""}.`,
        advice: "Confirm that none of them is still running, or that they never had the fault.",
      };
    },

    "means-changed": ({ word, was }, { contract, sources, receiver }) => ({
      place: sources.registry("words", word, "means"),
      word,
      what: `The provisional word ${word} no longer means ${quoted(was)} It now means ${quoted(contract.words.get(word)?.means)}`,
      advice: confirmProvisional(receiver),
    }),

    "example-added": ({ word, example }, { contract, sources, receiver }) => ({
      place: sources.example?.(example) ?? sources.registry("words", word, "examples"),
      word,
      what: `${word} is released, and has a new example: ${describeExample(spellExample(contract, example))}.`,
      advice: `Confirm that the ${receiver}s which already announce it pass this example.`,
    }),

    "example-changed"({ word, was, example }, { contract, sources, receiver }) {
      const now = example ? ` It is now: ${describeExample(spellExample(contract, example))}.` : "";
      return {
        place:
          (example && sources.example?.(example)) ?? sources.registry("words", word, "examples"),
        word,
        what: `An example of ${word} was ${example ? "edited" : "deleted"}. It was: ${describeExample(was)}.${now}`,
        advice: `Confirm that ${receiver}s which announce the word are held to the same promise.`,
      };
    },

    "example-outlived": ({ word, was }, { sources }) => ({
      place: sources.registry("words", word, "examples"),
      word,
      what: `${word} lost an example that the protocol can no longer send: ${describeExample(was)}.`,
      advice: "Confirm that its other examples show what is left of the promise.",
    }),

    "announced-set": ({ word }, { contract, sources, receiver }) => ({
      place: sources.registry("words", word, "announced"),
      word,
      what: `${word} is released, and is now announced by ${spellAnnounced(contract, word)}.`,
      advice: `Confirm that every ${receiver} which sends that has the ability.`,
    }),

    "announced-already": ({ word }, { contract, sources, receiver }) => ({
      place: sources.registry("words", word, "announced"),
      word,
      what: `${word} is announced by ${spellAnnounced(contract, word)}, which released ${receiver}s may already send.`,
      advice: `Confirm that every ${receiver} which sends that has the ability.`,
    }),

    "list-closes": ({ word, source, entry }, { contract, sources, receiver, sender }) => ({
      place: sources.entry(source),
      word,
      use: entry.use,
      what: `The list of ${word} closes ${describe(contract, entry)}, which is let through today.`,
      consequence: `The gate will refuse that for every ${receiver}, old or new.`,
      advice: `Confirm that the ${sender} never sends it. To let it through, list it under harmless, or write "when" in place of "with".`,
    }),

    "covers-grew": draftProvisionalCovers,
    "covers-shrank": draftProvisionalCovers,

    "harmless-changed": ({ source }, { contract, sources, receiver }) => ({
      place: sources.entry(source),
      use: source.use,
      what: `${describe(contract, source)} is called harmless: ${quoted((source as Harmless).why)}`,
      advice: `Confirm that every ${receiver} in the field gets it right, even by dropping it.`,
    }),

    "word-needed"({ word, source, entry, newPattern }, { contract, sources, sender }) {
      if (!newPattern) return undefined;
      return {
        place: sources.entry(source),
        word,
        use: entry.use,
        what: `${spellShort(contract, entry.use)} was let through, and now needs ${word}.`,
        advice: `Confirm that the ${sender} does not send it today.`,
      };
    },

    "shape-changed": ({ use, aspects }, { contract, sources, receiver }) => ({
      place: sources.declaration(declarationOf(contract, use)),
      use,
      what: `${spellShort(contract, use)} changed ${listed(aspects)}.`,
      consequence: declaredNow(contract, use),
      advice: `Confirm that the ${receiver}s which will be sent it read it rightly.`,
    }),

    renamed: ({ type, name, was, use }, { contract, sources, receiver }) => ({
      place: sources.declaration(`${type}.${name}`),
      use,
      what: `${shortName(contract, type)}.${name} has the number that ${was} had.`,
      advice: `Confirm that only the name changed: old ${receiver}s read it as before, unless it travels as JSON. If it may, set protocol.json.`,
    }),

    "json-renamed": ({ type, name, was, use }, { contract, sources }) => ({
      place: sources.declaration(`${type}.${name}`),
      use,
      what: `${shortName(contract, type)}.${name} no longer has the JSON name ${JSON.stringify(was)}.`,
      advice:
        "Confirm that it never travels as JSON. If it may, put the name back and set protocol.json.",
    }),

    "json-dropped": (_, { sources, receiver }) => ({
      place: sources.registry("protocol"),
      what: "protocol.json is turned off, so a rename will pass once this is released.",
      advice: `Confirm that no ${receiver} in the field is sent JSON, or sends it.`,
    }),

    "rules-changed": draftRules,

    "field-dropped": ({ type, name }, { contract, sources, sender, receiver }) => ({
      place: sources.declaration(type),
      what: `${shortName(contract, type)} lost ${name}, which the ${sender} can no longer send.`,
      advice: `Confirm that no ${receiver} in the field needs it: each will see it as absent.`,
    }),

    "service-turned": ({ name, isServed, isCompared, words }, { sources, sender, receiver }) => ({
      place: sources.registry("protocol"),
      what: [
        `${name} has moved ${isServed ? "to" : "out of"} "serves", so the gate now reads its ${isServed ? "responses" : "requests"}.`,
        ...(words.length > 0 ? [`It no longer enforces all that ${listed(words)} covered.`] : []),
        ...(isCompared
          ? []
          : ["The release watched only half of it, so nothing in it was compared."]),
      ].join(" "),
      advice: `Confirm that ${isServed ? `${receiver}s call` : `the ${sender} calls`} it.`,
    }),

    "root-dropped": ({ name, words }, { sources, sender }) => ({
      place: sources.registry("protocol"),
      what: `${name} has left the protocol, and is no longer watched${words.length > 0 ? `, nor is what ${listed(words)} covered there` : ""}.`,
      advice: `Confirm that the ${sender} no longer uses it.`,
    }),
  },
});

function draftRules(
  { use, lost, gained, allowed }: ChangeOf<"rules-changed">,
  { contract, sources, receiver, sender }: RuleContext,
): Draft {
  const parts = [
    ...(lost.length > 0 ? [`lost ${listed(lost)}`] : []),
    ...(gained.length > 0 ? [`gained ${listed(gained)}`] : []),
  ];
  const spelled = allowed.map((each) => spellShort(contract, each));
  const ways = allowed.map((each, index) => ({
    title: `Cover ${spelled[index]} with a new word that has tightens.`,
    edits: [addWord(contract, { use: each }, { tightens: true })],
  }));
  return {
    place: sources.declaration(declarationOf(contract, use)),
    use,
    what: `The validation rules of ${spellShort(contract, use)} ${parts.join(", and ")}.`,
    consequence: `Old ${receiver}s still enforce the released rules.`,
    advice:
      allowed.length > 0
        ? `Cover ${listed(spelled)} with a new word that has tightens, or confirm that the ${sender} never sends that to old ${receiver}s.`
        : `Confirm that what those reject needs a word, or is never sent to old ${receiver}s.`,
    ways: ways.length > 0 ? ways : undefined,
  };
}

function confirmProvisional(receiver: string): string {
  return `Confirm that this is what ${receiver}s that announce it already do.`;
}

/** A declaration takes in all that the protos have now, so a bit that came with it would go unseen. */
function declaredNow(contract: Contract, use: Use): string | undefined {
  if (use.kind !== "field" || fieldOf(contract, use).bits === undefined) return undefined;
  const bits = listedUses(contract, use.type, fieldOf(contract, use));
  const spelled = bits.map((bit) => spellShort(contract, bit));
  return `These count as released, unless another finding names them: ${listed(spelled, "and", 64)}.`;
}

function quoted(text: string | undefined): string {
  return text === undefined ? "nothing" : `"${unwrapped(text)}"`;
}

function draftRetired(word: string, { contract, sources, receiver }: RuleContext): Draft {
  return {
    place: sources.registry("words", word, "retired"),
    word,
    what: `${word} is retired: ${quoted(contract.words.get(word)?.retired)}`,
    advice: `Confirm that no ${receiver} still depends on being refused for lacking it.`,
  };
}

function draftProvisionalCovers(
  change: ChangeOf<"covers-grew" | "covers-shrank">,
  { contract, sources, receiver }: RuleContext,
): Draft {
  const { word, entry } = change;
  const grew = change.kind === "covers-grew";
  return {
    place: grew ? sources.entry(change.source) : sources.registry("words", word, "covers"),
    word,
    use: entry.use,
    what: `The provisional word ${word} ${grew ? "now" : "no longer"} covers ${describe(contract, entry)}.`,
    advice: confirmProvisional(receiver),
  };
}

/** The same rule, for what only the history shows: a new entry of `gone`, or an edit of `released`. */
export const historyException: Rule<HistoryFacts> = {
  ...exception,
  find: ({ gone, droppedOut }, { contract, sources, receiver }) => [
    ...(droppedOut.length > 0 ? [listed(droppedOut.toReversed(), "and", 5)] : []).map((names) => ({
      place: sources.registry("released"),
      what: `"released" is edited, so ${names} will no longer be compared with once this is merged.`,
      advice: `Confirm that no ${receiver} was built from them.`,
    })),
    ...gone.map(({ key, releases, excuses }) => ({
      place: sources.registry("gone", key),
      what: `${key} is called gone, so ${listed(releases.toReversed(), "and", 5) || "no lock"} ${releases.length > 1 ? "are no longer" : releases.length > 0 ? "is no longer" : "is left out of what is"} compared with: ${quoted(contract.gone?.get(key))}`,
      consequence:
        excuses.length > 0
          ? `It excuses this: ${excuses.slice(0, 10).join(" ")}${excuses.length > 10 ? ` And ${excuses.length - 10} more.` : ""}`
          : "By itself, it excuses no error yet.",
      advice:
        "Confirm that no agent runs such a release. `capword drift` checks that against the fleet.",
    })),
  ],
};
