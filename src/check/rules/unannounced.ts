import { type Contract, liveWords } from "../../contract/contract.js";
import { spellShort } from "../../contract/spelling.js";
import { bitsIn, bitWidth, fieldOf, knownBits, lastName } from "../../contract/types.js";
import { type FieldUse, isPossible } from "../../contract/uses.js";
import { counterparts } from "../compare/counterparts.js";
import type { Draft, Rule } from "./rule.js";

/** The locks of one direction. */
export interface Locks {
  /** What the working tree is compared with. A word that none of them has is new. */
  nearest: Contract[];
  /** Those of every release, on any line. Few changes need them, so they are read on demand. */
  every(): Contract[];
}

export const unannounced: Rule<Locks> = {
  id: "unannounced",
  severity: "note",
  title: "A new word lacks the announced key that every other word has",
  explanation: `Where agents announce their words by bits or values, the gate learns them from \`wordsOf\`, which gives only words that have [\`announced\`](uses.md#announced). A word without it is never announced, so every agent is refused what it covers.

The finding offers the next bit that neither the registry nor any release has taken. It is a note, because your agents may send names as well.`,

  example: {
    story: "Agents announce a mask, and a new word is given no bit of it.",
    edits: {
      "agent.proto": `
 message Empty {}
+message Hello { uint32 abilities = 1; }`,
      "capabilities.yaml": `
-protocol: { sends: [Command] }
+protocol: { sends: [Command], receives: [Hello] }
 outputs: { typescript: capabilities.ts }
 sources: [platform.ts]
 words:
+  gpu:
+    means: The agent passes a card through.
+    why: An older agent has none.
+    covers: []
   lxc:
+    announced: Hello.abilities & 0x1`,
    },
    finds: "gpu has no announced, and every other word has.",
    also: ["exception", "bare-word"],
  },

  find({ nearest, every }, { contract, sources, receiver }) {
    const words = liveWords(contract);
    const isNew = (word: string): boolean => !nearest.some((lock) => lock.words.has(word));
    const bare = words.filter(({ announced }) => !announced).map(({ name }) => name);
    if (bare.length === 0 || bare.length === words.length || !bare.every(isNew)) return [];
    // A first registry with several words of each sort mixes names and bits on purpose.
    if (bare.length > 1 && words.every(({ name }) => isNew(name))) return [];
    const free = freeBits(contract, every());
    return bare.map((word, index) => ({
      place: sources.registry("words", word),
      word,
      what: `${word} has no announced, and every other ${bare.length > 1 ? "released " : ""}word has.`,
      consequence: `It can never be announced through wordsOf, so every ${receiver} would be refused what it covers.`,
      ...offer(contract, word, free[index]),
    }));
  },
};

type Bit = FieldUse & { kind: "bit" };

/** Those above every bit that is taken. A gap below may be a bit that old agents still send. */
function freeBits(contract: Contract, releases: Contract[]): Bit[] {
  const bitsOf = ({ words }: Contract): Bit[] =>
    [...words.values()].flatMap(({ announced }) => (announced?.kind === "bit" ? announced : []));
  const mask = bitsOf(contract).at(-1);
  if (!mask) return [];
  const takenIn = (lock: Contract, type: string): number[] => {
    const field = lock.messages.get(type)?.fields.get(mask.field);
    const isDeclared = lock !== contract && field?.bits !== undefined;
    const announcing = bitsOf(lock).filter((use) => use.type === type && use.field === mask.field);
    return [
      ...announcing.map(({ bit }) => bit),
      ...(isDeclared ? bitsIn(knownBits(lock, field)) : []),
    ];
  };
  const taken = new Set([
    ...takenIn(contract, mask.type),
    ...releases.flatMap((lock) =>
      [mask.type, ...counterparts(mask.type, contract, lock)].flatMap((type) =>
        takenIn(lock, type),
      ),
    ),
  ]);
  const field = fieldOf(contract, mask);
  // An enum's values have 32 bits.
  const width = field.bits === undefined ? bitWidth(field) : 32;
  return Array.from({ length: width }, (_, bit) => ({ ...mask, bit })).slice(
    Math.max(...taken) + 1,
  );
}

function offer(contract: Contract, word: string, bit?: Bit): Pick<Draft, "advice" | "edits"> {
  if (!bit) return { advice: `Give it an "announced" that no release uses.` };
  const spelling = spellShort(contract, bit);
  if (!isPossible(contract, bit)) {
    const flags = lastName(fieldOf(contract, bit).bits ?? "");
    return {
      advice: `Add the next free bit to ${flags}, as the value ${1 << bit.bit}, and give the word "announced: ${spelling}".`,
    };
  }
  return {
    advice: `Announce it by the next free bit, ${spelling}.`,
    edits: [{ kind: "set", path: ["words", word, "announced"], value: spelling }],
  };
}
