import { describe, expect, test } from "vitest";
import { generate } from "../../src/check/generate.js";
import { verifyText } from "../../src/verify/report.js";
import { filesOf } from "../support/projects.js";
import { adapter, PROTO, projectWith, REGISTRY, verified } from "./builds.js";

const against = (old, next, options = {}) =>
  verified({ baseline: adapter(old), run: adapter(next, "2 box"), ...options });

describe("a widening", () => {
  test("of one flag with two commands is one finding, with the smallest message", async () => {
    const old = "has force start && say $other";
    const { findings } = await against(old, "has force && say $other");
    expect(findings).toMatchObject([{ rule: "diverged", use: "t.Cmd.force" }]);
    expect(findings[0].message.split("\n")).toEqual([
      "The baseline, 1, and agent 2 answer { force: true, stop: {} } differently.",
      "Silent: the baseline replies { text: ok }, and the new build replies { text: no }.",
      "- text: ok (the new build: no)",
      "They also differ on { force: true, wipe: {} }.",
      "Nothing names Cmd.force with stop or wipe, so the gate sends it to both.",
    ]);
    expect(findings[0].fix).toMatch(/- use: Cmd.force\n +with: \[stop, wipe\]\n {2}tightens: …$/);
  });

  test("is found where it takes an example's id, and the lack of its flag", async () => {
    const { findings } = await against(
      "",
      "has id force wipe && ! has box && ! has vm && say $other",
    );
    expect(findings).toHaveLength(1);
    expect(findings[0].message).toContain("{ id: 7, force: true, wipe: {} }");
  });

  test("is found where only another example's id gets an answer", async () => {
    const repo = projectWith({ verify: { examples: [{ send: { id: 9, stop: {} } }] } });
    const old = "has wipe && ! has id && fail No such guest.;";
    const { findings } = await against(old, `${old} has force wipe && say $other`, { repo });
    expect(findings).toHaveLength(1);
    expect(findings[0].message).toContain("{ id: 7, force: true, wipe: {} }");
  });

  test("of two causes is two findings", async () => {
    const old = "has wipe && fail unsupported";
    const { findings } = await against(old, "has force stop && say $other");
    expect(findings.map(({ use }) => use)).toEqual(["t.Cmd.force", "t.Cmd.wipe"]);
    expect(findings[1].message).toContain('Loud: the baseline fails with "unsupported"');
  });

  test("shows that a harmless entry is untrue", async () => {
    const { findings, repo } = await against("has vm stop && say $other", "");
    expect(findings).toHaveLength(1);
    expect(findings[0].message).toContain(
      "Cmd.kind = VM with stop is listed as harmless, and is not.",
    );
    const lines = repo.read("capabilities.yaml").split("\n");
    expect(lines.slice(findings[0].line - 1, findings[0].line + 2).join()).toContain(
      "Cmd.kind = VM",
    );
  });

  test("is found beside an id, in a shuffled list, and in a build that sometimes fails", async () => {
    const noisy = (last) => `
      echo >> count; runs=$(wc -l < count)
      has force stop || say $ok
      [ $((runs % 5)) = 0 ] && fail busy
      [ $((runs / 2 % 2)) = 0 ] && say $ok $(text 2 $$) 1a0161 ${last}
      say $ok $(text 2 $$) ${last} 1a0161`;
    const result = await against(noisy("1a0162").replace("&& fail busy", ""), noisy("1a0163"), {
      jobs: "1",
    });
    expect(result.rules).toEqual(["diverged"]);
    expect(result.findings[0].message).toContain("- every tags: a, b (the new build: a, c)");
    expect(result.baseline.notCompared.varying).toEqual(["stamp", "tags"]);
  });

  test("is found where only the new build gives an id, but not a number", async () => {
    const giving = (command, id) => `has ${command} && say $ok $(text 2 ${id})\n`;
    const old = giving("wipe", "$$");
    const rulesOf = async (id) => (await against(old, old + giving("force stop", id))).rules;
    expect(await rulesOf("job$$")).toEqual(["diverged"]);
    expect(await rulesOf("$$")).toEqual([]);
  });

  test("is found in a message that no example has, in a method with none, with no reply type", async () => {
    const repo = projectWith({
      proto: `message Options { bool dry = 1; } message Get { uint32 id = 1; } message Out { string text = 1; }
        message Put { uint32 id = 1; Options options = 2; }
        service Api { rpc Read(Get) returns (Out); rpc Write(Put) returns (Out); }`,
      protocol: { calls: ["Api"] },
      words: {},
      harmless: [],
      agents: {},
      verify: { examples: [{ root: "Read", send: { id: 7 } }] },
    });
    const run = adapter("dry=12020801; has id dry && say $other; say $ok 1001", "2");
    const { findings } = await verified({ repo, baseline: adapter("", "1"), run });
    expect(findings).toHaveLength(1);
    expect(findings[0].message).toContain("/t.Api/Write { id: 7, options: { dry: true } }");
    expect(findings[0].fix).toMatch(/use: Options.dry\n +with: \[Api.Write\]/);
  });

  test("that also fails an example is only unkept", async () => {
    expect((await against("", "has box && say $other")).rules).toEqual(["unkept"]);
  });
});

