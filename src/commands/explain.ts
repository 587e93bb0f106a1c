import { resolveUse } from "../load/registry/spelling.js";
import {
  agentConstant,
  allEntries,
  type Contract,
  type Harmless,
  unwrapped,
} from "../model/contract.js";
import { holdersOf, rootsOf, rootUses, sentTypes, surrounding } from "../model/reach.js";
import { describe, spell } from "../model/spelling.js";
import { NameError } from "../model/use-kinds/kind.js";
import { isFieldUse, type Use, useKey } from "../model/uses.js";
import type { Explanation } from "../report/explanation.js";
import { summarise } from "../report/word.js";
import { RULES, RULES_BY_COMMAND } from "../rules/all.js";
import { matrixOf } from "../semantics/matrix.js";
import { entriesOfField, entriesOn } from "../semantics/needs.js";
import { openProject, type ProjectOptions } from "../steps/open.js";
import { known } from "../support/collections.js";
import { listed, nearest } from "../support/phrases.js";
import { InputError } from "../support/problems.js";

/** `subject` is a word, a constant, a use or a rule's id. A rule needs no registry. */
export function explain(subject: string, options: ProjectOptions = {}): Explanation[] {
  const rules = Object.entries(RULES_BY_COMMAND).flatMap(([command, all]) =>
    all
      .filter(({ id }) => id === subject)
      .map((rule): Explanation => ({ kind: "rule", rule, command })),
  );
  let contract: Contract;
  try {
    ({ contract } = openProject(options));
  } catch (error) {
    if (error instanceof InputError && rules.length > 0) return rules;
    throw error;
  }
  const agent = [...contract.agents.values()].find(({ name }) => agentConstant(name) === subject);
  const words = [...contract.words.values()].filter(({ name, constant, retired }) =>
    subject === "WORDS"
      ? retired === undefined
      : [name, constant.typescript, constant.rust].includes(subject),
  );
  const named = agent?.announces.map((word) => known(contract.words, word)) ?? words;
  const found = [
    ...named.map((word): Explanation => ({ kind: "word", word: summarise(contract, word) })),
    ...rules,
  ];
  if (found.length > 0) return found;
  const use = useNamed(contract, subject);
  return [
    {
      kind: "use",
      use: spell(contract, use),
      matrix: matrixOf(contract, use),
      notes: notesOn(contract, use),
    },
  ];
}

function useNamed(contract: Contract, subject: string): Use {
  try {
    return resolveUse({ types: contract, declared: contract }, subject);
  } catch (error) {
    if (!(error instanceof NameError)) throw error;
    const names = [...contract.words.values()].flatMap(({ name, constant }) => [
      name,
      constant.typescript,
      constant.rust,
    ]);
    const near = nearest(subject, [...names, ...RULES.map(({ id }) => id)]);
    throw new InputError(
      `"${subject}" is not a word, a constant, a rule or a use. ${near ? `Did you mean ${near}?` : error.message}`,
    );
  }
}

function notesOn(contract: Contract, use: Use): string[] {
  const bearing = use.kind === "field" ? entriesOfField(contract, use) : entriesOn(contract, use);
  const harmless = bearing.flatMap(({ word, entry }) =>
    word === undefined
      ? [`${describe(contract, entry)} is harmless: ${unwrapped((entry as Harmless).why)}`]
      : [],
  );
  if (!isFieldUse(use)) return harmless;
  if (!sentTypes(contract).has(use.type))
    return [...harmless, "It is only received, so the gate never sees it."];
  const around = surrounding(contract, use.type);
  const ways = new Set([
    ...[...around]
      .flatMap((type) => holdersOf(contract, type))
      .map(({ type, field }) => useKey({ kind: "field", type, field: field.number })),
    ...rootsOf(contract)
      .filter((root) => root.sent && around.has(root.type))
      .flatMap(rootUses)
      .map(useKey),
  ]);
  const outer = allEntries(contract).flatMap(({ word, entry }) =>
    word && ways.has(useKey(entry.use)) ? [`${word} (${describe(contract, entry)})`] : [],
  );
  return [
    ...harmless,
    ...(outer.length > 0 ? [`On the way to it, a message may also need ${listed(outer)}.`] : []),
  ];
}
