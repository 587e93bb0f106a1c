// The yaml library is the oracle: the quick reader gives the same data, or none.
import fc from "fast-check";
import { expect, test } from "vitest";
import { readSimpleYaml } from "../../src/load/registry/simple-yaml.js";
import { parseAnyYaml } from "../../src/load/registry/yaml.js";
import { page } from "../support/docs.js";

const SAMPLE = `# A comment
format: 1
a: # here too
  b: [x, "y, z", 'w', null, [1.10], { k: true, l: [] },] # and here
  c: >-
    one
    # two

  d:
  - use: A.b = "c*"
    with: { e: Null }
  - A.m["k"]
  - false
  e:
f: >
  It’s text.
g:
    - ./p#q
    - h:
        i: FALSE
j: "x"
`;
const NOISE = [
  ..."\"'[]{},:#-?&*!|>%@`~\\. \n\t\r\u00a0\u2028\u3000é",
  ...["", "", ": ", " #", "- ", "  ", "\n  ", "\n    ", "\n\n", "\r\n", "---", "...", "<<", "a"],
  ...["null", "true", "__proto__", "\nk: ", "\n  - ", "\n   \n", "\n      \n", "\n  # c\n"],
];

function expectSame(text, data) {
  const problems = [];
  expect(data).toStrictEqual(parseAnyYaml(text, "a.yaml", problems).data);
  expect(problems).toEqual([]);
}

test.each([
  ["the sample", SAMPLE],
  ["the example", page("capabilities.yaml")],
])("%s is simple", (_, text) => expectSame(text, readSimpleYaml(text)));

test("edited text is read as the library reads it, or left to the library", () => {
  const edit = fc.tuple(
    fc.noBias(fc.nat(SAMPLE.length)),
    fc.constantFrom(0, 0, 1, 1, 2, 4, 1000),
    fc.constantFrom(...NOISE),
  );
  const seen = { read: 0, left: 0 };
  fc.assert(
    fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), (edits) => {
      const text = edits.reduce(
        (text, [at, cut, noise]) => text.slice(0, at) + noise + text.slice(at + cut),
        SAMPLE,
      );
      const data = readSimpleYaml(text);
      seen[data ? "read" : "left"]++;
      if (data) expectSame(text, data);
    }),
    {
      seed: Number(process.env.CAPWORD_SEED ?? 1),
      numRuns: Number(process.env.CAPWORD_RUNS ?? 3000),
    },
  );
  expect(Math.min(seen.read, seen.left)).toBeGreaterThan(100);
});
