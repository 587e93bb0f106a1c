// Turns a contract into the tables that the gate's runtime reads.

import { allEntries, type Contract, liveWords, unwrapped } from "../model/contract.js";
import { rootName, rootsOf, rootUses, sentTypes } from "../model/reach.js";
import { childOf, type Field, wireOf } from "../model/types.js";
import { isPatternUse, useKey } from "../model/uses.js";
import { isExternal, isLeaf } from "../model/well-known.js";
import { ensure, groupBy, known, sortedBy, uniqueBy } from "../support/collections.js";
import { numbered } from "./numbering.js";
import type { FieldRow, MessageRow, Tables } from "./runtime/tables.js";
import { ANY_WIRE, DELIMITED } from "./runtime/wire.js";
import { useRows } from "./use-rows.js";

export function buildTables(contract: Contract): Tables {
  const roots = sortedBy(
    rootsOf(contract).filter((root) => root.sent),
    rootName,
  );
  const names = [...sentTypes(contract)].sort();
  const indexes = new Map(names.map((name, index) => [name, index]));
  const cells = new Map<string, Map<string, number>>();
  const cellIn = (type: string, key: string): number => {
    const taken = ensure(cells, type, () => new Map());
    return ensure(taken, key, () => taken.size);
  };
  const rows = useRows(contract, roots, (type) => ({
    message: known(indexes, type),
    cell: cellIn(type, `choice ${cells.get(type)?.size}`),
  }));
  const entries = allEntries(contract).map(({ entry }) => entry);
  const chosen = new Set(
    entries.flatMap(({ with: list }) =>
      list?.kind === "values" ? [`${list.type} ${list.field}`] : [],
    ),
  );
  const patterns = groupBy(
    sortedBy(uniqueBy(entries.map(({ use }) => use).filter(isPatternUse), useKey), useKey),
    (use) => use.type,
  );
  const enums = numbered<Tables["enums"][number]>();
  const mapEntries: MessageRow[] = [];

  const patternRows = (type: string, field: Field, kind: "string" | "key"): FieldRow["patterns"] =>
    patterns
      .get(type)
      ?.filter((use) => use.field === field.number && use.kind === kind)
      .map((use) => [utf8(use.text), use.prefix, rows.indexOf(use) ?? -1]);

  /** What each element of the field is. */
  const elementRow = (type: string, field: Field, number: number): FieldRow => {
    if (isExternal(contract, field.type)) return { number, wire: ANY_WIRE };
    const row: FieldRow = {
      number,
      wire: wireOf(field),
      message: indexes.get(childOf(field) ?? ""),
    };
    const strings = patternRows(type, field, "string");
    if (strings?.length) row.patterns = strings;
    if (field.kind !== "enum") return row;
    const values = [...known(contract.enums, field.type).values.keys()]
      .sort((a, b) => a - b)
      .map((value): [number, number] => [
        value,
        rows.indexOf({ kind: "value", type, field: field.number, value }) ?? -1,
      ]);
    row.values = [enums.indexOf(values.join(" "), () => values), `${type}.${field.name}`];
    return row;
  };

  const entryRow = (type: string, field: Field, keyType: string): MessageRow => {
    const key: FieldRow = { number: 1, wire: wireOf({ kind: "scalar", type: keyType }) };
    const keys = patternRows(type, field, "key");
    if (keys?.length) key.patterns = keys;
    const fields = [key, elementRow(type, field, 2)];
    for (const row of fields)
      if ((row.message ?? row.values ?? row.patterns) !== undefined) row.slot = row.number - 1;
    return { name: `${type}.${field.name}`, entry: true, fields };
  };

  const fieldRow = (type: string, field: Field): FieldRow => {
    const { number, oneof, label } = field;
    const use = rows.indexOf({ kind: "field", type, field: number });
    if (field.key !== undefined) {
      return {
        number,
        wire: DELIMITED,
        message: names.length + mapEntries.push(entryRow(type, field, field.key)) - 1,
        use,
      };
    }
    const row = elementRow(type, field, number);
    row.use = use;
    if (label === "repeated") row.repeated = true;
    else if (
      oneof !== undefined ||
      row.message !== undefined ||
      (row.values && chosen.has(`${type} ${number}`))
    ) {
      row.slot = cellIn(type, oneof ?? String(number));
    }
    if (label === "implicit") row.implicit = true;
    return row;
  };

  const messages = names.map((name): MessageRow => {
    const fields = [...known(contract.messages, name).fields.values()].sort(
      (a, b) => a.number - b.number,
    );
    return {
      name,
      leaf: isLeaf(contract, name) || undefined,
      fields: fields.map((field) => fieldRow(name, field)),
    };
  });
  return {
    words: liveWords(contract).map(({ name, since }) => [name, unwrapped(since ?? "")]),
    roots: roots.map((root) => ({
      name: rootName(root),
      message: known(indexes, root.type),
      uses: rootUses(root).flatMap((use) => rows.indexOf(use) ?? []),
    })),
    outcomes: rows.outcomes,
    choices: rows.choices,
    uses: rows.uses,
    enums: enums.rows,
    messages: [...messages, ...mapEntries],
  };
}

function utf8(text: string): string {
  return String.fromCharCode(...new TextEncoder().encode(text));
}
