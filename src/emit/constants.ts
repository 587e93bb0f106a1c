// What the templates for the twin constants are given.

import { known } from "../base/collections.js";
import {
  type Agent,
  type Contract,
  liveWords,
  unwrapped,
  type Word,
} from "../contract/contract.js";
import { directionsOf, type Project, sidesOf } from "../contract/project.js";
import { spellShort } from "../contract/spelling.js";
import {
  agentConstant,
  conditionalConstant,
  constantIn,
  TITLES,
  TWINS,
  type Twin,
  twinOutputs,
  wordsConstant,
} from "../contract/twins.js";
import { goDocComment } from "./go/comment.js";
import { codeSpan, labelled, ownWhy } from "./prose.js";
import { isLongRust, rustAllowances, rustComment, rustNote } from "./rust/syntax.js";
import { isLongTypescript, typescriptComment } from "./typescript/syntax.js";

interface Item {
  constant: string;
  comment: string;
  /** The Rust lints to allow, joined. */
  allow?: string;
  /** Rust's note of deprecation, as a literal. */
  note?: string;
  /** Whether the language's formatter would break the constant's line. */
  skipsFormat?: boolean;
}

interface List extends Item {
  members: { name: string; constant: string }[];
}

export interface ConstantsView {
  words: (Item & { name: string })[];
  /** `WORDS` and each agent's lists, and then the same for `reverse`. */
  lists: List[];
  hasReverse: boolean;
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

/** How a language declares a constant that has these paragraphs for its comment. */
interface Declarer {
  word(constant: string, texts: string[], word: Word): Item;
  list(constant: string, texts: string[], members: Word[]): Item;
}

function rustItem(constant: string, comment: string, lints: string[]): Item {
  return { constant, comment, allow: [...lints, ...rustAllowances(constant, comment)].join(", ") };
}

const DECLARERS: Record<Twin, Declarer> = {
  typescript: {
    word: (constant, texts, { name, retired }) => ({
      constant,
      comment: typescriptComment(texts, retired),
      skipsFormat: isLongTypescript(constant, name),
    }),
    list: (constant, texts) => ({ constant, comment: typescriptComment(texts) }),
  },
  rust: {
    word: (constant, texts, { name, retired }) => ({
      ...rustItem(
        constant,
        rustComment(texts, `The word \`${name}\`.`),
        retired === undefined ? [] : ["dead_code"],
      ),
      skipsFormat: retired !== undefined || isLongRust(constant, name),
      note: retired && rustNote(retired),
    }),
    // A list that may go unused keeps its members from being dead code too.
    list: (constant, texts, members) =>
      rustItem(constant, rustComment(texts, "A list of words."), [
        "dead_code",
        ...(members.some(({ retired }) => retired !== undefined) ? ["deprecated"] : []),
      ]),
  },
  // A Go comment starts with the name of what it is about.
  go: {
    word: (constant, texts, { name, retired }) => ({
      constant,
      comment: goDocComment(`${constant} is the word \`${name}\`.`, texts, retired),
    }),
    list: (constant, [summary = "", ...texts]) => ({
      constant,
      comment: goDocComment(
        `${constant} lists ${summary.replace(/^./, (first) => first.toLowerCase())}`,
        texts,
      ),
    }),
  },
};

/** What a word or a list is called in each language. */
type Naming = (language: Twin) => string;

export function constantsView(project: Project, language: Twin): ConstantsView {
  const declare = DECLARERS[language];
  const outputs = twinOutputs(project);
  const citations = (nameIn: Naming): string[] =>
    TWINS.flatMap((other) => {
      const twin = other === language ? undefined : outputs.get(other);
      return twin
        ? `${TITLES[other]} twin: \`${nameIn(other)}\` in ${codeSpan(unwrapped(twin.cite))}.`
        : [];
    });

  const list = (nameIn: Naming, texts: string[], words: Word[]): List => ({
    ...declare.list(nameIn(language), [...texts, ...citations(nameIn)], words),
    members: words.map((word) => ({ name: word.name, constant: constantIn(word, language) })),
  });
  const wordView = (word: Word, direction: Project): ConstantsView["words"][number] => {
    const nameIn: Naming = (each) => constantIn(word, each);
    const texts = [...wordTexts(word, direction), ...citations(nameIn)];
    return { ...declare.word(nameIn(language), texts, word), name: word.name };
  };
  const agentLists = (contract: Contract, agent: Agent): List[] => {
    const { name, announces, declines, conditional } = agent;
    const named = (words: Iterable<string>): Word[] =>
      [...words].map((word) => known(contract.words, word));
    const declined = [...declines].map(([word, reason]) =>
      labelled(`It declines \`${word}\`:`, reason),
    );
    const summary = conditional
      ? `The words that \`${name}\` always announces. It may add some of \`${conditionalConstant(language, name)}\`.`
      : `The words that \`${name}\` announces.`;
    const always = list(
      (each) => agentConstant(each, name),
      [summary, ...declined],
      named(announces),
    );
    if (!conditional) return [always];
    const texts = [
      `The words that \`${name}\` announces only where their condition holds.`,
      ...[...conditional].map(([word, condition]) => labelled(`\`${word}\`:`, condition)),
    ];
    return [
      always,
      list((each) => conditionalConstant(each, name), texts, named(conditional.keys())),
    ];
  };
  const allOf = ({ contract, isReverse }: Project): List =>
    list(
      (each) => wordsConstant(each, isReverse),
      [`Every word ${isReverse ? "of the platform's " : ""}that is not retired.`],
      liveWords(contract),
    );
  const directions = directionsOf(project);
  return {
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
  };
}
