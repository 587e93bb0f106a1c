// What the commands and the generated texts make of every form of use, of `when` and of `announced`.
import { describe, expect, test } from "vitest";
import { add } from "../../src/add/add.js";
import { draftExamples } from "../../src/add/draft-examples.js";
import { generate } from "../../src/check/generate.js";
import { explain } from "../../src/explain/explain.js";
import { needs } from "../../src/explain/needs.js";
import { formatExplanations } from "../../src/explain/report.js";
import { reviewText } from "../../src/review/report.js";
import { review } from "../../src/review/review.js";
import { folder } from "../support/folder.js";
import { errorOf, filesOf, project } from "../support/projects.js";
import { adapter, verified } from "../verify/builds.js";

const proto = (flags = "") => `
  import "google/protobuf/any.proto"; import "google/protobuf/field_mask.proto";
  enum Flag { NONE = 0; FAST = 2; PARTS = 4; ${flags} }
  enum Kind { BIND = 0; CACHE = 1; }
  message A { bool x = 1; } message B {}
  message Reply { string text = 1; uint64 caps = 2; }
  message Cmd { string s = 1; map<string, string> m = 2; int64 n = 3; uint32 flags = 4; Kind kind = 5;
    repeated string all = 6; google.protobuf.Any any = 7; google.protobuf.FieldMask mask = 8; bool ro = 9; }`;
const protocol = {
  sends: ["Cmd"],
  receives: ["Reply"],
  bits: { "Cmd.flags": "Flag" },
  embedded: { "Cmd.any": ["A", "B"] },
};
const spec = (words, rest) => ({ proto: proto(), protocol, words, ...rest });
const when = (use, ...conditions) => ({ use, when: conditions });
const packed = (type, fields) => ({ "@type": `type.googleapis.com/t.${type}`, ...fields });
const needsOf = (repo, json) =>
  needs(async () => Buffer.from(JSON.stringify(json)), "m.json", { cwd: repo.path });
const PLAIN = { color: false, sourceLine: () => undefined };

// biome-ignore format: an entry, and the least message that has it
const FORMS = [
  ['Cmd.m["key"] = "pull*"', { m: { key: "pull" } }],
  ['Cmd.s != "x"', { s: "text" }],
  ['Cmd.s = "oci://*"', { s: "oci://text" }],
  ['Cmd.s ~ "git://*#*:*"', { s: "git://#:" }],
  ['Cmd.m[~"*.ssh"]', { m: { ".ssh": "text" } }],
  ["Cmd.n > 9007199254740992", { n: "9007199254740993" }],
  ["Cmd.flags & PARTS", { flags: 4 }],
  ["Cmd.flags", { flags: 2 }],
  ["count(Cmd.all) > 1", { all: ["text", "text"] }],
  ["Cmd.any is B", { any: packed("B") }],
  ["A.x", { any: packed("A", { x: true }) }],
  ['Cmd.mask = "user_labels"', { mask: "userLabels" }],
  [when("Cmd.s", "kind = BIND", "n = -1", "not ro"), { s: "text", n: "-1" }],
  [when("A.x", "not Cmd.kind = BIND"), { kind: "CACHE", any: packed("A", { x: true }) }],
  [when('Cmd.m["a"]', 'm["b"] = "c"'), { m: { a: "text", b: "c" } }],
  [when("Cmd.flags & FAST", "flags & PARTS"), { flags: 6 }],
];

test.each(FORMS)("an example of %j is drafted, loads, and needs its word", async (entry, send) => {
  const { contract } = project(spec({ w: [entry] }));
  const examples = draftExamples(contract, contract.words.get("w"));
  expect(examples.map((each) => each.send)).toEqual([send]);
  const repo = folder(filesOf(spec({ w: { covers: [entry], examples } })));
  expect(await needsOf(repo, send)).toMatchObject({ needs: ["w"], uncovered: [] });
});

test.each([
  ["Cmd.n > 9007199254740992", { n: "9007199254740992" }, "does not need w"],
  ['Cmd.mask = "user_labels"', { mask: "name,labels" }, "does not need w"],
  ["A.x", { any: packed("A") }, "does not need w"],
  ["Cmd.any", { any: packed("Other") }, "no entry allows t.Cmd.any is t.Other"],
])("%s refuses the example %j", (use, send, expected) => {
  expect(errorOf(filesOf(spec({ w: { covers: [use], examples: [{ send }] } })))).toContain(
    expected,
  );
});

