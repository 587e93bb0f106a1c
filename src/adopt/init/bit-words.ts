// Turns the bits by which agents announce their abilities into provisional words.
import { derivedConstant } from "../../contract/contract.js";
import { isProse, WORD_NAME } from "../../load/registry/values.js";
import type { ImportedWord } from "./imports.js";

/** A value of an enum of capability bits. */
export interface CapabilityBit {
  /** The value's name, and that name without the prefix that the enum's values share. */
  value: string;
  short: string;
  announced: string;
  comment: string;
}

/** `AcceptsRemoteConfig` and `ACCEPTS_REMOTE_CONFIG` both give `accepts_remote_config`. */
export function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_").toLowerCase();
}

/** `others` are the words that were imported from code, whose names and constants are taken. */
export function bitWords(bits: CapabilityBit[], others: ImportedWord[]): ImportedWord[] {
  const taken = new Set([
    "WORDS",
    ...others.flatMap(({ name, constant, aliases }) => [
      derivedConstant(name),
      ...Object.values(constant),
      ...Object.values(aliases).flat(),
    ]),
  ]);
  return bits.map(({ value, short, announced, comment }) => {
    const stem = snakeCase(short).replaceAll("_", "-");
    const first = WORD_NAME.test(stem) ? stem : `bit-${stem}`;
    let name = first;
    for (let count = 2; taken.has(derivedConstant(name)); count++) name = `${first}-${count}`;
    const constant = derivedConstant(name);
    taken.add(constant);
    const prose = comment.replace(/^\s*(\/\/+|\/\*+|\*(?!\/)) ?|\s*\*\/\s*$/gm, "").trim();
    return {
      name,
      announced,
      bit: short,
      means: isProse(prose) ? prose : `The agent has the ability that ${value} stands for.`,
      why: `It was imported from ${value}, which gave no reason.`,
      constant: { typescript: constant, rust: constant },
      aliases: { typescript: [], rust: [] },
    };
  });
}
