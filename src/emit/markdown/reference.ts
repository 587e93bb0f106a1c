// What the template for the reviewers' reference is given. Every string is Markdown already.

import { sortedBy, uniqueBy } from "../../base/collections.js";
import { type Contract, liveWords, stanceOf, type Word } from "../../contract/contract.js";
import { type Entry, entryKey } from "../../contract/entries.js";
import { describeExample, sortedExamples, spellExample } from "../../contract/example-spelling.js";
import { directionsOf, type Project, sidesOf } from "../../contract/project.js";
import { allMatrices, type Matrix } from "../../contract/semantics/matrix.js";
import { describeNeed } from "../../contract/semantics/needs.js";
import { spellConditions, spellList, spellShort } from "../../contract/spelling.js";
import { constantIn, TITLES, twinOutputs, twinsOf } from "../../contract/twins.js";
import { MARK } from "../mark.js";
import { ownWhy } from "../prose.js";
import { markdownCode as code, markdownTable as table, markdownText as text } from "./syntax.js";

export interface ReferenceView {
  mark: string;
  registry: string;
  directions: DirectionView[];
}

interface DirectionView {
  isReverse: boolean;
  /** Who announces its words. */
  receiver: string;
  words: { name: string; means: string; facts: { label: string; value: string }[] }[];
  flags: { title: string; table: string }[];
  /** Each is a table, or empty where it would have no rows. */
  agents: string;
  harmless: string;
  retired: string;
}

function entryMarkdown(contract: Contract, { use, with: list, when }: Entry): string {
  const commands = list && (spellList(contract, list, use).map(code).join(", ") || "no command");
  const conditions = when && spellConditions(contract, when).map(code).join(" and ");
  return [
    code(spellShort(contract, use)),
    commands && `with ${commands}`,
    conditions && `when ${conditions}`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function referenceView(project: Project): ReferenceView {
  return {
    mark: MARK,
    registry: code(project.cite),
    directions: directionsOf(project).map(directionView),
  };
}

function directionView(project: Project): DirectionView {
  const { contract } = project;
  const { receiver, sender } = sidesOf(project);
  const words = liveWords(contract);
  const agents = [...contract.agents.values()];
  const retired = [...contract.words.values()].filter((word) => word.retired !== undefined);
  const unlessEmpty = (head: string[], rows: string[][]): string =>
    rows.length > 0 ? table(head, rows) : "";

  const factsOf = (word: Word): [string, string | undefined][] => {
    const constants = twinsOf(word).map((language): [string, string] => {
      const file = twinOutputs(project).get(language)?.cite;
      return [
        TITLES[language],
        code(constantIn(word, language)) + (file ? ` in ${code(file)}` : ""),
      ];
    });
    const covers = sortedBy(uniqueBy(word.covers, entryKey), entryKey).map((entry) =>
      entryMarkdown(contract, entry),
    );
    const announcing = agents.filter((agent) => stanceOf(agent, word.name) === "announces");
    const declining = agents.filter((agent) => agent.declines.has(word.name));
    return [
      ["Why", text(ownWhy(word) ?? "")],
      ["Since", word.since && text(word.since)],
      ...(word.broken ?? []).map(({ range, why }): [string, string] => [
        `Broken in ${code(range)}`,
        text(why),
      ]),
      ["Covers", covers.join("; ") || `nothing on the wire, so the ${sender} must test for it`],
      ...sortedExamples(word).map((example): [string, string] => [
        "Example",
        describeExample(spellExample(contract, example), code),
      ]),
      ...constants,
      ["Announced as", word.announced && code(spellShort(contract, word.announced))],
      ["Announced by", announcing.map(({ name }) => text(name)).join(", ")],
      ...agents.map(({ name, conditional }): [string, string] => [
        `Conditional for ${text(name)}`,
        text(conditional?.get(word.name) ?? ""),
      ]),
      ...declining.map(({ name, declines }): [string, string] => [
        `Declined by ${text(name)}`,
        text(declines.get(word.name) ?? ""),
      ]),
      ["Tightens", word.tightens && text(word.tightens)],
      ...word.reworded.map((reason): [string, string] => ["Reworded", text(reason)]),
      ["Provisional", word.provisional && "its promise and what it covers may still change"],
    ];
  };

  return {
    isReverse: project.isReverse === true,
    receiver,
    words: words.map((word) => ({
      name: code(word.name),
      means: text(word.means),
      facts: factsOf(word).flatMap(([label, value]) => (value ? [{ label, value }] : [])),
    })),
    flags: allMatrices(contract).map((matrix) => ({
      title: code(matrix.title),
      table: matrixMarkdown(matrix),
    })),
    agents: unlessEmpty(
      ["Word", ...agents.map(({ name }) => text(name))],
      (agents.length > 0 ? words : []).map(({ name }) => [
        code(name),
        ...agents.map((agent) => stanceOf(agent, name)),
      ]),
    ),
    harmless: unlessEmpty(
      ["Use", `Why every ${receiver} gets it right`],
      sortedBy(contract.harmless, (entry) => `${entryKey(entry)} ${entry.why}`).map((entry) => [
        entryMarkdown(contract, entry),
        text(entry.why),
      ]),
    ),
    retired: unlessEmpty(
      ["Word", "Promised", "Why it is retired"],
      retired.map((word) => [code(word.name), text(word.means), text(word.retired ?? "")]),
    ),
  };
}

function matrixMarkdown({ columns, rows, otherwise, remark }: Matrix): string {
  return (
    (remark ? `${remark}\n\n` : "") +
    table(
      ["Command", ...columns.map((column) => (column === undefined ? "set" : code(column)))],
      rows.map(({ command, cells }) => [
        command === undefined ? otherwise : code(command),
        ...cells.map((need) => describeNeed(need, code)),
      ]),
    )
  );
}
