import type { Language, Word } from "../model/contract.js";
import type { Project } from "../model/project.js";
import type { Place } from "../support/problems.js";
import type { Draft, Rule } from "./rule.js";

/** It reads source files, so `check` applies it, and `generate` does not. */
export const bareWord: Rule = {
  id: "bare-word",
  severity: "error",
  title: "Source code spells a word instead of using its constant",
  explanation: `It applies to the TypeScript and Rust files under the registry's \`sources\`. A string that spells a word goes round the constant, and so round its reasoning and its deprecation. Comments, imports, Rust attributes and \`@generated\` files do not count. A \`capword-ignore\` comment excuses its own line or, where it stands alone, the next.

A word with \`covers: []\` that no TypeScript source mentions is a note, since nothing else gates it.

This rule never stops \`generate\`, which makes the constants that mend it.`,
};

export function draftBare(
  { outputs }: Project,
  word: Word,
  language: Language,
  place: Place,
): Draft {
  const from = outputs.find(({ name }) => name === language)?.cite;
  return {
    place,
    word: word.name,
    what: `This string spells the word ${word.name}.`,
    consequence:
      "A reader of it never meets the word's promise, and no compiler would notice a typo.",
    fix: `Use ${word.constant[language]}${from ? ` from ${from}` : ""}, or excuse the line with a capword-ignore comment.`,
  };
}

export function draftUnmentioned({ sources }: Project, word: Word): Draft {
  return {
    severity: "note",
    place: sources.registry("words", word.name, "covers"),
    word: word.name,
    what: `${word.name} covers nothing on the wire, and no TypeScript source mentions it.`,
    consequence: "Nothing keeps the platform from relying on it with an agent that lacks it.",
    fix: `Test for ${word.constant.typescript} where the platform relies on it, or list what it covers.`,
  };
}

export function draftNoSources({ sources }: Project): Draft {
  return {
    severity: "note",
    place: sources.registry("sources"),
    what: 'No TypeScript or Rust file matches "sources", so nothing was scanned.',
    fix: "Check the globs, which are relative to the registry.",
  };
}
