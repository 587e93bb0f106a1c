import { partsOf } from "./globs.js";
import { look, type Unchecked } from "./lookup.js";
import { ALL_BITS, FIRST_BIT, ledgerOf, PENDING, UNSURE } from "./marks.js";
import { HAS_COUNT, HAS_TYPE, IS_SET } from "./match.js";
import type {
  FieldNode,
  MessageNode,
  TestNode,
  TriedNode,
  TrieNode,
  UseNode,
} from "./nodes.js";
import { trieOf } from "./patterns.js";
import type { Parts } from "./sieves.js";
import { restOf, safeCounts, signOf } from "./signs.js";
import type { Standing } from "./standing.js";

/** All that can matter to one standing in the elements of one field. */
export interface Watch {
  field: FieldNode;
  /** The answers that any element gives. */
  marks: number;
  use: UseNode | undefined;
  trie: TrieNode | undefined;
  checks: Check | undefined;
  /** What its patterns and checks look for in a string. */
  globs: Parts[];
  /** Whether it has uses that only `examine` can try. */
  isExamined: boolean;
  /** For a listed `Any` whose uses go by its type alone: those uses. */
  types: Unchecked<TriedNode> | undefined;
  /** Where an enum's position goes in the marks, or -1. */
  shift: number;
  /** The parts of a map's entry whose absence could refuse. */
  defaults: Unchecked<FieldNode> | undefined;
}

/** A test of a number or a string: a use, a condition's question, or a sign. */
export interface Check {
  test: TestNode;
  use: UseNode | undefined;
  /** The marks that an element leaves if it passes the test, and if not. */
  ifMatch: number;
  ifNot: number;
  next: Check | undefined;
}

/** The field's uses that are tried one by one, and that can refuse. */
export function liveTried(standing: Standing, field?: FieldNode): TriedNode[] {
  const all = (field?.tried ?? []) as TriedNode[];
  return all.filter(({ use }) => !standing.idleUses[use.id]);
}

/**
 * As `safeCounts`, where the dash's count can tell. A message has one count for
 * all its fields, so a least needs its field to be the only one that is counted.
 */
export function countedBounds(
  standing: Standing,
  test: TestNode,
): [number, number] | undefined {
  const bounds = safeCounts(test);
  const isRival = (field: FieldNode): boolean =>
    field !== test.field &&
    liveTried(standing, field).some((each) => safeCounts(each.test));
  return bounds && bounds[0] > 0 && test.message.fields.some(isRival)
    ? undefined
    : bounds;
}

/** Undefined if nothing in this field of `type` can matter. */
export function watchOf(
  standing: Standing,
  type: MessageNode,
  field: FieldNode,
): Watch | undefined {
  const watch: Watch = {
    field,
    marks: 0,
    use: undefined,
    trie: undefined,
    checks: undefined,
    globs: [],
    isExamined: false,
    types: undefined,
    shift: -1,
    defaults: undefined,
  };
  const isLive = (use: UseNode | undefined): boolean =>
    use !== undefined && !standing.idleUses[use.id];
  const isSimple = ({ kind }: TestNode): boolean =>
    !field.message && kind !== HAS_COUNT;
  const check = (test: TestNode, ifMatch: number, ifNot = 0, use?: UseNode) => {
    if (test.field !== field) return;
    watch.checks = { test, use, ifMatch, ifNot, next: watch.checks };
    if (test.glob) watch.globs.push(partsOf(test.glob));
  };

  if (isLive(field.use)) watch.use = field.use;
  const patterns = field.patterns?.filter(({ use }) => isLive(use)) ?? [];
  if (patterns.length > 0) watch.trie = trieOf(patterns);
  for (const { bytes } of patterns) {
    watch.globs.push([Array.from(bytes, (byte) => byte.charCodeAt(0))]);
  }
  let bit = FIRST_BIT;
  for (const { test } of liveTried(standing, type.holder)) {
    const sign = signOf(test);
    if (!sign) continue;
    const half = bit + 3 <= ALL_BITS ? restOf(test, sign) : undefined;
    check(sign, PENDING | (half ? 1 << bit++ : UNSURE));
    if (half) check(half, 1 << bit++, 1 << bit++);
  }
  const tried = liveTried(standing, field).filter(
    ({ test }) => !signOf(test) && !countedBounds(standing, test),
  );
  watch.isExamined =
    field.holds !== undefined ||
    !tried.every(({ test }) => isSimple(test)) ||
    (field.isMap && field.bits !== undefined);
  if (field.holds && tried.every(({ test }) => test.kind === HAS_TYPE)) {
    watch.types = tried;
  }
  if (!watch.isExamined)
    for (const { test, use } of tried) check(test, 0, 0, use);

  const entry = (field.message?.defaults ?? []) as FieldNode[];
  const defaults = entry.filter(({ values, valueUses, patterns: own = [] }) => {
    if (!values) return own.some(({ bytes, use }) => !bytes && isLive(use));
    const zero = look(values.positions, 0);
    return zero === undefined || isLive(valueUses?.[zero]);
  });
  if (defaults.length > 0) watch.defaults = defaults;

  for (const question of field.questions ?? []) {
    const shift = ledgerOf(standing, type).shifts.get(question);
    if (shift === undefined) continue;
    if (!("kind" in question)) {
      const arm = look(question.positions, field.number) ?? 0;
      if (question.field === 0) watch.marks |= (arm + 1) << shift;
      else watch.shift = shift;
    } else if (question.kind === IS_SET) watch.marks |= 1 << shift;
    else if (isSimple(question)) check(question, 2 << shift, 1 << shift);
    else watch.marks |= UNSURE;
  }

  const { use, trie, checks, marks, isExamined } = watch;
  const parts = [use, trie, checks, marks, isExamined, watch.defaults];
  const more = [field.values, field.bits];
  return [...parts, ...more].some(Boolean) ? watch : undefined;
}
