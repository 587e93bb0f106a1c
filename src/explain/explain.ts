import { known } from "../base/collections.js";
import { listed, nearest } from "../base/phrases.js";
import { InputError } from "../base/problems.js";
import { openProject, type ProjectOptions } from "../check/open.js";
import { summarise } from "../check/report/word.js";
import {
  allEntries,
  type Contract,
  everyWord,
  type Harmless,
  liveWords,
  unwrapped,
} from "../contract/contract.js";
import { directionsOf, type Project } from "../contract/project.js";
import { holdersOf, rootsOf, rootUses, sentTypes, surrounding } from "../contract/reach.js";
import { matrixOf } from "../contract/semantics/matrix.js";
import { entriesOfField, entriesOn } from "../contract/semantics/needs.js";
import { describe, spell, spellField, spellShort } from "../contract/spelling.js";
import {
  agentConstant,
  conditionalConstant,
  TWINS,
  type Twin,
  wordsConstant,
} from "../contract/twins.js";
import { fieldOf } from "../contract/types.js";
import { NameError } from "../contract/use-kinds/kind.js";
import {
  type FieldUse,
  isFieldUse,
  listedUses,
  type Use,
  useKey,
  wholeOf,
} from "../contract/uses.js";
import { resolveUse } from "../load/registry/spelling.js";
import { RULES, RULES_BY_COMMAND } from "./all-rules.js";
import type { Explanation } from "./report.js";

/** `subject` is a word, a constant, a use or a rule's id. A rule needs no registry. */
export function explain(subject: string, options: ProjectOptions = {}): Explanation[] {
  const rules = Object.entries(RULES_BY_COMMAND).flatMap(([command, all]) =>
    all
      .filter(({ id }) => id === subject)
      .map((rule): Explanation => ({ kind: "rule", rule, command })),
  );
  let project: Project;
  try {
    project = openProject(options);
  } catch (error) {
    if (error instanceof InputError && rules.length > 0) return rules;
    throw error;
  }
  const found = [...directionsOf(project).flatMap((each) => wordsNamed(each, subject)), ...rules];
  if (found.length > 0) return found;
  const uses = usesNamed(project, subject);
  const sent = uses.filter(([{ contract }, use]) => isSent(contract, use));
  // Where a direction sends it, the other has only a reply's word to add.
  return uses
    .filter(
      (each) => sent.length === 0 || sent.includes(each) || isNamed(each[0].contract, each[1]),
    )
    .map(([{ contract, isReverse }, use]) => ({
      kind: "use",
      use: spell(contract, use),
      matrix: matrixOf(contract, use),
      notes: [
        ...(isReverse
          ? ["This is under reverse: what agents send, and the platform's words."]
          : []),
        ...(!isReverse && sent.length > 1 ? ["This is for what the platform sends."] : []),
        ...notesOn(contract, use),
      ],
    }));
}

function wordsNamed({ contract, isReverse }: Project, subject: string): Explanation[] {
  const isCalled = (nameIn: (language: Twin) => string): boolean =>
    TWINS.some((language) => nameIn(language) === subject);
  const [list] = [...contract.agents.values()].flatMap(({ name, announces, conditional }) => {
    if (isCalled((language) => agentConstant(language, name))) return [announces];
    return conditional && isCalled((language) => conditionalConstant(language, name))
      ? [[...conditional.keys()]]
      : [];
  });
  const words = [...contract.words.values()].filter(({ name, constant }) =>
    [name, ...Object.values(constant)].includes(subject),
  );
  const all = isCalled((language) => wordsConstant(language, isReverse)) ? liveWords(contract) : [];
  const named =
    words.length > 0 ? words : (list?.map((word) => known(contract.words, word)) ?? all);
  return named.map((word) => ({ kind: "word", word: summarise(contract, word, isReverse) }));
}

