// What the templates for the twin constants are given.

import { known } from "../base/collections.js";
import {
  type Agent,
  agentConstant,
  type Contract,
  conditionalConstant,
  type Language,
  liveWords,
  unwrapped,
  type Word,
} from "../contract/contract.js";
import { directionsOf, type Project, sidesOf } from "../contract/project.js";
import { spellShort } from "../contract/spelling.js";
import { type AliasView, aliasViews } from "./aliases.js";
import { header } from "./mark.js";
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
  /** `WORDS` and each agent's lists, and then the same for `reverse`. */
  lists: List[];
  hasReverse: boolean;
  aliases: AliasView[];
}

/** The paragraphs of a constant's comment. */
export function wordTexts(word: Word, direction: Project): string[] {
  const { means, since, retired, announced, broken = [] } = word;
  const why = ownWhy(word);
  const rule =
    retired === undefined ? "Never widen this word: add a new one." : "Never use this name again.";
  return [
    means,
    ...(why === undefined ? [] : [labelled("Why:", why)]),
    ...(direction.isReverse ? ["The platform announces this word, for what agents send."] : []),
    ...(announced ? [`Announced as ${codeSpan(spellShort(direction.contract, announced))}.`] : []),
    ...broken.map(({ range, why }) => labelled(`Broken in ${codeSpan(range)}:`, why)),
    since === undefined ? rule : `Since ${sidesOf(direction).receiver} ${since}. ${rule}`,
  ];
}

export function constantsView(project: Project, language: Language): ConstantsView {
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

  const wordView = (word: Word, direction: Project): ConstantsView["words"][number] => {
    const { name, retired } = word;
    const constant = word.constant[language];
    return {
      ...item(
        constant,
        [...wordTexts(word, direction), ...cite(word.constant[other])],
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
  };
  const agentLists = (contract: Contract, agent: Agent): List[] => {
    const { name, announces, declines, conditional } = agent;
    const named = (words: Iterable<string>): Word[] =>
      [...words].map((word) => known(contract.words, word));
    const declined = [...declines].map(([word, reason]) =>
      labelled(`It declines \`${word}\`:`, reason),
    );
    const summary = conditional
      ? `The words that \`${name}\` always announces. It may add some of \`${conditionalConstant(name)}\`.`
      : `The words that \`${name}\` announces.`;
    const always = list(agentConstant(name), [summary, ...declined], named(announces));
    if (!conditional) return [always];
    const texts = [
      `The words that \`${name}\` announces only where their condition holds.`,
      ...[...conditional].map(([word, condition]) => labelled(`\`${word}\`:`, condition)),
    ];
    return [always, list(conditionalConstant(name), texts, named(conditional.keys()))];
  };
  const allOf = ({ contract, isReverse }: Project): List =>
    isReverse
      ? list(
          "REVERSE_WORDS",
          ["Every word of the platform's that is not retired."],
          liveWords(contract),
        )
      : list("WORDS", ["Every word that is not retired."], liveWords(contract));
  const directions = directionsOf(project);
  return {
    header: header(project),
    words: directions.flatMap((direction) =>
      [...direction.contract.words.values()].map((word) => wordView(word, direction)),
    ),
    lists: directions.flatMap((direction) => [
      allOf(direction),
      ...[...direction.contract.agents.values()].flatMap((agent) =>
        agentLists(direction.contract, agent),
      ),
    ]),
    hasReverse: project.reverse !== undefined,
    aliases: aliasViews(project.contract, language),
  };
}
