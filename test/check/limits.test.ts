// What was accepted can be changed.
import fc from "fast-check";
import { expect, test } from "vitest";
import { judgeAgainst } from "../../src/check/plan.js";
import { globSamples } from "../../src/contract/semantics/glob-samples.js";
import { numberSamples } from "../../src/contract/semantics/number-samples.js";
import { matchesGlob } from "../../src/contract/use-kinds/pattern.js";
import { project, released } from "../support/projects.js";

const proto = "message Cmd { string s = 1; uint64 n = 2; int32 id = 3; }";
const wordsOn = (count, entry) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`w${index}`, [entry(index)]]));
const judged = (was, is) =>
  judgeAgainst(
    project({ proto, ...is }),
    was ? { status: "found", contract: released(project({ proto, ...was })) } : { status: "none" },
  ).map(({ rule, word }) => [rule, word].filter(Boolean).join(" "));
const retiring = (words) => ({
  words: { ...words, w0: { retired: "All have it.", since: "1" } },
  oldest: "1",
  harmless: words.w0,
});
const glob = (index) => `Cmd.s ~ "*name${index}.*"`;
const bit = (index) => `Cmd.n & ${2 ** index}`;

test.each([
  ["globs", wordsOn(40, glob), 'Cmd.s ~ "*new*"'],
  ["bits beside a bound", { ...wordsOn(40, bit), big: ["Cmd.n > 1000"] }, "Cmd.n > 5"],
])("forty %s on one field can be edited", (_, words, use) => {
  expect(judged(undefined, { words })).toEqual([]);
  expect(judged({ words, oldest: "1" }, retiring(words)).sort()).toEqual([
    "exception",
    "exception w0",
  ]);
  expect(judged({ words }, { words: { ...words, fresh: [use] } })).toEqual(["tightened fresh"]);
});

test.each([
  ["bits", 11, bit, /^capabilities.yaml:\d+:\d+: With this entry, the uses of Cmd.n combine/],
  ["globs", 12, glob, /^capabilities.yaml:\d+:\d+: With this entry, the uses of Cmd.s combine/],
])("too many %s under when are refused where they are written", (_, count, condition, message) => {
  const words = wordsOn(count, (index) => ({ use: "Cmd.id", when: [condition(index)] }));
  expect(() => judged(undefined, { words })).toThrow(message);
});

test("a release that is past that limit can still retire a word", () => {
  const words = wordsOn(11, (index) => ({ use: "Cmd.id", when: [bit(index)] }));
  expect(judged({ words, oldest: "1" }, retiring(words)).sort()).toEqual([
    "exception",
    "exception w0",
  ]);
});

/** Whether some sample agrees with `value` on all that is exact, and has nothing more to avoid. */
const standsFor = (samples, value, exact, avoided) =>
  samples.some(
    (sample) =>
      exact.every((has) => has(sample) === has(value)) &&
      avoided.every((has) => !has(sample) || has(value)),
  );

test("every string has a sample that stands for it", () => {
  const text = (maxLength) => fc.string({ unit: fc.constantFrom("a", "b"), maxLength });
  const parts = fc.array(text(2), { minLength: 1, maxLength: 3 });
  const globs = fc.array(
    parts.map((each) => each.join("*").split(/\*+/)),
    { maxLength: 3 },
  );
  const tests = (some) => some.map((each) => (value) => matchesGlob(each, value));
  fc.assert(
    fc.property(globs, globs, text(6), (exact, avoided, value) =>
      standsFor(globSamples(exact, avoided, 1e6), value, tests(exact), tests(avoided)),
    ),
    { seed: 1, numRuns: 1000 },
  );
});

test("and so has every number", () => {
  const number = fc.bigInt(-32n, 31n);
  const bits = fc.subarray([1n, 2n, 4n, 8n, 16n, 32n]);
  const tests = (some) => some.map((each) => (value) => (value & each) !== 0n);
  fc.assert(
    fc.property(
      fc.array(number, { maxLength: 2 }),
      bits,
      bits,
      number,
      (bounds, exact, avoided, value) => {
        const cuts = { range: [-32n, 31n], width: 6, known: 63n, bounds, exact, avoided };
        const sides = bounds.map((bound) => (each) => Math.sign(Number(each - bound)));
        return standsFor(numberSamples(cuts), value, [...tests(exact), ...sides], tests(avoided));
      },
    ),
    { seed: 1, numRuns: 1000 },
  );
});
