import fc from "fast-check";
import semver from "semver";
import { expect, test } from "vitest";
import { isInRange, isWithin, rangeFault, spansOf } from "../../src/contract/ranges.js";

test.each([
  ["1.5.0", "1.5.0", true],
  ["v1.5.0+build.7", "1.5.0", true],
  ["1.5.0-rc.1", "1.5.0", false],
  ["1.5.0-rc.1", "1.5.x", true],
  ["1.7.3-rc.1", ">=1.7.0 <1.7.3", true],
  ["1.7.3", ">=1.7.0 <1.7.3", false],
  ["1.5", "1.5.0", true],
  ["01.5.0", "V1.5", true],
  ["2026.04.03", ">=2026.04.01 < 2026.05", true],
  ["2026.05.01", ">=2026.04.01 <2026.05", false],
  ["1.5.0.9", "agent-v1.4.x||1.5.0.175", true],
  ["nightly", "*", false],
  ["", "*", false],
])("%j in %j is %s", (version, range, expected) => {
  expect(isInRange(version, range)).toBe(expected);
});

test.each(["<1.5.0.175", "> 1.5.0.175", "1.5-1.7"])("%j is refused, not guessed at", (range) => {
  expect(rangeFault(range)).toBe("is not a semver range");
});

const small = fc.integer({ min: 0, max: 2 });
const version = fc
  .tuple(small, small, small, fc.constantFrom("", "", "-0", "-1", "-rc", "-rc.0", "-rc.1"))
  .map(([major, minor, patch, rest]) => `${major}.${minor}.${patch}${rest}`);
const partial = fc.oneof(
  version,
  fc.tuple(small, small).map((parts) => parts.join(".")),
  small.map((major) => `${major}.x`),
  fc.constant("*"),
);
const comparator = fc
  .tuple(fc.constantFrom("", "=", "<", "<=", ">", ">=", "^", "~"), partial)
  .map((parts) => parts.join(""));
const part = fc.oneof(
  fc.array(comparator, { minLength: 1, maxLength: 2 }).map((all) => all.join(" ")),
  fc.tuple(partial, partial).map((ends) => ends.join(" - ")),
);
const range = fc
  .array(part, { minLength: 1, maxLength: 2 })
  .map((all) => all.join(" || "))
  .filter((text) => rangeFault(text) === undefined);
const ranges = fc.array(range, { maxLength: 3 });

test("spans hold exactly the versions that the library finds in the ranges", () => {
  fc.assert(
    fc.property(ranges, fc.array(version, { minLength: 10 }), (all, versions) => {
      const spans = spansOf(all);
      for (const each of versions)
        expect(
          spans.some(
            ({ from, below }) => semver.gte(each, from) && (!below || semver.lt(each, below)),
          ),
        ).toBe(all.some((text) => isInRange(each, text)));
    }),
    { seed: 1, numRuns: 1500 },
  );
});

test("a range is within others just where it adds nothing to their spans", () => {
  fc.assert(
    fc.property(range, ranges, (inner, outer) => {
      expect(isWithin(inner, outer)).toBe(
        JSON.stringify(spansOf([inner, ...outer])) === JSON.stringify(spansOf(outer)),
      );
    }),
    { seed: 1, numRuns: 500 },
  );
});