/** A protocol with a handful of probes, since each costs two processes. */
const SMALL = {
  ...REGISTRY,
  proto: PROTO.replace("uint32 id = 1;", "")
    .replace("Nil start = 4;", "")
    .replace("Nil wipe = 6;", "")
    .replace("VM = 1;", ""),
  words: {
    box: {
      covers: [{ use: "Cmd.kind = BOX", with: "any" }],
      examples: [{ send: { kind: "BOX", stop: {} }, expect: { text: "ok" } }],
    },
  },
  harmless: [],
};
const briefly = (old, next, options = {}) =>
  against(old, next, { repo: projectWith(SMALL), ...options });

describe("no false alarm comes of", () => {
  const clock = "echo >> ticks; say $ok $(text 2 $(($(wc -l < ticks) / 3)))";
  const rare = "[ -e once ] || { has force stop && touch once && say $other; }";
  // Its first four runs of a message all come out the same way.
  const streak = "has force stop && echo >> flips && [ $(wc -l < flips) -le 4 ] && say $other";
  const [a, b] = ["22060a0161120178", "22060a0162120179"];
  test.each([
    ["an id", "say $ok $(text 2 $$)", "say $ok $(text 2 $$)"],
    ["a coarse clock", clock, clock],
    ["a rare value", "", rare],
    ["a streak of luck", "", streak],
    ["the order of a map", `say $ok ${a} ${b}`, `say ${b} ${a} $ok`],
    ["an unknown field", "say $ok 7801", "say $ok 7802"],
    [
      "a zero on the wire",
      "say $ok $(has force && text 2 x)",
      "say $ok 1200 $(has force && text 2 x)",
    ],
    ["the wording of an error", "has force && fail No.", "has force && fail Not here."],
    ["a crash that is now an error", "has force && exit 1", "has force && fail No."],
    ["the build's version", "say $ok 120131", "say $ok 120132"],
    ["its version in a list", "say $ok 1a0131 1a0161", "say $ok 1a0132 1a0161"],
    ["a field that is always the baseline's version", "say $ok 120131", "say $ok 120131 7801"],
  ])("%s", async (_, old, next) => {
    const { findings, baseline } = await briefly(old, next);
    expect(findings).toEqual([]);
    expect(baseline.probes.ran).toBe(4);
  });

  test("a message that the gate refuses", async () => {
    expect((await against("", "has box stop && say $other")).rules).toEqual([]);
  });

  test("what a new word that covers nothing promises", async () => {
    const drains = {
      covers: [],
      examples: [{ send: { id: 7, stop: {} }, expect: { text: "no" } }],
    };
    const repo = projectWith({ words: { ...REGISTRY.words, drains }, agents: {} });
    const run = adapter("has stop && say $other; has force wipe && say $other", "2 box drains");
    const { findings, baseline } = await verified({ repo, run, baseline: adapter() });
    expect(baseline.observations).toMatchObject([{ word: "drains", outcome: "wrong" }]);
    expect(findings.map(({ message }) => /answer (.*) differently/.exec(message)[1])).toEqual([
      "{ force: true, wipe: {} }",
    ]);
  });

  test("a list of each build's words", async () => {
    const repo = projectWith({
      ...SMALL,
      words: { ...SMALL.words, gpu: { covers: [] } },
      agents: {},
    });
    const rulesOf = async (more) =>
      (
        await verified({
          repo,
          baseline: adapter(`say $ok $(text 3 box) ${more}`),
          run: adapter(`say $ok $(text 3 box) $(text 3 gpu) ${more}`, "2 box gpu"),
        })
      ).rules;
    expect(await rulesOf("")).toEqual(["untested"]);
    expect(await rulesOf("$(text 3 other)")).toEqual(["diverged", "untested"]);
  });

  test("a field that announces words", async () => {
    const proto = SMALL.proto.replace("string stamp = 2;", "uint32 bits = 2;");
    const builds = ["say $ok 1001", "say $ok 1003"];
    const rulesOf = async (more) => {
      const words = { box: { ...SMALL.words.box, ...more } };
      return (await briefly(...builds, { repo: projectWith({ ...SMALL, proto, words }) })).rules;
    };
    expect(await rulesOf({})).toEqual(["diverged"]);
    expect(await rulesOf({ announced: "Reply.bits & 0x1" })).toEqual([]);
  });

  test("an ignored field", async () => {
    const builds = ["say $ok 120161", "say $ok 120162"];
    expect((await briefly(...builds)).rules).toEqual(["diverged"]);
    const repo = projectWith({ ...SMALL, verify: { ignore: ["Reply.stamp"] } });
    expect((await briefly(...builds, { repo })).rules).toEqual([]);
  });
});

