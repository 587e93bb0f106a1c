import { expect, test } from "vitest";
import { jsonToExample } from "../../src/load/proto-json/index.js";
import { mismatches } from "../../src/verify/expectation.js";
import { verifySummary } from "../../src/verify/report.js";
import { project } from "../support/projects.js";
import { adapter, projectWith, REGISTRY, statefulAdapter, verified } from "./builds.js";

const { box } = REGISTRY.words;
const wipe = { covers: ["Cmd.wipe"], examples: [{ send: { wipe: {} }, expect: { text: "ok" } }] };
const declining = {
  words: { box, wipe },
  agents: { agent: { announces: ["box"], declines: { wipe: "No disk." } } },
};

test("a build that keeps its words has no findings", async () => {
  expect(await verified({ run: adapter() })).toMatchObject({
    ok: true,
    findings: [],
    examples: { ran: 1, passed: 1, leftOut: 0 },
  });
});

test.each([
  ["say $other", "Silent: it replies { text: no }.\n- text: no (expected ok)"],
  ["say", 'Silent: it replies {}.\n- text: "" (expected ok)'],
  ["say 0a05", "Silent: it replies with the bytes 0a05, which are not a valid t.Reply."],
  ["say ok", 'Loud: it gives no answer: it printed "ok" where hex digits belong.'],
  ["fail unsupported command", 'Loud: it fails with "unsupported command".'],
  [
    "printf panic >&2; exit 101",
    "Loud: it gives no answer: it exited with code 101.\nIts last output:\n| panic",
  ],
  ["kill -9 $$", "Loud: it gives no answer: it was killed by SIGKILL."],
])("unkept: %s", async (body, consequence) => {
  const { findings, repo } = await verified({ run: adapter(body) });
  expect(findings).toMatchObject([{ rule: "unkept", word: "box" }]);
  expect(findings[0].message).toBe(
    `agent 1 announces box, and fails its example { id: 7, kind: BOX, start: {} }.\n${consequence}`,
  );
  expect(
    repo
      .read("capabilities.yaml")
      .split("\n")
      .slice(findings[0].line - 1)
      .join(""),
  ).toMatch(/^[ {]*"send"/);
});

test("a word that fails is one finding, however many examples need it", async () => {
  const examples = [
    { send: { id: 7, kind: "BOX", start: {} } },
    { send: { kind: "BOX", start: {} } },
  ];
  const hard = {
    covers: [{ use: "Cmd.force", with: ["start"] }],
    examples: [{ send: { force: true, kind: "BOX", start: {} } }],
  };
  const repo = projectWith({ words: { box: { ...box, examples }, hard }, agents: {} });
  const report = await verified({ repo, run: adapter("fail No.", "1 box hard") });
  const findings = report.findings.filter(({ rule }) => rule === "unkept");
  expect(findings).toHaveLength(1);
  expect(findings[0].message).toContain("fails its example { kind: BOX, start: {} }, and 1 other.");
});

test("announcing WORDS is one finding, and the declined word is not run", async () => {
  const run = adapter("has wipe && touch wiped", "1 box wipe");
  const { findings, repo } = await verified({ repo: projectWith(declining), run });
  expect(findings).toMatchObject([
    {
      rule: "misannounced",
      word: "wipe",
      fix: "That is every word, as in WORDS. Announce AGENT_WORDS instead.",
    },
  ]);
  expect(repo.has("wiped")).toBe(false);
});

test("a project that has only Go is told Go's names", async () => {
  const repo = projectWith({ ...declining, outputs: { go: "caps/words.go" } });
  expect((await verified({ repo, run: adapter("", "1 box wipe") })).findings).toMatchObject([
    { fix: "That is every word, as in Words. Announce AgentWords instead." },
  ]);
});

test("a declined word is unclaimed only if its examples expect something, and pass", async () => {
  const rules = async (spec, body) =>
    (await verified({ repo: projectWith(spec), run: adapter(body) })).rules;
  expect(await rules(declining, "")).toEqual(["unclaimed"]);
  expect(await rules(declining, "has wipe && fail No disk.")).toEqual([]);
  const vague = { ...wipe, examples: [{ send: { wipe: {} } }] };
  expect(await rules({ ...declining, words: { box, wipe: vague } }, "")).toEqual([]);
});

test("untested is a note, and an error with --strict", async () => {
  const covers = [{ use: "Cmd.kind = BOX", with: ["start", "stop"] }];
  const repo = projectWith({ words: { box: { ...box, covers }, wipe: ["Cmd.wipe"] }, agents: {} });
  const run = adapter("", "1 box wipe");
  const { ok, findings } = await verified({ repo, run });
  expect([ok, ...findings.map(({ message }) => message.split("\n")[0])]).toEqual([
    true,
    "box has no example of Cmd.kind = BOX with stop.",
    "wipe has no example.",
  ]);
  expect((await verified({ repo, run, strict: true })).ok).toBe(false);
});

test("untested says so if only an earlier step is checked", async () => {
  const steps = [{ send: { stop: {} }, expect: { text: "ok" } }, { send: box.examples[0].send }];
  const repo = projectWith({ words: { box: { ...box, examples: [{ steps }] } } });
  const { findings } = await verified({ repo, run: statefulAdapter("") });
  expect(findings[0].message).toContain('"effects" at or after the step that needs the word.');
});

test.each([
  ["echo capword done; echo capword effect up; exit", "printed the effect after its answer"],
  ["echo capword effects up", 'printed "capword effects up", which capword does not know'],
  ["echo capword report $ok; sleep 60", 'print "capword done" after the last report'],
])("an adapter's slip gets a hint: %s", async (body, hint) => {
  const examples = [{ ...box.examples[0], effects: ["up"] }];
  const repo = projectWith({ words: { box: { ...box, examples } } });
  const { findings } = await verified({ repo, run: adapter(body), timeout: "1s" });
  expect(findings).toMatchObject([{ rule: "unkept", fix: expect.stringContaining(hint) }]);
});

test("an example that passes alone suggests --jobs 1", async () => {
  const repo = projectWith({ verify: { examples: [{ send: { stop: {} } }] } });
  const run = adapter(`mkdir port || { touch met; fail Taken.; }
    until [ -e met ]; do sleep 0.02; done; rmdir port`);
  const report = await verified({ repo, run, jobs: "2" });
  expect(report.rules).toEqual(["unkept"]);
  expect(verifySummary(report)).toMatch(/passed when it ran again alone.*--jobs 1/);
});

test("a reusable adapter that dies after its answer is told of, and is no finding", async () => {
  const run = statefulAdapter("echo capword $answer; echo panic; exit 2", { isReusable: true });
  const report = await verified({ run });
  const sent = "{ id: 7, kind: BOX, start: {} }";
  expect([report.rules, report.lostProcesses]).toEqual([
    [],
    [{ isBaseline: false, count: 1, sent, cause: "exited with code 2", logs: ["panic"] }],
  ]);
  expect(verifySummary(report)).toContain(
    `After it answered ${sent}, it exited with code 2.\nIts last output:\n| panic`,
  );
});

test("it is never green for want of examples", async () => {
  const none = projectWith({ words: { box: box.covers } });
  await expect(verified({ repo: none, run: adapter() })).rejects.toThrow(
    "the registry has no examples",
  );
  const repo = projectWith({ agents: { agent: { declines: { box: "No." } } } });
  const run = adapter("", "1");
  await expect(verified({ repo, run, baseline: run })).rejects.toThrow(
    "every example needs a word that 1 does not announce",
  );
  expect(await verified({ run })).toMatchObject({ ok: false, rules: ["misannounced"] });
});

test.each([
  [{ agent: "agnet" }, "Did you mean agent?"],
  [{ timeout: "10" }, "--timeout 10: write a number and ms, s or m"],
  [{ jobs: "0" }, "--jobs 0: write a whole number from 1 to 64."],
  [{ baseline: "" }, "--baseline is empty."],
  [{ against: "v1" }, "it needs --baseline"],
])("bad usage is refused: %o", async (options, message) => {
  await expect(verified({ run: adapter(), ...options })).rejects.toThrow(message);
});

const { contract } = project({
  proto: `import "google/protobuf/struct.proto";
    message Cmd { int64 n = 1; repeated Cmd list = 2; map<string, int32> map = 3; bool on = 4; google.protobuf.Struct data = 5; }`,
});

test.each([
  [{ n: 1 }, { n: "1", on: true }, []],
  [{ on: false }, { on: true }, ["on: true (expected false)"]],
  [
    { list: [{ n: 1 }, { n: 1, on: true }] },
    { list: [{ n: 1, on: true }, { n: 1 }, { n: 2 }] },
    [],
  ],
  [{ list: [{ n: 1 }, { n: 1 }] }, { list: [{ n: 1 }] }, ['list[1]: absent (expected { n: "1" })']],
  [{ list: [{ n: 1 }] }, { list: [{ n: 2 }] }, ['list[0].n: "2" (expected "1")']],
  [{ list: [] }, { list: [{}] }, ["list: [{}] (expected [])"]],
  [{ map: { a: 1 } }, { map: { b: 2, a: 1 } }, []],
  [{ map: { a: 0 } }, { map: { b: 2 } }, ["map[a]: absent (expected 0)"]],
  [{ data: { a: 1 } }, { data: { b: 2, a: 1 } }, []],
  [{ data: { a: 1 } }, { data: { a: 2 } }, ["data: { a: 2 } (expected { a: 1 })"]],
])("expect %j, given %j", (wanted, found, lines) => {
  const read = (json) => jsonToExample(contract, "t.Cmd", json);
  expect(mismatches(contract, "t.Cmd", read(wanted), read(found))).toEqual(lines);
});
