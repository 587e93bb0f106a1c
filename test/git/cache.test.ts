import { expect, test } from "vitest";
import { keptIfWanted } from "../../src/support/cache.js";

test("of many locks read in turn, none is parsed more than twice, and the first few only once", () => {
  const cached = keptIfWanted();
  const made = Array.from({ length: 20 }, () => 0);
  for (let round = 0; round < 4; round++) {
    for (const index of made.keys()) {
      const read = () => cached(String(index), () => ({ index, count: ++made[index] }));
      expect(read().index).toBe(index);
      expect(read()).toBe(read());
    }
  }
  expect(made).toEqual([...Array(8).fill(1), ...Array(11).fill(2), 1]);
});
