import { matchesGlob } from "./globs.js";
import {
  EQUAL,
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
// see. The skim tries them only once it has seen that sign.

/** A test of a mask's path, or of a map's key or value, that a match implies. */
export function signOf(test: TestNode): TestNode | undefined {
  const { field, kind, key, glob, isUnlike } = test;
  if (field.message?.holder !== field) return undefined;
  const [first, second] = field.message.fields as (FieldNode | undefined)[];
  if (!field.isMap) {
    return kind === HAS_PATH && first ? { ...test, field: first } : undefined;
  }
  // An absent key or value reads as its zero, and would give no sign.
  const isNumber = kind === HAS_NUMBER || kind === HAS_BIT;
  const isOfValue = isNumber
    ? !matchesOneInteger(test, 0, 0)
    : kind === HAS_TEXT && glob && matchesGlob(glob, [], 0, 0) === isUnlike;
  if (second && !second.message && isOfValue) return { ...test, field: second };
  return first?.wire === DELIMITED && key && !matchesGlob(key, [], 0, 0)
    ? { ...test, field: first, glob: key, isUnlike: false }
    : undefined;
}

/** No limit is higher, so that eight times it is a small integer. */
export const NO_LIMIT = 1 << 26;

/** How many occurrences of its field are too few to pass a count, or -1. */
export function limitOf(test: TestNode): number {
  const { field, kind, accepts, upper, low } = test;
  // One occurrence of a packed field is many elements.
  const isCounted = field.wire === DELIMITED && field.cell < 0;
  if (kind !== HAS_COUNT || !isCounted || (accepts & LESS) !== 0) return -1;
  if (upper !== 0 || low < 0) return -1;
  return Math.min(NO_LIMIT, (accepts & EQUAL) === 0 ? low : low - 1);
}
