import { expect, test } from "vitest";
import { verifySummary } from "../../src/verify/report.js";
import { adapter, projectWith, REGISTRY, verified } from "./builds.js";

const against = (old, next, options = {}) =>
  verified({ baseline: adapter(old), run: adapter(next, "2 box"), ...options });
const panic = (line) => `{ echo "panic at main.go:${line}, goroutine $$" >&2; exit 2; }`;
const firstLines = ({ findings }) =>
  findings.map(({ rule, severity, message }) => `${severity} ${rule}: ${message.split("\n")[0]}`);

test("a flag that crashes several commands is one error, with the smallest message and the logs", async () => {
  const { ok, findings } = await against("", `has force && ! has box && ${panic(7)}`);
  expect([ok, findings]).toMatchObject([false, [{ rule: "crashed", use: "t.Cmd.force" }]]);
  expect(findings[0].message).toMatch(
    /^agent 2 crashes on { force: true, start: {} }.\n.*exited with code 2.\nIts last output:\n\| panic at main.go:7, goroutine \d+\nIt also crashes on { force: true, stop: {} } and { force: true, wipe: {} }.$/,
  );
});

test("commands that crash in one place are one finding, and in two places two", async () => {
  const crashing = (line) => `has stop && ${panic(7)}; has wipe && ${panic(line)}`;
  expect((await against("", crashing(7))).rules).toEqual(["crashed"]);
  expect((await against("", crashing(8))).rules).toEqual(["crashed", "crashed"]);
});

test("a crash that the baseline has too is a note, and hides no new one", async () => {
  const old = `has wipe && ! has id && ${panic(7)};`;
  const same = await against(old, old);
  expect([same.ok, firstLines(same)]).toEqual([
    true,
    ["note crashed: agent 2 crashes on { wipe: {} }."],
  ]);
  expect(firstLines(await against(old, `${old} has wipe force && ${panic(7)}`)).sort()).toEqual([
    "error crashed: agent 2 crashes on { id: 7, force: true, wipe: {} }.",
    "note crashed: agent 2 crashes on { wipe: {} }.",
  ]);
});

test("a hang is found", async () => {
  const report = await against("", "has force wipe id && ! has vm && sleep 20", { timeout: "1s" });
  expect(firstLines(report)).toEqual([
    "error crashed: agent 2 hangs on { id: 7, force: true, wipe: {} }.",
  ]);
});

test("a message that needs a new word is tried on the new build alone", async () => {
  const report = await verified({
    baseline: adapter("has box force && touch sent; has box && say $other", "1"),
    run: adapter(`has box force && ${panic(7)}`, "2 box"),
  });
  expect(firstLines(report)).toEqual([
    "error crashed: agent 2 crashes on { force: true, kind: BOX, start: {} }.",
  ]);
  expect(report.repo.has("sent")).toBe(false);
});

test("a message that the gate refuses is not", async () => {
  expect((await against("", `has box stop && ${panic(7)}`)).rules).toEqual([]);
});

test("an example that crashes is unkept and no more, though the baseline crashes too", async () => {
  const body = `has box && ${panic(7)}`;
  expect(await against(body, body)).toMatchObject({ ok: false, rules: ["unkept"] });
});

test("a crash that does not come again is no finding, and is still told", async () => {
  const report = await against("", "has force stop && mkdir once && exit 1", { jobs: "1" });
  expect(report.rules).toEqual([]);
  expect(verifySummary(report)).toMatch(
    /It crashed or hung once, .* on {.* force: true, stop: {} }\./,
  );
});

test("probes that fail in both are shown by their answers", async () => {
  const body = "has wipe && fail No guest $$; has force stop && fail Busy";
  const report = await against(body, body);
  const { failedInBoth, failures } = report.baseline.probes;
  expect(failures.map(({ sent }) => sent)).toEqual([
    expect.stringContaining("wipe"),
    "{ id: 7, force: true, stop: {} }",
  ]);
  expect(failures[0].count + failures[1].count).toBe(failedInBoth);
  expect(verifySummary(report)).toContain(
    '{ id: 7, force: true, stop: {} }: each fails with "Busy".',
  );
});

