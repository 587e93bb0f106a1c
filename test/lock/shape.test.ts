import { expect, test } from "vitest";
import { lockShapeModule } from "../../scripts/lock-shape.js";
import { hasLockShape } from "../../src/lock/shape.js";
import { at, ROOT } from "../support/folder.js";

const compiled = new Function(lockShapeModule().replace("export const hasLockShape =", "return"))();

const OTHERS = [
  undefined,
  null,
  "x",
  "",
  64,
  -1,
  1.5,
  2 ** 53,
  true,
  false,
  [],
  ["x"],
  [1, 2, 3],
  {},
];

/** Makes each small edit in place, and undoes it. Members of one shape are edited only once. */
function* edits(value, path, seen) {
  if (typeof value !== "object" || value === null) return;
  for (const key of [...Object.keys(value), Array.isArray(value) ? value.length : "other"]) {
    const [was, length] = [value[key], value.length];
    const place = `${path}.${Array.isArray(value) ? "*" : `${value.kind ?? ""}:${key}`}`;
    for (const other of seen.has(place) ? [] : OTHERS) {
      if (other !== undefined) value[key] = other;
      else if (Array.isArray(value)) continue;
      else delete value[key];
      yield `${place} = ${JSON.stringify(other)}`;
    }
    seen.add(place);
    if (was !== undefined) value[key] = was;
    else if (Array.isArray(value)) value.length = length;
    else delete value[key];
    yield* edits(was, place, seen);
  }
}

test.each(["format-1.lock", "format-2.lock"])(
  "the built check of a lock's shape agrees with the schema on every small edit of %s",
  (name) => {
    const lock = JSON.parse(at(ROOT).read(`test/lock/${name}`));
    const counts = { true: 0, false: 0 };
    for (const edit of edits(lock, "", new Set())) {
      const wanted = hasLockShape(lock);
      expect(compiled(lock), edit).toBe(wanted);
      counts[wanted]++;
    }
    expect(compiled(lock)).toBe(true);
    expect(counts.true).toBeGreaterThan(100);
    expect(counts.false).toBeGreaterThan(500);
  },
);
