import type { Place } from "../../base/problems.js";
import { type Contract, type Language, liveWords, type Word } from "../../contract/contract.js";
import type { Project } from "../../contract/project.js";
import type { Draft, Rule } from "./rule.js";

export interface FoundString {
  value: string;
  line: number;
  /** The code that says what it is for: what is called with it, compared with it or set to it. */
  context: string[];
  /** The strings of the list that it is in. */
  list: string[];
}

export interface SourceFile {
  file: string;
  language: Language;
  strings: FoundString[];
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
  /** Whether any TypeScript was scanned. If not, a word's mentions cannot be told. */
  hasTypescript: boolean;
  /** Whether `sources` matches Go files, which are never scanned. */
  hasGo: boolean;
}

export const bareWord: Rule<ScannedSources> = {
  id: "bare-word",
  severity: "error",
  title: "Source code spells a word instead of using its constant",
  explanation: `This rule reads the TypeScript and Rust files that the registry's \`sources\` lists. Code that spells a word as a string goes round the generated constant. Its readers never see the reasoning beside the constant, and get no warning when the word is retired.

Use the constant. Comments, imports, Rust attributes and files marked \`@generated\` do not count. To keep a string, put a \`capword-ignore\` comment on its line, or alone on the line above.

A word that is only letters, such as \`display\`, may be an ordinary one too. It counts only in a list with another word, or where it is passed to, compared with or assigned to something whose name speaks of capabilities: \`caps\`, \`capability\`, \`words\`, \`features\`, \`supports\`, \`announces\` and the like. So \`style.setProperty("display", "none")\` is left alone.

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

  find({ files, anyMatched, hasTypescript, hasGo, only }, project) {
    const unread = hasGo ? [draftGoUnread(project)] : [];
    if (!anyMatched) return only || hasGo ? unread : [draftNoSources(project)];
    const { contract } = project;
    const wordOf = (name: string): Word | undefined =>
      contract.words.get(name) ?? contract.reverse?.words.get(name);
    const bare = files.flatMap(({ file, language, strings, excused }) =>
      strings.flatMap((found) => {
        const { value, line } = found;
        const word = wordOf(value);
        if (!word || excused.has(line)) return [];
        const isListed = found.list.some((other) => other !== value && wordOf(other));
        return isListed || isCapability(found)
          ? draftBare(project, word, language, { file, line })
          : [];
      }),
    );
    const unmentioned = wordsToMention(contract).filter(
      (word) => hasTypescript && !files.some((file) => mentions(file, word)),
    );
    return [...unread, ...bare, ...unmentioned.map((word) => draftUnmentioned(project, word))];
  },
};

const OF_CAPABILITIES =
  /^cap\b|\b(?:caps|capabilit(?:y|ies)|words|features|(?<!css )supports|announce[sd]?|has (?:cap|word|feature))\b/;

/** `proxmox.lxc` can be nothing else. For `display`, the names around it have to say so. */
function isCapability({ value, context }: FoundString): boolean {
  const spaced = (code: string): string =>
    code
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .replace(/[^a-z]+/gi, " ")
      .toLowerCase();
  return /[^a-z]/i.test(value) || context.some((code) => OF_CAPABILITIES.test(spaced(code)));
}

/** The gate cannot enforce a word that covers nothing, so the platform's own code has to. */
export function wordsToMention(contract: Contract): Word[] {
  return liveWords(contract).filter((word) => word.covers.length === 0);
}

export function typescriptNames({ constant, aliases }: Word): string[] {
  return [constant.typescript, ...(aliases?.typescript ?? []).flatMap((path) => path.slice(-1))];
}

export function mentions({ language, strings, identifiers }: SourceFile, word: Word): boolean {
  return (
    language === "typescript" &&
    (typescriptNames(word).some((name) => identifiers.has(name)) ||
      strings.some((found) => found.value === word.name && isCapability(found)))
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

function draftGoUnread({ sources }: Project): Draft {
  return {
    severity: "note",
    place: sources.registry("sources"),
    what: '"sources" matches Go files, but only TypeScript and Rust are scanned.',
    advice: "Take them out of the globs, and look for spelled words in Go yourself.",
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
