import { type GlobNode, matchesGlob } from "./globs.js";
import { EQUAL, HAS_COUNT, HAS_PATH, HAS_TEXT, LESS } from "./match.js";
import type { FieldNode, TestNode } from "./nodes.js";
import { DELIMITED } from "./wire.js";

// Some uses are slow to try, but cannot match without a sign that a dash can
// see. The skim tries them only once it has seen that sign.

/** A string in a map's entry or a mask, and a glob that it must match. */
export interface Sign {
  part: FieldNode;
  glob: GlobNode;
}

export function signOf(test: TestNode): Sign | undefined {
  const { field, kind, key, glob, isUnlike } = test;
  if (field.message?.holder !== field) return undefined;
  const { fields } = field.message;
  const [first, second] = [fields[0], field.isMap ? fields[1] : undefined];
  const sign = (part?: FieldNode, like?: GlobNode): Sign | undefined =>
    // An absent string reads as empty, and would give no sign.
    part?.wire === DELIMITED && like && !matchesGlob(like, [], 0, 0)
      ? { part, glob: like }
      : undefined;
  const like = isUnlike ? undefined : glob;
  if (!field.isMap) return kind === HAS_PATH ? sign(first, like) : undefined;
  const isText = kind === HAS_TEXT && !second?.message;
  return (isText ? sign(second, like) : undefined) ?? sign(first, key);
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
