import { type Contract, type Language, liveWords, type Word } from "../model/contract.js";
import type { Project } from "../model/project.js";
import type { Place } from "../support/problems.js";
import type { Draft, Rule } from "./rule.js";

export interface SourceFile {
  file: string;
  language: Language;
  strings: { value: string; line: number }[];
  identifiers: Set<string>;
  /** The lines that a `capword-ignore` comment excuses. */
  excused: Set<number>;
}

export interface ScannedSources {
  /** The files that may spell or mention a word. The others are not parsed. */
  files: SourceFile[];
  /** Whether any file matches `sources`, and whether `--only` left some languages out. */
  anyMatched: boolean;
  only?: string[];
}

export const bareWord: Rule<ScannedSources> = {
  id: "bare-word",
  severity: "error",
  title: "Source code spells a word instead of using its constant",
  explanation: `It applies to the TypeScript and Rust files under the registry's \`sources\`. A string that spells a word goes round the constant, and so round its reasoning and its deprecation. Comments, imports, Rust attributes and \`@generated\` files do not count. A \`capword-ignore\` comment excuses its own line or, where it stands alone, the next.

A word with \`covers: []\` that no TypeScript source mentions is a note, since nothing else gates it.

This rule never stops \`generate\`, which makes the constants that mend it.`,

  find({ files, anyMatched, only }, project) {
    if (!anyMatched) return only ? [] : [draftNoSources(project)];
    const { contract } = project;
    const bare = files.flatMap(({ file, language, strings, excused }) =>
      strings.flatMap(({ value, line }) => {
        const word = contract.words.get(value);
        return word && !excused.has(line) ? draftBare(project, word, language, { file, line }) : [];
      }),
    );
    const unmentioned = wordsToMention(contract, only).filter(
      (word) => !files.some((file) => mentions(file, word)),
    );
    return [...bare, ...unmentioned.map((word) => draftUnmentioned(project, word))];
  },
};

/** The gate cannot enforce a word that covers nothing, so the platform's own code has to. */
export function wordsToMention(contract: Contract, only?: string[]): Word[] {
  if (only && !only.includes("typescript")) return [];
  return liveWords(contract).filter((word) => word.covers.length === 0);
}

export function typescriptNames({ constant, aliases }: Word): string[] {
  return [constant.typescript, ...(aliases?.typescript ?? []).map((path) => path.at(-1) ?? "")];
}

export function mentions({ language, strings, identifiers }: SourceFile, word: Word): boolean {
  return (
    language === "typescript" &&
    (typescriptNames(word).some((name) => identifiers.has(name)) ||
      strings.some(({ value }) => value === word.name))
  );
}

function draftBare({ outputs }: Project, word: Word, language: Language, place: Place): Draft {
  const from = outputs.find(({ name }) => name === language)?.cite;
  return {
    place,
    word: word.name,
    what: `This string spells the word ${word.name}.`,
    consequence:
      "A reader of it never meets the word's promise, and no compiler would notice a typo.",
    advice: `Use ${word.constant[language]}${from ? ` from ${from}` : ""}, or excuse the line with a capword-ignore comment.`,
  };
}

function draftUnmentioned({ sources }: Project, word: Word): Draft {
  return {
    severity: "note",
    place: sources.registry("words", word.name, "covers"),
    word: word.name,
    what: `${word.name} covers nothing on the wire, and no TypeScript source mentions it.`,
    consequence: "Nothing keeps the platform from relying on it with an agent that lacks it.",
    advice: `Test for ${word.constant.typescript} where the platform relies on it, or list what it covers.`,
  };
}

function draftNoSources({ sources }: Project): Draft {
  return {
    severity: "note",
    place: sources.registry("sources"),
    what: 'No TypeScript or Rust file matches "sources", so nothing was scanned.',
    advice: "Check the globs, which are relative to the registry.",
  };
}