test.each([[{}], [{ expect: {} }]])(
  "an example with %j shows only that a build survives",
  async (more) => {
    const box = {
      ...REGISTRY.words.box,
      examples: [{ send: { kind: "BOX", start: {} }, ...more }],
    };
    const repo = projectWith({ words: { box } });
    const report = await verified({
      repo,
      run: adapter(),
      baseline: adapter("", "0"),
      probes: "1",
    });
    expect(firstLines(report)).toEqual([
      'note untested: box has no example with "expect" or "effects".',
    ]);
    expect(report.baseline.observations).toMatchObject([{ outcome: "survives" }]);
  },
);

test("a crash that the baseline has too hides none that takes a new word", async () => {
  const old = `has start && ! has id && ${panic(7)};`;
  const report = await verified({
    baseline: adapter(old, "1"),
    run: adapter(`${old} has box force && ${panic(8)}`, "2 box"),
  });
  expect(firstLines(report).sort()).toEqual([
    "error crashed: agent 2 crashes on { id: 7, force: true, kind: BOX, start: {} }.",
    "note crashed: agent 2 crashes on { start: {} }.",
  ]);
});

test("the example of a broken word excuses no crash without that word", async () => {
  const box = { ...REGISTRY.words.box, broken: { "2.0.0": "It panics." } };
  const report = await verified({
    repo: projectWith({ words: { box }, verify: { examples: [{ send: { id: 7, stop: {} } }] } }),
    baseline: adapter("", "1.0.0 box"),
    run: adapter(`has start && ${panic(7)}`, "2.0.0 box"),
  });
  expect(firstLines(report).sort()).toEqual([
    "error crashed: agent 2.0.0 crashes on { start: {} }.",
    "note unkept: agent 2.0.0 announces box, and fails its example { id: 7, kind: BOX, start: {} }.",
  ]);
});

test.each([
  ["Node", (top, below) => `Error: no\\n    at f (a.js:${top}:3)\\n    at g (a.js:${below}:3)`],
  [
    "Go",
    (top, below) =>
      `panic: no\\nmain.f()\\n\\t/a.go:${top} +0x1\\nmain.g()\\n\\t/a.go:${below} +0x2`,
  ],
  [
    "Python",
    (top, below) =>
      `  File "a.py", line ${below}, in g\\n  File "a.py", line ${top}, in f\\nKeyError`,
  ],
])("crashes that share a flag are told apart by the top frame of %s", async (_, stack) => {
  const crash = (command, ...lines) =>
    `has force ${command} && ! has box && { printf '${stack(...lines)}\\n' >&2; exit 1; }\n`;
  const report = await against(
    "",
    crash("start", 1, 7) + crash("stop", 1, 8) + crash("wipe", 2, 9),
  );
  expect(firstLines(report)).toEqual([
    "error crashed: agent 2 crashes on { force: true, start: {} }.",
    "error crashed: agent 2 crashes on { force: true, wipe: {} }.",
  ]);
});

test("a crash where the baseline hangs is an error", async () => {
  const when = "has force wipe id && ! has vm &&";
  const { findings } = await against(`${when} sleep 20`, `${when} ${panic(7)}`, { timeout: "1s" });
  expect(findings).toMatchObject([{ rule: "crashed", severity: "error" }]);
  expect(findings[0].message).toContain("The baseline, 1, hangs on it instead.");
});

test("a crash in both is told once, with the baseline's output if it says something else", async () => {
  const next = `has wipe && ${panic(7)}`;
  const moved = await against(`has wipe && ${panic(9)}`, next);
  expect(moved.findings[0].message).toMatch(/The baseline, 1, crashes on it too.$/);
  expect(moved.baseline.probes.failures).toEqual([]);
  const other = await against("has wipe && echo No disk >&2 && exit 1", next);
  expect(other.findings).toMatchObject([{ severity: "note" }]);
  expect(other.findings[0].message).toMatch(/too.\nThe baseline's last output:\n\| No disk$/);
});
