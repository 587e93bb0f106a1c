import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { folder } from "../support/folder.js";
import { filesOf, only } from "../support/projects.js";

const REGISTRY = "capabilities.yaml";
const WHY = "It is over: for good.";
const PROTO = `message Cmd {
  oneof do { Go start = 1; Go stop = 2; Go snap = 3; }
  bool force = 4; bool quiet = 5; Kind kind = 6;
}
message Go {}
enum Kind { VM = 0; CT = 1; }
message Up { bool hot = 1; bool cold = 2; }`;
const prose = { means: "It reads it.", why: "It would not." };
const spec = {
  proto: PROTO,
  words: {
    snap: { covers: ["Cmd.snap"], constant: "SNAPSHOT", aliases: { typescript: ["OLD"] } },
    force: {
      covers: [only("Cmd.force", "stop", "snap")],
      examples: [
        { send: { force: true, snap: {} } },
        { send: { force: true, stop: {}, kind: "CT" } },
      ],
    },
    quiet: { since: "1.4", covers: [{ ...only("Cmd.quiet", "start"), when: ["not kind = CT"] }] },
    ct: [only("Cmd.kind = CT", "start", "stop")],
  },
  reverse: { sends: ["Up"], words: { hot: { ...prose, since: "2.0.0", covers: ["Up.hot"] } } },
};

function released(written = spec) {
  const files = filesOf(written);
  const repo = folder({ ...files, [REGISTRY]: stringify(JSON.parse(files[REGISTRY])) }).init();
  repo.generate();
  repo.commit();
  return repo;
}

function retire(repo, word, ...flags) {
  const result = repo.capword("retire", word, "--why", WHY, ...flags);
  expect(result, result.out).toMatchObject({ code: 0, err: "" });
  expect(repo.capword("check").code).toBe(0);
  return { ...parse(repo.read(REGISTRY)), out: result.out };
}

test("a deleted command leaves every list and example, and its number is reserved", () => {
  const repo = released().edit("t.proto", " Go snap = 3;", "");
  expect(repo.capword("check").err).toContain("capword retire snap --why");
  const { words, out } = retire(repo, "snap");
  expect(words.snap).toEqual({
    means: "It does snap.",
    why: "Old agents do not.",
    constant: "SNAPSHOT",
    aliases: { typescript: ["OLD"] },
    retired: WHY,
  });
  expect(words.force.covers).toEqual([only("Cmd.force", "stop")]);
  expect(words.force.examples).toEqual([spec.words.force.examples[1]]);
  expect(out).toContain('Took out words.force.covers.0.with.1: "snap"');
  expect(out).toMatch(/^Added `reserved 3;` to (\w+\.)?Cmd in the protos\.$/m);
  expect(repo.read("t.proto")).toContain("reserved 3;");
});

test("a deleted value leaves conditions, and an example that outlives it stays", () => {
  const { words } = retire(released().edit("t.proto", " CT = 1;", ""), "ct");
  expect(words.quiet.covers).toEqual([only("Cmd.quiet", "start")]);
  expect(words.force.examples[1]).toEqual({ send: { force: true, stop: {} } });
});

test("every step loses what was deleted, and an example goes with any step's command", () => {
  const kill = { send: { force: true, stop: {} }, effects: ["killed"] };
  const examples = [
    { steps: [{ send: { snap: {} } }, kill] },
    { steps: [{ send: { start: {}, kind: "CT" } }, kill] },
  ];
  const force = { ...spec.words.force, examples };
  const repo = released({ ...spec, words: { ...spec.words, force } });
  repo.edit("t.proto", " Go snap = 3;", "");
  expect(retire(repo, "snap").words.force.examples).toEqual([examples[1]]);
  repo.commit();
  repo.edit("t.proto", " CT = 1;", "");
  expect(retire(repo, "ct").words.force.examples).toEqual([
    { steps: [{ send: { start: {} } }, kill] },
  ]);
});

test("--harmless hands over the entries with their with and when, in either direction", () => {
  const repo = released();
  expect(retire(repo, "quiet", "--harmless").harmless).toEqual([
    { ...spec.words.quiet.covers[0], why: WHY },
  ]);
  expect(retire(repo, "hot", "--harmless").reverse.harmless).toEqual([{ use: "Up.hot", why: WHY }]);
  expect(parse(repo.read(REGISTRY))).toMatchObject({
    oldest: "1.4.0",
    reverse: { oldest: "2.0.0" },
  });
});

test("a reverse word's field may be deleted", () => {
  const repo = released().edit("t.proto", "bool hot = 1;", "");
  expect(retire(repo, "hot").reverse.words.hot).toEqual({ ...prose, since: "2.0.0", retired: WHY });
  expect(repo.read("t.proto")).toContain("reserved 1;");
});

test.each([
  ["the feature is still there", "quiet", "bool quiet", "bool  quiet", 1, "nothing takes over"],
  ["the command was only renamed", "snap", "snap = 3", "shot = 3", 2, 'no field "snap"'],
  ["there is no such word", "snep", "bool quiet", "bool  quiet", 2, "Did you mean snap?"],
])("no file changes if %s", (_, word, from, to, code, message) => {
  const repo = released().edit("t.proto", from, to);
  const before = repo.git("diff");
  const result = repo.capword("retire", word, "--why", WHY);
  expect([result.code, result.out + result.err]).toEqual([code, expect.stringContaining(message)]);
  expect(repo.git("diff")).toBe(before);
});

test("the YAML that puts a removed word back keeps its constant", () => {
  const repo = released();
  const registry = parse(repo.read(REGISTRY));
  delete registry.words.snap;
  const { out } = repo.write({ [REGISTRY]: stringify(registry) }).capword("check");
  expect(out).toContain("constant: SNAPSHOT");
});
