// Lowers the reading of one field: of its value, of each element of a list, or of a map's entry.

import { groupBy, known } from "../../base/collections.js";
import {
  ANY,
  bitWidth,
  childOf,
  FIELD_MASK,
  type Field,
  hasStructKeys,
  joinRanges,
  knownBits,
  scalarOf,
  type Types,
  wireOf,
  wrappedIn,
} from "../../contract/types.js";
import { globOf } from "../../contract/use-kinds/pattern.js";
import type { FieldUse } from "../../contract/uses.js";
import { isExternal } from "../../contract/well-known.js";
import {
  and,
  bytes,
  choose,
  compare,
  functionNamed,
  not,
  reader,
  value,
  when,
  wire,
} from "./build.js";
import { type Extract, globTest, matchPatterns, type PatternTest } from "./patterns.js";
import type { Expression, Name, Statement, Wire } from "./program.js";

/** What to do for each element that has a use. */
export interface Watch {
  use: FieldUse;
  body: Statement[];
  /** Whether the body sets a local. */
  isLocal: boolean;
}

export interface FieldPlan {
  types: Types;
  field: Field;
  watches: Watch[];
  /** Whether to record a value, a bit or a type that the contract lacks. */
  isStrict: boolean;
  /** The function that reads a message of this type, if it is to be read. */
  readerOf(type: string): Name | undefined;
  extract: Extract;
  /** What to do last with each path, if the field is a mask. */
  onPath: Statement[];
}

const WIRES: Record<number, Wire> = { 0: "VARINT", 1: "FIXED64", 5: "FIXED32" };

/** Of an element, or of a map's value. */
export function wireName(field: Pick<Field, "kind" | "type">): Wire {
  return WIRES[wireOf(field)] ?? "LENGTH";
}

export function keyWire({ key }: Field): Wire | undefined {
  return key === undefined ? undefined : wireName({ kind: "scalar", type: key });
}

/** An enum's numbers, as runs. */
export function valueRuns(types: Types, field: Field): [number, number][] {
  return joinRanges([...known(types.enums, field.type).values.keys()].map((each) => [each, each]));
}

export function readField(plan: FieldPlan): Statement[] {
  const { types, field, watches } = plan;
  const whole = watches.filter(({ use }) => use.kind === "field").flatMap(({ body }) => body);
  const external = isExternal(types, field.type);
  const own = wire(external ? "EITHER" : wireName(field));
  const child = childOf(field);
  const read = child === undefined ? undefined : plan.readerOf(child);
  const contents = contentsOf(plan);
  const enter = read === undefined ? [] : [reader("enter", functionNamed(read))];
  const element = [...whole, ...(contents.length > 0 ? contents : enter)];

  const key = keyWire(field);
  if (key) {
    const keys = matchPatterns("key", patternsOf(watches, "key"), plan.extract);
    return [reader("entry", field.name, wire(key), own), ...keys, ...element];
  }
  if (external) return [reader("skip_any"), ...whole];
  if (field.group) return [reader("group", field.type), ...element];
  if (field.label === "repeated" && wireName(field) !== "LENGTH") {
    if (element.length === 0) return [reader("skip_list", own)];
    return [reader("list", own), { kind: "while", test: reader("item", own), body: element }];
  }
  // With implicit presence, a zero on the wire is as if the field were not there.
  const isImplicit = field.label === "implicit" && (watches.length > 0 || read !== undefined);
  if (isImplicit || contents.length > 0) {
    const isOnlyValues = read === undefined && watches.every(({ use }) => use.kind === "value");
    const needsGuard = isImplicit && !isOnlyValues;
    return [reader("read", own), ...when(!needsGuard || isSet(field), element)];
  }
  return [
    ...whole,
    read === undefined ? reader("skip", own) : reader("message", functionNamed(read)),
  ];
}

/** Agents cut a number to its type's width before they look at it. */
function isSet(field: Field): Expression {
  if (wireName(field) === "LENGTH") return value("has_bytes");
  const isNarrow = field.kind === "enum" || field.type.endsWith("32");
  return isNarrow ? compare(value("int32"), "!=", 0) : value("is_set");
}

/** The statements that look into an element's value. Those of an `Any` or a mask read all of it. */
function contentsOf(plan: FieldPlan): Statement[] {
  const { field, watches, extract } = plan;
  if (field.kind === "enum") return ofEnum(plan);
  if (field.type === ANY) return ofAny(plan);
  const texts = matchPatterns("value", patternsOf(watches, "value"), extract);
  if (hasStructKeys(field)) return ofStruct(plan);
  if (field.type !== FIELD_MASK)
    return unwrapping(field, [...texts, ...ofNumber(plan), ...ofBool(plan)]);
  const body = [...texts, ...plan.onPath];
  return body.length > 0 ? [reader("paths"), { kind: "while", test: reader("path"), body }] : [];
}

