// Lowers the verdict on one use: it needs the word of each entry that applies, and is uncovered if
// some entry's conditions hold and no entry applies. semantics/lists.ts is the reference for this.

import { ensure, groupBy, sortedBy, uniqueBy } from "../../base/collections.js";
import type { Contract, OwnedEntry } from "../../contract/contract.js";
import { type Command, type Condition, commandsIn, conditionKey } from "../../contract/entries.js";
import { rootName, rootsOf, rootUses } from "../../contract/reach.js";
import { spellField, spellShort } from "../../contract/spelling.js";
import { isFieldUse, type Use, useKey } from "../../contract/uses.js";
import { and, choose, compare, type Namer, not, or, reader, set, when } from "./build.js";
import type { Expression, Statement, Variable } from "./program.js";
import { type Lookup, type NamedUse, questionOfList, questionOfUse } from "./reading.js";

/** Where a verdict is lowered. */
export interface VerdictSite {
  contract: Contract;
  names: Namer;
  answer(question: Lookup): Expression;
}

/** The method that is being called, as a refusal names it. It is "" for a message on its own. */
export const METHOD: Variable & { kind: "around" } = { kind: "around", name: "method" };

export function decide(place: VerdictSite, { use, entries }: NamedUse): Statement[] {
  const { contract, names } = place;
  const text = isFieldUse(use) ? spellField(contract, use) : spellShort(contract, use);
  const needs = (some: OwnedEntry[], command: Expression): Statement[] =>
    [...new Set(some.flatMap(({ word }) => word ?? []))]
      .sort()
      .map((name) => reader("need", { kind: "word", name }, text, command));

  const byConditions = groupBy(entries, ({ entry }) => `${entry.when?.map(conditionKey) ?? ""}`);
  const groups = sortedBy(byConditions, ([key]) => key).map(([, own]) => ({
    isActive: and(...(own[0]?.entry.when ?? []).map((each) => condition(place, each))),
    unlimited: own.filter(({ entry }) => !entry.with),
    lists: listsOf(place, own),
  }));
  const commands = uniqueBy(
    groups.flatMap(({ lists }) => lists.map(({ command }) => command)),
    (command) => JSON.stringify(command),
  );
  const command: Expression =
    commands.length > 1 ? { kind: "first", of: commands } : (commands[0] ?? "");
  const uncovered = [reader("uncovered", text, command)];

  /** `covered` is what an entry that applies does, beside needing its word. */
  const applying = (covered: Statement[], otherwise?: Statement[]): Statement[] =>
    groups.flatMap(({ isActive, unlimited, lists }) =>
      when(isActive, [
        ...(unlimited.length > 0 ? [...needs(unlimited, ""), ...covered] : []),
        ...lists.flatMap((list) =>
          choose(
            list.on,
            list.cases.map(({ labels, holding }) => ({
              labels,
              body: [...needs(holding, list.command), ...(unlimited.length > 0 ? [] : covered)],
            })),
            otherwise,
          ),
        ),
      ]),
    );
  const limited = groups.filter(({ unlimited }) => unlimited.length === 0);
  const isAlwaysCovered = groups.some((each) => each.isActive === true && !limited.includes(each));
  if (limited.length === 0 || isAlwaysCovered) return applying([]);
  const isClosed = or(...limited.map(({ isActive }) => isActive));
  const lists = groups.flatMap((each) => each.lists);
  if (limited.length === groups.length && lists.length === 0) return when(isClosed, uncovered);
  if (groups.length === 1 && lists.length === 1) return applying([], uncovered);
  const isCovered: Variable = { kind: "local", name: names.name("is covered") };
  return [
    { kind: "let", name: isCovered.name, type: "bool", value: false },
    ...applying([set(isCovered, true)]),
    ...when(and(not(isCovered), isClosed), uncovered),
  ];
}

/** The lists of some entries that draw on one decision. */
interface List {
  on: Expression;
  /** What a refusal calls the message's command. */
  command: Expression;
  /** The commands for which the same words are needed share a case. */
  cases: { labels: string[]; holding: OwnedEntry[] }[];
}

function listsOf({ contract, answer }: VerdictSite, entries: OwnedEntry[]): List[] {
  const byDecision = groupBy(entries, ({ entry }) => questionOfList(contract, entry)?.key ?? "");
  return sortedBy(byDecision, ([key]) => key).flatMap(([, own]): List[] => {
    const byLabel = new Map<string, OwnedEntry[]>();
    for (const owned of own)
      for (const label of commandsIn(owned.entry.with).flatMap((each) => labelsOf(contract, each)))
        ensure(byLabel, label, () => []).push(owned);
    const byWords = groupBy(
      sortedBy(byLabel, ([label]) => label),
      ([, holding]) => `${[...new Set(holding.map(({ word }) => word))].sort()}`,
    );
    const cases = [...byWords.values()].map((alike) => ({
      labels: alike.map(([label]) => label),
      holding: alike.flatMap(([, holding]) => holding),
    }));
    const question = own[0] && questionOfList(contract, own[0].entry);
    const on = question ? answer(question) : reader("root");
    return cases.length > 0 ? [{ on, command: question ? on : METHOD, cases }] : [];
  });
}

/** The answers for which a command holds. An arm or a value answers as a refusal names it. */
function labelsOf(contract: Contract, command: Command): string[] {
  return isFieldUse(command) ? [spellField(contract, command)] : rootsWith(contract, command);
}

function rootsWith(contract: Contract, use: Use): string[] {
  return rootsOf(contract)
    .filter((root) => root.sent && rootUses(root).some((each) => useKey(each) === useKey(use)))
    .map(rootName);
}

function condition(
  { contract, answer }: VerdictSite,
  { use, not: isNegated }: Condition,
): Expression {
  const test = isFieldUse(use)
    ? answer(questionOfUse(use))
    : or(...rootsWith(contract, use).map((root) => compare(reader("root"), "=", root)));
  return isNegated ? not(test) : test;
}
