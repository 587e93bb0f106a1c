// The gate's rows for uses: which words each needs, with which command.

import { allEntries, type Contract, liveWords } from "../model/contract.js";
import { type Command, commandsIn, entryKey, listOf, type WithList } from "../model/entries.js";
import { type Root, sentTypes } from "../model/reach.js";
import { spell, spellField, spellList, spellShort } from "../model/spelling.js";
import { fieldOf } from "../model/types.js";
import { type FieldUse, isFieldUse, methodUse, ownerOf, type Use, useKey } from "../model/uses.js";
import { alternativesOf, decisionKey, decisionOf } from "../semantics/decisions.js";
import { takesIn } from "../semantics/lists.js";
import { derived, ensure, groupBy, known, sortedBy } from "../support/collections.js";
import { numbered } from "./numbering.js";
import type { ChoiceRow, Tables, UseRow } from "./runtime/tables.js";

export interface UseRows extends Pick<Tables, "outcomes" | "choices" | "uses"> {
  /** The row of a use that some entry names. */
  indexOf(use: Use): number | undefined;
}

/** `place` gives a sent message's row, and a free cell in it. */
export function useRows(
  contract: Contract,
  roots: Root[],
  place: (type: string) => { message: number; cell: number },
): UseRows {
  const words = new Map(liveWords(contract).map((word, index) => [word.name, index]));
  const named = groupBy(
    sortedBy(allEntries(contract), ({ entry }) => entryKey(entry)),
    ({ entry }) => useKey(entry.use),
  );
  const [outcomes, choices, uses] = [
    numbered<number[]>(),
    numbered<ChoiceRow>(),
    numbered<UseRow>(),
  ];

  const owners = new Set(allEntries(contract).map(({ entry }) => ownerOf(entry.use)));

  const outcomeOf = (naming: (string | undefined)[]): number => {
    const needed = [...new Set(naming.flatMap((word) => words.get(word ?? "") ?? []))].sort(
      (a, b) => a - b,
    );
    return outcomes.indexOf(needed.join(), () => needed);
  };

  const choiceRow = (list: WithList): ChoiceRow => {
    if (!("type" in list)) {
      const name = ({ method }: Root): string =>
        method ? spellList(contract, { kind: "methods", methods: [method] }).join() : "";
      return { cell: 0, alternatives: roots.map((root, index) => [index, name(root)]) };
    }
    const at = place(list.type);
    const whole = listOf(
      alternativesOf(contract, decisionOf(contract, commandsIn(list)[0] as Command)),
    );
    const keys = ("arms" in whole ? whole.arms : "values" in whole ? whole.values : []).toSorted(
      (a, b) => a - b,
    );
    const { type } = list;
    const useOf = (key: number): FieldUse =>
      list.kind === "arms"
        ? { kind: "field", type, field: key }
        : { kind: "value", type, field: list.field, value: key };
    const alternatives = keys.map((key): [number, string] => [
      key,
      spellField(contract, useOf(key)),
    ]);
    if (list.kind === "arms") return { ...at, alternatives };
    const absent = fieldOf(contract, list).label === "implicit" ? keys.indexOf(0) : undefined;
    return { ...at, field: list.field, absent, alternatives };
  };

  const positionsIn = derived(
    (row: ChoiceRow) => new Map(row.alternatives.map(([key], position) => [key, position])),
  );

  /** The choice's row, and the positions in it that the list names. */
  const locate = (list: WithList): [number, number[]] | undefined => {
    if (list.kind === "none" || ("type" in list && !sentTypes(contract).has(list.type)))
      return undefined;
    const index = choices.indexOf(
      decisionKey(decisionOf(contract, commandsIn(list)[0] as Command)),
      () => choiceRow(list),
    );
    if (list.kind === "methods")
      return [
        index,
        roots.flatMap(({ method = "" }, at) => (takesIn(list, methodUse(method)) ? [at] : [])),
      ];
    const positions = positionsIn(choices.rows[index] as ChoiceRow);
    return [
      index,
      (list.kind === "arms" ? list.arms : list.values).map((each) => known(positions, each)),
    ];
  };

  const useRow = (use: Use): UseRow => {
    const entries = known(named, useKey(use));
    const limits = new Map<number, Map<number, (string | undefined)[]>>();
    for (const { word, entry } of entries) {
      const [choice = -1, positions = []] = (entry.with && locate(entry.with)) ?? [];
      for (const position of positions)
        ensure(
          ensure(limits, choice, () => new Map()),
          position,
          () => [],
        ).push(word);
    }
    const always = entries.filter(({ entry }) => !entry.with).map(({ word }) => word);
    return {
      name: spell(contract, use),
      short: isFieldUse(use) ? spellField(contract, use) : spellShort(contract, use),
      always: always.length > 0 ? outcomeOf(always) : undefined,
      limits: [...limits].map(([choice, byPosition]) => [
        choice,
        [...byPosition].map(([position, each]) => [position, outcomeOf(each)]),
      ]),
    };
  };

  return {
    outcomes: outcomes.rows,
    choices: choices.rows,
    uses: uses.rows,
    indexOf: (use) =>
      owners.has(ownerOf(use)) && named.has(useKey(use))
        ? uses.indexOf(useKey(use), () => useRow(use))
        : undefined,
  };
}