/** The use, in each direction that has it. */
function usesNamed(project: Project, subject: string): [Project, Use][] {
  const faults: string[] = [];
  const uses = directionsOf(project).flatMap((each): [Project, Use][] => {
    try {
      return [[each, resolveUse({ types: each.contract, declared: each.contract }, subject)]];
    } catch (error) {
      if (!(error instanceof NameError)) throw error;
      faults.push(error.message);
      return [];
    }
  });
  if (uses.length > 0) return uses;
  const names = everyWord(project.contract).flatMap(({ name, constant }) => [
    name,
    ...Object.values(constant),
  ]);
  const near = nearest(subject, [...names, ...RULES.map(({ id }) => id)]);
  throw new InputError(
    `"${subject}" is not a word, a constant, a rule or a use. ${near ? `Did you mean ${near}?` : faults[0]}`,
  );
}

function isSent(contract: Contract, use: Use): boolean {
  return !isFieldUse(use) || sentTypes(contract).has(use.type);
}

function entriesBearingOn(contract: Contract, use: Use): ReturnType<typeof entriesOn> {
  return use.kind === "field" ? entriesOfField(contract, use) : entriesOn(contract, use);
}

function isNamed(contract: Contract, use: Use): boolean {
  return entriesBearingOn(contract, use).length > 0;
}

function notesOn(contract: Contract, use: Use): string[] {
  const harmless = entriesBearingOn(contract, use).flatMap(({ word, entry }) =>
    word === undefined
      ? [`${describe(contract, entry)} is harmless: ${unwrapped((entry as Harmless).why)}`]
      : [],
  );
  const conditioned = allEntries(contract).flatMap(({ word = "a harmless entry", entry }) =>
    entry.when?.some((condition) => isAbout(use, condition.use))
      ? [`It is in a condition of ${word}: ${describe(contract, entry)}.`]
      : [],
  );
  if (!isFieldUse(use)) return [...harmless, ...conditioned];
  const announcing = liveWords(contract).flatMap(({ name, announced }) =>
    announced && isAbout(use, announced)
      ? [`${spellShort(contract, announced)} announces ${name}.`]
      : [],
  );
  const own = [...harmless, ...conditioned, ...announcing];
  if (!sentTypes(contract).has(use.type))
    return [...own, "It is only received, so the gate never refuses it."];
  const outer = wordsOnTheWay(contract, use);
  return [
    ...own,
    ...contentsNote(contract, use),
    ...(outer.length > 0 ? [`On the way to it, a message may also need ${listed(outer)}.`] : []),
  ];
}

/** A whole field stands for each of its uses. */
function isAbout(subject: Use, use: Use): boolean {
  return useKey(subject) === useKey(subject.kind === "field" ? wholeOf(use) : use);
}

function contentsNote(contract: Contract, use: FieldUse): string[] {
  const field = fieldOf(contract, use);
  if (use.kind !== "field" || !(field.bits ?? field.holds)) return [];
  const uses = listedUses(contract, use.type, field).map((each) => spellField(contract, each));
  const all = listed(uses, "and", Number.POSITIVE_INFINITY) || "nothing";
  return [`The registry declares ${all}. Any other ${field.bits ? "bit" : "type"} is refused.`];
}

/** Each word that a field or a root around the use needs, with its entry. */
function wordsOnTheWay(contract: Contract, use: FieldUse): string[] {
  const around = surrounding(contract, use.type);
  const holders = new Set(
    [...around]
      .flatMap((type) => holdersOf(contract, type))
      .map(({ type, field }) => useKey({ kind: "field", type, field: field.number })),
  );
  const roots = new Set(
    rootsOf(contract)
      .filter((root) => root.sent && around.has(root.type))
      .flatMap(rootUses)
      .map(useKey),
  );
  const isOnTheWay = (outer: Use): boolean =>
    roots.has(useKey(outer)) ||
    (holders.has(useKey(wholeOf(outer))) && (outer.kind !== "held" || around.has(outer.message)));
  return allEntries(contract).flatMap(({ word, entry }) =>
    word && isOnTheWay(entry.use) ? [`${word} (${describe(contract, entry)})`] : [],
  );
}