describe("what the baseline's release has", () => {
  const stamps = "has force stop && say $ok 120161";
  async function released(spec, tag = "agent-v1") {
    const repo = projectWith({ ...SMALL, ...spec }).init();
    await generate({ cwd: repo.path });
    repo.commit();
    if (tag) repo.git("tag", tag);
    return repo;
  }

  test("is what it is seen to send, where there is no lock", async () => {
    const { rules, baseline } = await briefly("", stamps);
    expect([rules, baseline.notCompared.neverSent]).toEqual([[], ["stamp"]]);
    const elsewhere = "has box && ! has force && say $ok 120161;";
    expect((await briefly(elsewhere, elsewhere + stamps)).rules).toEqual(["diverged"]);
  });

  test("is read from the tag of its version, or from --against", async () => {
    const repo = await released({});
    expect(await briefly("", stamps, { repo })).toMatchObject({
      rules: ["diverged"],
      baseline: { lock: "agent-v1" },
    });
    const other = await released({}, "v11");
    expect((await briefly("", stamps, { repo: other })).rules).toEqual([]);
    expect((await briefly("", stamps, { repo: other, against: "v11" })).rules).toEqual([
      "diverged",
    ]);
  });

  test("includes what is older than one of its words", async () => {
    const repo = await released(
      { words: {}, agents: {}, harmless: [], proto: SMALL.proto.replace("BOX = 2;", "") },
      null,
    );
    await generate({ cwd: repo.write(filesOf(SMALL)).path, against: "none" });
    repo.commit();
    expect((await briefly("", stamps, { repo })).rules).toEqual(["diverged"]);
  });

  test("leaves out a new reply field", async () => {
    const repo = await released({ proto: SMALL.proto.replace("string stamp = 2;", "") });
    const { rules, baseline } = await briefly("", stamps, { repo: repo.write(filesOf(SMALL)) });
    expect([rules, baseline.notCompared.neverSent]).toEqual([[], []]);
  });

  test("keeps a new flag out of the probes, unless it is harmless", async () => {
    const repo = await released({ proto: SMALL.proto.replace("bool force = 2;", "") });
    const honours = "has force && say $other";
    const { rules, baseline } = await briefly("", honours, { repo: repo.write(filesOf(SMALL)) });
    expect(rules).toEqual([]);
    expect(baseline.probes.leftOut.unknownToBaseline).toBe(2);
    repo.write(filesOf({ ...SMALL, harmless: ["Cmd.force"] }));
    expect((await briefly("", honours, { repo })).rules).toEqual(["diverged"]);
  });
});

