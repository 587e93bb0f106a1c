// Lowers the judging of a `FieldMask`'s path. contract/masks.ts is the reference for this.

import { known } from "../../base/collections.js";
import { ESCAPED_KEYS, followedTypes, keySteps, stepEntries } from "../../contract/masks.js";
import { childOf, type Field } from "../../contract/types.js";
import type { Glob } from "../../contract/use-kinds/kind.js";
import type { FieldUse } from "../../contract/uses.js";
import { bytes, choose, compare, type Namer, or, scope, set, value, when } from "./build.js";
import { decide } from "./decide.js";
import { globTest, matchPatterns } from "./patterns.js";
import type { Expression, GateFunction, Statement, Variable } from "./program.js";
import type { Lookup, Reading } from "./reading.js";

const TYPE: Variable = { kind: "reader", name: "type" };

function restIsOneOf(globs: Glob[]): Expression {
  return or(...globs.map((glob) => globTest("value", glob)));
}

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

  const judge = (use: FieldUse): Statement[] =>
    decide({ contract, names, answer }, { use, entries: stepEntries(contract, use) });

  const extracted: GateFunction[] = [];
  const extract = (body: Statement[]): Statement => {
    const name = globals.name("follow keys");
    extracted.push({ name, body });
    return { kind: "run", name };
  };

  /** A bare key meets only the tests that it may match. One in backticks is rare, and meets all. */
  const judgeKeys = (type: string, field: Field): Statement[] => {
    const steps = keySteps(contract, type, field)
      .map((each) => ({ ...each, body: judge(each.use) }))
      .filter(({ body }) => body.length > 0);
    if (steps.length === 0) return [];
    const patterns = steps.map(({ bare, body }) => ({
      start: bare[0]?.[0] ?? "",
      test: restIsOneOf(bare),
      body,
      isLocal: false,
    }));
    const isEscaped: Variable = { kind: "local", name: names.name("is escaped") };
    return [
      ...matchPatterns("value", patterns, extract),
      ...when(value("begins", bytes("`")), [
        { kind: "const", name: isEscaped.name, value: restIsOneOf(ESCAPED_KEYS) },
        ...steps.flatMap(({ quoted, body }) => when(or(isEscaped, restIsOneOf([quoted])), body)),
      ]),
    ];
  };

  const step = (type: string, field: Field): Statement[] => {
    const verdict = judge({ kind: "field", type, field: field.number });
    const child = childOf(field);
    const inside = judgeKeys(type, field);
    if (child !== undefined && followed.has(child))
      inside.push(...(field.label === "map" ? [value("skip_step")] : []), set(next, child));
    if (inside.length > 0 && field.label === "repeated")
      inside.unshift(value("take_step", bytes("*")));
    return [...verdict, ...inside];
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
  return [{ name: follow, body }, ...extracted];
}