/** Tests of a scalar, after what it takes to get it out of a wrapper. */
function unwrapping(field: Field, tests: Statement[]): Statement[] {
  const type = wrappedIn(field);
  if (type === undefined || tests.length === 0) return tests;
  return [reader("wrapped", field.type, wire(wireName({ kind: "scalar", type }))), ...tests];
}

function ofStruct({ watches, extract }: FieldPlan): Statement[] {
  const body = matchPatterns("key", patternsOf(watches, "key"), extract);
  return body.length > 0
    ? [reader("paths"), { kind: "while", test: reader("struct_key"), body }]
    : [];
}

function ofBool({ watches }: FieldPlan): Statement[] {
  return watches.flatMap(({ use, body }) =>
    use.kind === "bool" ? when(use.is ? value("is_set") : not(value("is_set")), body) : [],
  );
}

function ofEnum({ types, field, watches, isStrict }: FieldPlan): Statement[] {
  const { values } = known(types.enums, field.type);
  const named = watches.flatMap(({ use, body }) => (use.kind === "value" ? { use, body } : []));
  const cases = [...groupBy(named, ({ use }) => use.value)]
    .sort(([a], [b]) => a - b)
    .map(([number, alike]) => ({
      labels: [number],
      comment: values.get(number)?.[0],
      body: alike.flatMap(({ body }) => body),
    }));
  const isUnknown = and(...valueRuns(types, field).map((run) => value("is_outside", ...run)));
  return [
    ...when(isStrict && isUnknown, [reader("unknown_value", field.name)]),
    ...choose(value("int32"), cases),
  ];
}

function ofNumber({ types, field, watches, isStrict }: FieldPlan): Statement[] {
  const isWide = bitWidth(field) === 64;
  const [narrow, wide] = /^[uf]/.test(scalarOf(field) ?? "")
    ? (["uint32", "uint64"] as const)
    : (["int32", "int64"] as const);
  const number = value(isWide ? wide : narrow);
  const tests = watches.flatMap(({ use, body }) => {
    if (use.kind === "number") return when(compare(number, use.operator, BigInt(use.bound)), body);
    return use.kind === "bit" ? when(value("has_bit", use.bit), body) : [];
  });
  if (isStrict && field.bits !== undefined)
    tests.push(reader("known_bits", field.name, Number(knownBits(types, field)), isWide));
  const isZigzag = tests.length > 0 && field.type.startsWith("sint");
  return isZigzag ? [value("unzigzag", isWide), ...tests] : tests;
}

function ofAny({ field, watches, isStrict, readerOf }: FieldPlan): Statement[] {
  const holds = (type: string): Expression => reader("holds", bytes(type));
  const uses = watches.flatMap(({ use, body }) =>
    use.kind === "held" ? when(holds(use.message), body) : [],
  );
  const unlisted = isStrict && field.holds ? [reader("unknown_type", field.name)] : undefined;
  const payload = (field.holds ?? []).reduceRight(
    (otherwise, type): Statement[] | undefined => {
      const read = readerOf(type);
      if (read === undefined && !otherwise) return undefined;
      if (read === undefined) return when(not(holds(type)), otherwise ?? []);
      const body = [reader("enter", functionNamed(read))];
      return [{ kind: "if", test: holds(type), body, otherwise }];
    },
    unlisted as Statement[] | undefined,
  );
  const all = [...uses, ...(payload ?? [])];
  return all.length > 0 ? [reader("any"), ...all] : [];
}

/** The uses of a map's key alone, or those of a string, which may ask for a key as well. */
function patternsOf(watches: Watch[], on: "key" | "value"): PatternTest[] {
  return watches.flatMap(({ use, body, isLocal }): PatternTest[] => {
    const { key, glob, not: isNegated } = globsOf(use);
    const own = on === "value" ? glob : glob ? undefined : key;
    if (!own) return [];
    const test = isNegated ? not(globTest(on, own)) : globTest(on, own);
    const ofKey = on === "value" && key ? globTest("key", key) : true;
    return [{ start: isNegated ? "" : (own[0] ?? ""), test: and(ofKey, test), body, isLocal }];
  });
}

function globsOf(use: FieldUse): { key?: string[]; glob?: string[]; not?: true } {
  if (use.kind === "string") return { glob: globOf(use) };
  if (use.kind === "key") return { key: globOf(use) };
  return use.kind === "text" ? use : {};
}
