// Lowers the judging of a `FieldMask`'s path. contract/masks.ts is the reference for this.

import { known } from "../../base/collections.js";
import { followedTypes, stepEntries } from "../../contract/masks.js";
import { childOf, type Field } from "../../contract/types.js";
import type { FieldUse } from "../../contract/uses.js";
import { bytes, choose, compare, type Namer, scope, set, value } from "./build.js";
import { decide } from "./decide.js";
import type { Expression, GateFunction, Statement, Variable } from "./program.js";
import type { Lookup, Reading } from "./reading.js";

const TYPE: Variable = { kind: "reader", name: "type" };

/**
 * The function that judges the value as a path from the reader's type, and uses both up. It is a
 * loop, since a path through a recursive type may be of any length.
 */
export function followPath(reading: Reading, globals: Namer): GateFunction[] {
  const { contract, around, follow } = reading;
  if (follow === undefined) return [];
  const followed = followedTypes(contract);
  const names = scope(globals);
  const next: Variable = { kind: "local", name: names.name("next type") };
  const answer = ({ key }: Lookup): Expression => known(around, key);

  const step = (type: string, field: Field): Statement[] => {
    const use: FieldUse = { kind: "field", type, field: field.number };
    const verdict = decide(
      { contract, names, answer },
      { use, entries: stepEntries(contract, use) },
    );
    const child = childOf(field);
    if (child === undefined || !followed.has(child)) return verdict;
    return [
      ...verdict,
      ...(field.label === "map" ? [value("skip_step")] : []),
      ...(field.label === "repeated" ? [value("take_step", bytes("*"))] : []),
      set(next, child),
    ];
  };
  const cases = [...followed].sort().map((type) => ({
    labels: [type],
    body: reading.fieldsOf(type).reduceRight((rest: Statement[], field): Statement[] => {
      const body = step(type, field);
      if (body.length === 0) return rest;
      const test = value("take_step", bytes(field.name));
      return [{ kind: "if", test, body, otherwise: rest.length > 0 ? rest : undefined }];
    }, []),
  }));
  const body: Statement[] = [
    { kind: "let", name: next.name, type: "text", value: TYPE },
    {
      kind: "while",
      test: compare(next, "!=", ""),
      body: [set(TYPE, next), set(next, ""), ...choose(TYPE, cases)],
    },
  ];
  return [{ name: follow, body }];
}