test("needs refuses an unknown bit, and an unlisted type whatever it holds", async () => {
  const message = { flags: 10, any: packed("Other", { y: 1 }) };
  const { uncovered } = await needsOf(folder(filesOf(spec({}))), message);
  expect(uncovered).toEqual(["t.Cmd.any is t.Other", "t.Cmd.flags & 0x8"]);
});

test("a word with conditions and an announcement goes from add to every text", async () => {
  const outputs = {
    typescript: "c.ts",
    markdown: "c.md",
    own: { path: "own.txt", template: "own.hbs" },
  };
  const agents = { old: {} };
  const repo = folder({
    ...filesOf(spec({}, { outputs, agents })),
    "own.hbs": "{{mark}}{{#each words}} {{announced}}; {{covers}}{{/each}}",
  });
  const options = { cwd: repo.path, against: "old.lock" };
  await generate({ ...options, against: "none" });
  repo.write({ "old.lock": repo.read("capabilities.lock") });
  const word = {
    ...options,
    means: "It binds.",
    why: "It would not.",
    decline: ["old=It cannot."],
  };
  await expect(add("w", { ...word, covers: ['Cmd.s = "*.zst"'] })).rejects.toThrow(/write ~/);
  await expect(add("w", { ...word, covers: ["Cmd.s"], when: ["Reply.text"] })).rejects.toThrow(
    /--when: Reply.text cannot be a condition/,
  );
  const { ok } = await add("w", {
    ...word,
    covers: ["Cmd.s"],
    when: ["not ro", "n > 1"],
    announced: "Reply.caps & 2",
    tightens: "It must.",
  });
  expect(ok).toBe(true);

  const entry = "Cmd.s when not Cmd.ro and Cmd.n > 1";
  expect(repo.read("c.ts")).toContain("Announced as `Reply.caps & 0x2`.");
  expect(repo.read("own.txt")).toContain(`Reply.caps & 0x2; ${entry}`);
  expect(repo.read("c.md")).toContain("`Cmd.s` when `not Cmd.ro` and <code>Cmd.n &gt; 1</code>");
  expect(repo.read("c.md")).toContain("**Announced as:** <code>Reply.caps &amp; 0x2</code>");
  const explained = (subject) => formatExplanations(explain(subject, options), PLAIN);
  expect(explained("w")).toMatch(/Announced as +Reply.caps & 0x2/);
  expect(explained("Cmd.n")).toContain(`It is in a condition of w: ${entry}.`);
  expect(explained("Reply.caps")).toContain("Reply.caps & 0x2 announces w.");
  expect(explained("Cmd.flags")).toContain(
    "flags & FAST and flags & PARTS. Any other bit is refused.",
  );
  expect(reviewText(await review(options), PLAIN)).toMatch(
    /Cmd.s +no word +w when .*; otherwise no word +old, every released agent, in some cases/,
  );
});

describe("verify", () => {
  const words = {
    box: {
      covers: [
        "Cmd.n > 100",
        "count(Cmd.all) > 1",
        'Cmd.mask = "user_*"',
        'Cmd.m[~"*.ssh"] != "x"',
      ],
      examples: [{ send: { n: 101 } }],
    },
  };
  const agents = { agent: { announces: ["box"] } };

  test("probes each bit, and the inside of an Any", async () => {
    const run = adapter(
      "parts=2004 x=12020801; has parts && say $other; has x && fail no",
      "2 box",
    );
    const repo = folder(filesOf(spec(words, { agents })));
    const { findings } = await verified({ repo, run, baseline: adapter() });
    const diverged = findings.filter(({ rule }) => rule === "diverged");
    expect(diverged.map(({ use }) => use).sort()).toEqual(["t.A.x", "t.Cmd.flags & PARTS"]);
  });

  test("sends the baseline no bit that its lock lacks", async () => {
    const repo = folder(filesOf(spec(words, { agents })));
    await generate({ cwd: repo.path, against: "none" });
    repo.write(filesOf(spec(words, { agents, proto: proto("SLOW = 8;") })));
    const run = adapter("slow=2008; has slow && say $other", "2 box");
    const result = await verified({ repo, run, baseline: adapter(), against: "capabilities.lock" });
    expect(result.rules).toEqual(["untested"]);
    expect(result.baseline.probes.leftOut.unknownToBaseline).toBeGreaterThan(0);
  });
});