test.each([
  ["loud", "has box && fail no such VM", 'fails loudly\n.*\n    It fails with "no such VM"'],
  ["wrong", "has box && say $other", "answers wrongly\n.*\n.*\n    text: no \\(expected ok\\)"],
  ["right", "", "gets it right[^]*the word may be needless"],
])("a baseline that lacks a word is observed: %s", async (outcome, body, shown) => {
  const report = await verified({ baseline: adapter(body, "1"), run: adapter(), probes: "1" });
  expect([report.ok, report.baseline.observations]).toMatchObject([
    true,
    [{ word: "box", outcome }],
  ]);
  expect(verifyText(report, { colour: false })).toMatch(new RegExp(`box: ${shown}`));
});

test("probes are bounded and the same in every run, and the rest are counted", async () => {
  const sent = async () => {
    const { baseline, repo } = await against("echo $hex >> sent", "", { probes: "9" });
    return { ...baseline.probes, sent: repo.read("sent").trim().split("\n").sort() };
  };
  const first = await sent();
  expect([first.ran, first.sent.length]).toEqual([9, 9]);
  expect(first.leftOut.overLimit).toBeGreaterThan(0);
  expect(first.leftOut.refused).toBeGreaterThan(0);
  expect(await sent()).toEqual(first);
});

test("recursive types, required fields, maps, patterns and well-known types all give probes", async () => {
  const repo = projectWith({
    proto: `syntax = "proto2"; package t;
      import "google/protobuf/wrappers.proto"; import "google/protobuf/struct.proto";
      import "google/protobuf/any.proto"; import "google/protobuf/field_mask.proto";
      message Cmd {
        required int64 id = 1; optional google.protobuf.BoolValue on = 2; optional string url = 3;
        map<string, bool> options = 4; map<int32, bytes> blobs = 5; optional google.protobuf.Value value = 6;
        optional google.protobuf.Any any = 7; optional google.protobuf.FieldMask mask = 8;
        oneof action { Cmd nested = 10; google.protobuf.Struct raw = 11; }
      }
      message Reply { optional string text = 1; }`,
    words: {},
    agents: {},
    harmless: ['Cmd.url = "oci://*"', 'Cmd.options["k"]'],
    verify: { examples: [{ send: { id: 7 } }] },
  });
  const run = adapter("key=0a016b; has key && say $other", "2");
  const { findings } = await verified({
    repo,
    baseline: adapter("has id || echo >> bare", "1"),
    run,
  });
  expect(findings.map(({ use }) => use)).toEqual(['t.Cmd.options["k"]']);
  expect(repo.has("bare")).toBe(false);
});

test("a bound, a bit and a count are probed, and their examples count", async () => {
  const repo = projectWith({
    proto:
      "message Cmd { uint32 size = 1; uint32 mode = 2; repeated Nil disks = 3; } message Nil {} message Reply { string text = 1; }",
    words: {
      box: {
        covers: [{ use: "Cmd.size > 100", with: "any" }],
        examples: [{ send: { size: 200 }, expect: { text: "ok" } }],
      },
    },
    harmless: ["Cmd.mode & 0x4", "count(Cmd.disks) > 2"],
  });
  const next = "case $hex in *1004*|*1a001a001a00*) say $other;; esac";
  const { findings } = await against("", next, { repo });
  expect(findings.map(({ rule, use }) => `${rule} ${use}`).sort()).toEqual([
    "diverged count(t.Cmd.disks) > 2",
    "diverged t.Cmd.mode & 0x4",
  ]);
});

describe("a baseline that fails", () => {
  const dies = "echo No config >&2 && exit 1";

  test("by a crash has its output shown", async () => {
    const { findings } = await briefly(`has force && ${dies}`, "");
    expect(findings[0].message).toContain("The baseline's last output:\n| No config\n");
  });

  test("to answer any probe is bad input", async () => {
    await expect(briefly(dies, "")).rejects.toThrow(
      /^--baseline: the adapter answered no probe.*code 1.\nIts last output:\n {2}\| No config$/,
    );
  });

  test("every probe, as the new build does, is no pass", async () => {
    const baseline = adapter("fail No guest", "1");
    await expect(verified({ baseline, run: adapter("has box || fail No guest") })).rejects.toThrow(
      /^Every probe failed in both builds.*the baseline fails with "No guest"/,
    );
    expect((await verified({ baseline, run: adapter("fail No guest") })).rules).toEqual(["unkept"]);
  });
});
