import type { Place } from "../../base/problems.js";
import { type Contract, type Language, liveWords, type Word } from "../../contract/contract.js";
import type { Project } from "../../contract/project.js";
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
  explanation: `This rule reads the TypeScript and Rust files that the registry's \`sources\` lists. Code that spells a word as a string goes round the generated constant. Its readers never see the reasoning beside the constant, and get no warning when the word is retired.

Use the constant. Comments, imports, Rust attributes and files marked \`@generated\` do not count. To keep a string, put a \`capword-ignore\` comment on its line, or alone on the line above.

The rule also gives a note for a word that has \`covers: []\` and that no TypeScript source mentions. The gate cannot enforce such a word, so only your own code can.

This rule never stops \`generate\`, since that makes the constants which you need to mend it.`,

  example: {
    story: "The platform tests for a word by its spelling.",
    edits: {
      "platform.ts": `
-export const hasContainers = (words: string[]) => words.includes(LXC);
+export const hasContainers = (words: string[]) => words.includes("lxc");`,
    },
    finds: "This string spells the word lxc.",
  },

  find({ files, anyMatched, only }, project) {
    if (!anyMatched) return only ? [] : [draftNoSources(project)];
    const { contract } = project;
    const bare = files.flatMap(({ file, language, strings, excused }) =>
      strings.flatMap(({ value, line }) => {
        const word = contract.words.get(value) ?? contract.reverse?.words.get(value);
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
  return [constant.typescript, ...(aliases?.typescript ?? []).flatMap((path) => path.slice(-1))];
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
