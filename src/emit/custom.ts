// The view and the helpers that users' own templates are given. Both are a promise to users.

import { known } from "../base/collections.js";
import { InputError } from "../base/problems.js";
import { derivedConstant, liveWords, type Word } from "../contract/contract.js";
import type { Output, Project, Template } from "../contract/project.js";
import { describe, spellShort } from "../contract/spelling.js";
import { agentConstant, conditionalConstant, constantIn, twinOutputs } from "../contract/twins.js";
import { wordTexts } from "./constants.js";
import { hasMark, header } from "./mark.js";
import { markdownText } from "./markdown/syntax.js";
import { layOut, paragraphs } from "./prose.js";
import { rustComment } from "./rust/syntax.js";
import { typescriptComment } from "./typescript/syntax.js";

/** Handlebars adds its options after a helper's arguments. An absent text is left out. */
function textsOf(args: unknown[]): string[] {
  return args
    .slice(0, -1)
    .flat()
    .filter((text) => typeof text === "string");
}

function pascal(name: unknown): string {
  const parts =
    String(name)
      .replace(/([a-z\d])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];
  return parts.map((part) => part.charAt(0).toUpperCase() + part.slice(1)).join("");
}

const HELPERS: Parameters<Template>[1] = {
  comment: (prefix, ...args) =>
    paragraphs(textsOf(args).map((text) => layOut(text, 80 - String(prefix).length)))
      // In C and C++, a backslash at the end would join the next line to the comment.
      .map((line) => `${prefix}${line}`.trimEnd().replace(/\\$/, "\\."))
      .join("\n"),
  typescriptComment: (...args) => typescriptComment(textsOf(args)),
  rustComment: (...args) => rustComment(textsOf(args)),
  markdown: (text) => markdownText(String(text ?? "")),
  json: (value) => JSON.stringify(value),
  concat: (...args) => textsOf(args).join(""),
  pascal,
  camel: (name) => pascal(name).replace(/^./, (first) => first.toLowerCase()),
};

function directionView(project: Project, output: Output): object {
  const { contract } = project;
  const wordView = (word: Word): object => {
    const { name, means, why, constant } = word;
    const twins = [...twinOutputs(project)].flatMap(([language, { cite }]) =>
      language === output.name
        ? []
        : { language, constant: constantIn(word, language), file: cite },
    );
    return {
      name,
      means,
      why,
      twins,
      constant: constant.typescript === constant.rust ? constant.rust : derivedConstant(name),
      since: word.since ?? null,
      retired: word.retired ?? null,
      announced: word.announced ? spellShort(contract, word.announced) : null,
      broken: word.broken ?? [],
      provisional: word.provisional === true,
      covers: word.covers
        .map((entry) => describe(contract, entry, Number.POSITIVE_INFINITY))
        .sort(),
      doc: [
        ...wordTexts(word, project),
        ...twins.map((twin) => `Twin: ${twin.constant} in ${twin.file}.`),
      ],
    };
  };
  return {
    words: [...contract.words.values()].map(wordView),
    liveWords: liveWords(contract).map(wordView),
    agents: [...contract.agents.values()].map(
      ({ name, announces, conditional = [], declines }) => ({
        name,
        constant: agentConstant("typescript", name),
        announces: announces.map((word) => wordView(known(contract.words, word))),
        conditionalConstant: conditionalConstant("typescript", name),
        conditional: [...conditional].map(([word, condition]) => ({
          ...wordView(known(contract.words, word)),
          condition,
        })),
        declines: [...declines].map(([word, why]) => ({ word, why })),
      }),
    ),
  };
}

export function renderCustom(project: Project, output: Output, template: Template): string {
  const view = {
    mark: header(project),
    registry: project.cite,
    ...directionView(project, output),
    reverse: project.reverse ? directionView(project.reverse, output) : null,
  };
  const text = template(view, HELPERS);
  if (hasMark(text)) return text;
  const message =
    "This template must put {{mark}} in a comment near its top, so that capword may overwrite what it generates.";
  throw new InputError([
    { ...project.sources.registry("outputs", output.name, "template"), message },
  ]);
}
