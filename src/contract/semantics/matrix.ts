// The table of one field: what each of its values needs with each command.

import { known, sortedBy, uniqueBy } from "../../base/collections.js";
import { allEntries, type Contract } from "../contract.js";
import { spell, spellField, spellShort } from "../spelling.js";
import { fieldOf, valueName } from "../types.js";
import { isFieldUse, type Use, useKey, wholeOf } from "../uses.js";
import {
  decisionsOf,
  entriesOfField,
  entriesOn,
  type Need,
  needOf,
  situationsOf,
  spellSituation,
} from "./needs.js";
import { travelsOutside } from "./travels-with.js";

/** What one field needs, by command and by value. */
export interface Matrix {
  title: string;
  /** Absent for the one column of a field that is only set or not. */
  columns: (string | undefined)[];
  /** What to call the row that has no `command`. */
  otherwise: string;
  remark?: string;
  rows: { command?: string; cells: Need[] }[];
}

/** Given a whole field, the table has a column for each of its enum values and each named use. */
export function matrixOf(contract: Contract, use: Use): Matrix {
  const whole = wholeOf(use);
  const columns = use.kind === "field" ? valuesOf(contract, use) : [use];
  const decisions = decisionsOf(
    contract,
    columns.flatMap((column) => entriesOn(contract, column)),
  );
  const label = (column: Use): string | undefined => {
    if (column.kind === "value")
      return valueName(contract, fieldOf(contract, column), column.value);
    return isFieldUse(column) && column.kind !== "field" ? spellField(contract, column) : undefined;
  };
  const situations = decisions.flatMap((decision) => situationsOf(contract, whole, decision));
  const hasOthers =
    situations.length === 0 || decisions.every((each) => travelsOutside(contract, whole, each));
  return {
    title: spellShort(contract, whole),
    columns: columns.map(label),
    rows: [...situations, ...(hasOthers ? [undefined] : [])].map((situation) => ({
      command: situation && spellSituation(contract, situation, whole),
      cells: columns.map((column) => needOf(contract, column, situation?.commands)),
    })),
    otherwise: situations.length > 0 ? "anything else" : "any command",
    remark:
      decisions.length > 1
        ? "A message can match several rows. It needs the words of each, and is refused only if each is."
        : undefined,
  };
}

function valuesOf(contract: Contract, use: Use & { kind: "field" }): Use[] {
  const field = fieldOf(contract, use);
  const named = entriesOfField(contract, use).map(({ entry }) => entry.use);
  const patterns = sortedBy(
    uniqueBy(
      named.filter(({ kind }) => kind !== "field" && kind !== "value"),
      useKey,
    ),
    useKey,
  );
  if (field.kind !== "enum") return [use, ...patterns];
  const values = [...known(contract.enums, field.type).values.keys()].sort((a, b) => a - b);
  return [...values.map((value): Use => ({ ...use, kind: "value", value })), ...patterns];
}

/** The matrices of everything that has a `with` list or conditions. */
export function allMatrices(contract: Contract): Matrix[] {
  const limited = allEntries(contract).flatMap(({ entry }) =>
    (entry.with ?? entry.when) ? [wholeOf(entry.use)] : [],
  );
  return sortedBy(uniqueBy(limited, useKey), (use) => spell(contract, use)).map((use) =>
    matrixOf(contract, use),
  );
}
