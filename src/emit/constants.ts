// What the templates for the twin constants are given.
import {
  agentConstant,
  type Language,
  liveWords,
  unwrapped,
  type Word,
} from "../model/contract.js";
import type { Project } from "../model/project.js";
import { known } from "../support/collections.js";
import { visible } from "../support/phrases.js";
import { type AliasView, aliasViews } from "./aliases.js";
import { MARK } from "./mark.js";
import { codeSpan, labelled, ownWhy } from "./prose.js";
import { isLongRust, rustAllowances, rustComment, rustNote } from "./rust/syntax.js";
import { isLongTypescript, typescriptComment } from "./typescript/syntax.js";

interface Item {
  constant: string;
  comment: string;
  /** The Rust lints to allow, joined. */
  allow?: string;
}

interface List extends Item {
  members: { name: string; constant: string }[];
}

export interface ConstantsView {
  header: string;
  words: (Item & { name: string; skipsFormat: boolean; note?: string })[];
  /** `WORDS`, and then each agent's list. */
  lists: List[];
  aliases: AliasView[];
}

/** One line, for the top of every generated file. */
export function header(project: Project): string {
  return `${MARK} from ${visible(unwrapped(project.cite))}. Do not edit.`;
}

/** The paragraphs of a constant's comment. */
export function wordTexts(word: Word): string[] {
  const { means, since, retired } = word;
  const why = ownWhy(word);
  const rule =
    retired === undefined ? "Never widen this word: add a new one." : "Never use this name again.";
  return [
    means,
    ...(why === undefined ? [] : [labelled("Why:", why)]),
    since === undefined ? rule : `Since agent ${since}. ${rule}`,
  ];
}

export function constantsView(project: Project, language: Language): ConstantsView {
  const { contract } = project;
  const other = language === "rust" ? "typescript" : "rust";
  const twin = project.outputs.find((output) => output.name === other);
  const cite = (constant: string): string[] =>
    twin
      ? [
          `${other === "rust" ? "Rust" : "TypeScript"} twin: \`${constant}\` in ${codeSpan(unwrapped(twin.cite))}.`,
        ]
      : [];

  const item = (constant: string, texts: string[], lints: string[], word?: Word): Item => {
    if (language === "typescript")
      return { constant, comment: typescriptComment(texts, word?.retired) };
    const comment = rustComment(texts, word ? `The word \`${word.name}\`.` : "A list of words.");
    return {
      constant,
      comment,
      allow: [...lints, ...rustAllowances(constant, comment)].join(", "),
    };
  };
  // A list that may go unused keeps its members from being dead code too.
  const list = (constant: string, texts: string[], words: Word[]): List => {
    const lints = words.some((word) => word.retired !== undefined)
      ? ["dead_code", "deprecated"]
      : ["dead_code"];
    return {
      ...item(constant, [...texts, ...cite(constant)], lints),
      members: words.map(({ name, constant }) => ({ name, constant: constant[language] })),
    };
  };

  const words = [...contract.words.values()].map((word) => {
    const { name, retired } = word;
    const constant = word.constant[language];
    return {
      ...item(
        constant,
        [...wordTexts(word), ...cite(word.constant[other])],
        retired === undefined ? [] : ["dead_code"],
        word,
      ),
      name,
      skipsFormat:
        language === "rust"
          ? retired !== undefined || isLongRust(constant, name)
          : isLongTypescript(constant, name),
      note: retired && rustNote(retired),
    };
  });
  const agents = [...contract.agents.values()].map(({ name, announces, declines }) => {
    const declined = [...declines].map(([word, reason]) =>
      labelled(`It declines \`${word}\`:`, reason),
    );
    const announced = announces.map((word) => known(contract.words, word));
    return list(
      agentConstant(name),
      [`The words that \`${name}\` announces.`, ...declined],
      announced,
    );
  });
  const all = list("WORDS", ["Every word that is not retired."], liveWords(contract));
  return {
    header: header(project),
    words,
    lists: [all, ...agents],
    aliases: aliasViews(contract, language),
  };
}
