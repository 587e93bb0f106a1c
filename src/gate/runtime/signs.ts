import { matchesGlob } from "./globs.js";
import {
  EQUAL,
  GREATER,
  HAS_BIT,
  HAS_COUNT,
  HAS_NUMBER,
  HAS_PATH,
  HAS_TEXT,
  LESS,
  matchesOneInteger,
} from "./match.js";
import type { FieldNode, TestNode } from "./nodes.js";
import { DELIMITED } from "./wire.js";

// Some uses are slow to try, but cannot match without a sign that a dash can
// see. The skim tries them only once it has seen that sign, when the entry or
// the mask ends.

function innerFields({ message }: FieldNode): (FieldNode | undefined)[] {
  return message?.fields ?? [];
}

/** A test of a mask's path, or of a map's key or value, that a match implies. */
export function signOf(test: TestNode): TestNode | undefined {
  const { field, kind, key, glob, isUnlike } = test;
  if (field.message?.holder !== field) return undefined;
  const [first, second] = innerFields(field);
  if (!field.isMap) {
    return kind === HAS_PATH && first ? { ...test, field: first } : undefined;
  }
  // An absent key or value reads as its zero, and would give no sign.
  const isNumber = kind === HAS_NUMBER || kind === HAS_BIT;
  const isOfValue = isNumber
    ? !matchesOneInteger(test, 0, 0)
    : kind === HAS_TEXT && glob && matchesGlob(glob, [], 0, 0) === isUnlike;
  if (second && !second.message && isOfValue) return { ...test, field: second };
  return key && !matchesGlob(key, [], 0, 0) ? keyTestOf(test) : undefined;
}

/** What a test of a map asks of an entry's key, if that is a string. */
function keyTestOf(test: TestNode): TestNode | undefined {
  const [first] = innerFields(test.field);
  return test.key && first?.wire === DELIMITED
    ? { ...test, field: first, glob: test.key, isUnlike: false }
    : undefined;
}

/** Where a test is of a map's key and value, the half that its sign leaves. */
export function restOf(test: TestNode, sign: TestNode): TestNode | undefined {
  const ofKey = keyTestOf(test);
  const [, second] = innerFields(test.field);
  if (!ofKey || !test.glob || !second || second.message) return undefined;
  return sign.field === ofKey.field ? { ...test, field: second } : ofKey;
}

/** No limit is higher, so that eight times it is a small integer. */
export const NO_LIMIT = 1 << 26;

/** The least and the most occurrences of its field that cannot pass a count. */
export function safeCounts(test: TestNode): [number, number] | undefined {
  const { field, kind, accepts, upper, low } = test;
  // One occurrence of a packed field is many elements.
  const isCounted = field.wire === DELIMITED && field.cell < 0;
  if (kind !== HAS_COUNT || !isCounted) return undefined;
  if (upper !== 0 || low < 0 || low >= NO_LIMIT) return undefined;
  const margin = (accepts & EQUAL) === 0 ? 0 : 1;
  if ((accepts & LESS) === 0) return [0, Math.max(0, low - margin)];
  return [low + margin, (accepts & GREATER) === 0 ? NO_LIMIT : low];
}
