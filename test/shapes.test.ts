import { expect, test } from "vitest";
import { parse } from "yaml";
import * as z from "zod/mini";
import { compile, SHAPES } from "../scripts/shapes.js";
import { isProse } from "../src/load/registry/values.js";
import { edits } from "./support/edits.js";
import { at, ROOT } from "./support/folder.js";

const example = "{ root: A, send: { a: 1 }, reply: B, expect: { b: 1 } }";
const direction = `
  words:
    a:
      { means: It does., why: It did not., since: "1.0", constant: { typescript: A, rust: A },
        covers: [A.a, { use: A.b, with: [c], when: [A.d] }], examples: [${example}],
        broken: { "1.0.0": It fails. }, announced: A.e, aliases: { typescript: [B], rust: [B] },
        reworded: [A typo.], tightens: It must., retired: It is over., provisional: true }
  harmless: [{ use: A.f, with: any, when: [A.d], why: All do. }]
  verify: { examples: [${example}], ignore: [A.g] }`;
const builds =
  "{ one: { announces: [a], conditional: { b: With a card. }, declines: { c: It cannot. } } }";

const EVERY_KEY = `
  format: 1
  released: { branch: main, history: true }
  gone: { v1: It was pulled. }
  protocol:
    { include: [p], files: [a.proto], descriptors: a.bin, external: [google.rpc], sends: [A],
      calls: [S], receives: [B], embedded: { A.h: B, A.i: [B] }, bits: { A.j: E } }
  outputs:
    { typescript: a.ts, rust: { path: a.rs, cite: a }, gate: g.ts, rust-gate: g.rs, markdown: a.md,
      own: { path: a.txt, template: a.hbs } }
  sources: [src]
  agents: ${builds}${direction}
  reverse:
    sends: [B]
    calls: [T]
    receives: [A]
    platforms: ${builds}${direction.replaceAll("\n", "\n  ")}
`;

const BUF = `{ version: v2, directories: [a], modules: [{ path: a, includes: [b], excludes: [c] }],
  build: { roots: [a], excludes: [b] } }`;

test.each([
  ["a lock of format 1", "hasLockShape", at(ROOT).read("test/lock/format-1.lock")],
  ["a lock of format 2", "hasLockShape", at(ROOT).read("test/lock/format-2.lock")],
  ["a registry", "hasRegistryShape", EVERY_KEY],
  ["buf's configuration", "hasBufShape", BUF],
])("the built check agrees with the schema on every small edit of %s", (_, name, text) => {
  const { schema } = SHAPES.find((shape) => shape.name === name);
  const compiled = new Function("isProse", `return ${compile(schema)}`)(isProse);
  const data = parse(text);
  const counts = { true: 0, false: 0 };
  for (const edit of edits(data)) {
    const wanted = z.validate(schema, data);
    expect(compiled(data), edit).toBe(wanted);
    counts[wanted]++;
  }
  expect(compiled(data)).toBe(true);
  expect(Math.min(counts.true, counts.false)).toBeGreaterThan(100);
});

test("a refinement that the built check would skip stops the build", () => {
  const schema = z.object({ a: z.string().check(z.refine((value) => value !== "x")) });
  expect(() => compile(schema)).toThrow("cannot be compiled");
});
