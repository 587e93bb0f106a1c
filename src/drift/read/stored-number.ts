// An export may hold the mask or the level that an agent sent, in place of its words.
import { groupBy } from "../../base/collections.js";
import { listed } from "../../base/phrases.js";
import type { Contract } from "../../contract/contract.js";
import { spellShort } from "../../contract/spelling.js";
import { fieldOf, integerRange } from "../../contract/types.js";
import { matches } from "../../contract/uses.js";
import { RecordError } from "./record.js";

/** The words that a number announces. */
export type NumberReader = (number: bigint) => string[];

/**
 * `asked` are words of one direction, and settle which it is. Where several fields announce words,
 * the number is of the one that has the name of its `column`.
 */
export function numberReader(
  registry: Contract,
  asked: string[],
  column = "capabilities",
): NumberReader | undefined {
  const isReverse = asked.some((word) => !registry.words.has(word));
  const contract = (isReverse && registry.reverse) || registry;
  const announcing = [...contract.words.values()].flatMap(({ name, announced: use }) => {
    if (use?.kind !== "bit" && use?.kind !== "number" && use?.kind !== "value") return [];
    const { type, field } = use;
    return { name, use, spelling: spellShort(contract, { kind: "field", type, field }) };
  });
  const fields = groupBy(announcing, ({ spelling }) => spelling);
  if (fields.size === 0) return undefined;
  const named = [...fields].filter(
    ([spelling]) =>
      fields.size === 1 || spelling.toLowerCase().endsWith(`.${column.toLowerCase()}`),
  );
  const [spelling, words = []] = (named.length === 1 && named[0]) || [];
  const untold = asked.filter((word) => !words.some(({ name }) => name === word));

  return (number) => {
    if (!words[0]) {
      throw new RecordError(
        `${number} could be ${listed([...fields.keys()], "or")}. Give its column the field's name, and pass --column words=NAME.`,
      );
    }
    if (untold.length > 0) {
      throw new RecordError(
        `${number} is read as ${spelling}, which does not announce ${listed(untold, "or")}. Export the words that wordsOf gives.`,
      );
    }
    const { use } = words[0];
    const field = fieldOf(contract, use);
    const [least, most] = integerRange(field) ?? [-(2n ** 31n), 2n ** 31n - 1n];
    // A database with no unsigned type stores a mask's top bit as the sign.
    const lowest = use.kind === "bit" && least === 0n ? -(most + 1n) / 2n : least;
    if (number < lowest || number > most)
      throw new RecordError(`${number} does not fit in ${spelling}. Is the right column read?`);
    // Such a zero is never sent, so the gate finds no word in it.
    if (number === 0n && field.label === "implicit") return [];
    const setting = { field: use.field, number, value: Number(number) };
    return words.filter((word) => matches(word.use, setting)).map(({ name }) => name);
  };
}

/** A whole number in decimal or hexadecimal. No word's name looks like one. */
export function numberIn(item: string): bigint | undefined {
  return /^(-?\d+|0x[\da-f]+)$/i.test(item) ? BigInt(item) : undefined;
}
