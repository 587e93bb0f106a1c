// What a branch does to the words that were there before it.

import { diffArrays } from "diff";
import { visible } from "../base/phrases.js";
import { summarise, wordFacts } from "../check/report/word.js";
import { type Contract, unwrapped, type Word } from "../contract/contract.js";
import { parseLock } from "../contract/lock/reader.js";
import { formatLock } from "../contract/lock/writer.js";
import { markdownCode, markdownText } from "../emit/markdown/syntax.js";

export interface WordEdit {
  word: string;
  /** A label of `capword explain`, such as "Means" or "Constant". */
  fact: string;
  /** Empty where there was none. Of a list, such as "Covers", only the items that differ. */
  before: string;
  after: string;
}

export function removedWords(before: Contract | undefined, after: Contract): string[] {
  return [...(before?.words.keys() ?? [])].filter((name) => !after.words.has(name));
}

export function editedWords(before: Contract, after: Contract): WordEdit[] {
  const [from, to] = [asLocked(before), asLocked(after)];
  return [...to.words.values()].flatMap((word) => {
    const former = from.words.get(word.name);
    if (!former) return [];
    const [was, is] = [factsOf(from, former), factsOf(to, word)];
    return [...new Set([...is, ...was].map(([label]) => label))].flatMap((fact) => {
      const [old, now] = [valuesOf(was, fact), valuesOf(is, fact)];
      const before = old.filter((value) => !now.includes(value)).join("; ");
      const after = now.filter((value) => !old.includes(value)).join("; ");
      return before === after ? [] : [{ word: word.name, fact, before, after }];
    });
  });
}

/** Whether these edits retire the word. A new reason for a retired word does not. */
export function retires(edits: WordEdit[], name: string): boolean {
  return edits.some(({ word, fact, before }) => word === name && fact === "Retired" && !before);
}

/** In the lock's order, so that to reorder a list is no edit. Builds have a section of their own. */
function asLocked(contract: Contract): Contract {
  return { ...parseLock(formatLock(contract), "the lock"), agents: new Map() };
}

function factsOf(contract: Contract, word: Word): [string, string][] {
  return wordFacts(summarise(contract, word), String, unwrapped);
}

function valuesOf(facts: [string, string][], fact: string): string[] {
  return facts.filter(([label]) => label === fact).map(([, value]) => value);
}

type Format = (text: string) => string;

function wordByWord(edit: WordEdit, kept: Format, deleted: Format, inserted: Format): string {
  const split = (text: string): string[] => text.match(/\S+/g) ?? [];
  return diffArrays(split(edit.before), split(edit.after))
    .map(({ added, removed, value }) =>
      (added ? inserted : removed ? deleted : kept)(value.join(" ")),
    )
    .join(" ");
}

/** With the marks of `git diff --word-diff`. */
export function editText(edit: WordEdit): string {
  const marked = wordByWord(
    edit,
    String,
    (text) => `[-${text}-]`,
    (text) => `{+${text}+}`,
  );
  return visible(`${edit.word}, ${edit.fact}: ${marked}`);
}

export function editMarkdown(edit: WordEdit): string {
  const tagged = (tag: string) => (text: string) => `<${tag}>${markdownText(text)}</${tag}>`;
  const marked = wordByWord(edit, markdownText, tagged("del"), tagged("ins"));
  return `**${markdownCode(edit.word)}**, ${edit.fact}: ${marked}`;
}
