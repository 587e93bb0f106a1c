import { describe, expect, test } from "vitest";
import { verifySummary, verifyText } from "../../src/verify/report.js";
import { projectWith, REGISTRY, statefulAdapter, verified } from "./builds.js";

const START = { send: { id: 7, start: {} } };
const BOX = { send: { id: 7, kind: "BOX", start: {} } };
const STOP = { send: { id: 7, force: true, stop: {} } };
const withExample = (example, more = {}) =>
  projectWith({ words: { box: { ...REGISTRY.words.box, examples: [example] } }, ...more });

/** It kills only what it has started. */
const AGENT = "has start && up=1; has force stop && [ $up ] && effect killed 7";
const KILL = { steps: [BOX, { ...STOP, expect: { text: "ok" }, effects: ["killed 7"] }] };
const alone = (example, body) =>
  verified({ repo: withExample(example), run: statefulAdapter(body) });

describe("an example", () => {
  test("has its steps sent to one process, and is held to its effects", async () => {
    expect((await alone(KILL, AGENT)).rules).toEqual([]);
    const { findings } = await alone(KILL, "has stop && effect stopped 7");
    expect(findings.map(({ message }) => message.split("\n"))).toEqual([
      [
        "agent 1 announces box, and fails its example { id: 7, kind: BOX, start: {} } then { id: 7, force: true, stop: {} }.",
        'Silent: it replies { text: ok }, with the effect "stopped 7", at step 2.',
        '- the effect "killed 7": absent',
      ],
    ]);
  });

  test.each([
    ["an effect of the wrong step", "has start && effect killed 7", "at step 2"],
    ["an early error", `${AGENT}; has start && answer="error No."`, 'fails with "No.", at step 1'],
    ["an early crash", "exit 3", "exited with code 3, at step 1"],
  ])("fails on %s", async (_, body, shown) => {
    const { findings } = await alone(KILL, body);
    expect(findings).toMatchObject([{ rule: "unkept", message: expect.stringContaining(shown) }]);
  });

  test.each([
    ["report $other; report $ok; answer=done", []],
    ['report $ok; answer="reply $other"', []],
    ["report $other; answer=done", ["unkept"]],
    ["answer=done", ["unkept"]],
    ['report $ok; answer="error No."', ["unkept"]],
  ])("with expect, answered by %s, gives %j", async (body, rules) => {
    expect((await alone({ ...BOX, expect: { text: "ok" } }, body)).rules).toEqual(rules);
  });

  test("tests its word only if something is checked at or after the step that needs it", async () => {
    const checked = { ...START, expect: { text: "ok" } };
    expect((await alone({ steps: [BOX, checked] }, "")).rules).toEqual([]);
    expect((await alone({ steps: [checked, BOX] }, "")).rules).toEqual(["untested"]);
  });
});

const against = (old, next, isReusable = true) =>
  verified({
    repo: withExample(KILL, { verify: { examples: [{ steps: [START, STOP] }] } }),
    baseline: statefulAdapter(`${AGENT}; ${old || ":"}`, { isReusable }),
    run: statefulAdapter(`${AGENT}; ${next || ":"}`, { isReusable, hello: "2 box" }),
  });

describe("a widening that shows in no reply", () => {
  test.each([true, false])("is found after an earlier step (reusable: %s)", async (isReusable) => {
    const { findings } = await against(
      "",
      "has force wipe && [ $up ] && effect killed 7",
      isReusable,
    );
    expect(findings).toMatchObject([{ rule: "diverged", use: "t.Cmd.force" }]);
    expect(findings[0].message).toContain(
      "answer { id: 7, start: {} } then { force: true, wipe: {} } differently",
    );
    expect(findings[0].message).toContain('- effects[0]: unset (the new build: "killed 7")');
  });

  const beats = "echo >> beats; for _ in $(seq $(($(wc -l < beats) % 3))); do";
  test.each([
    ["in an earlier step", "", "has box && effect made", "answer { kind: BOX, start: {} } diff"],
    [
      "in a report",
      "has wipe && report $ok",
      "has wipe && report $other",
      "reported text[0]: ok (the new build: no)",
    ],
    [
      "before an error",
      'has wipe && answer="error No."',
      'has wipe && answer="error No." && effect wiped',
      '"wiped"',
    ],
    [
      "beside a time",
      "echo >> runs; has wipe && effect touched at $(wc -l < runs)",
      "echo >> runs; has wipe && effect wiped at $(wc -l < runs)",
      'every word of effects[0]: "touched at #" (the new build: "wiped at #")',
    ],
    [
      "beside an id of letters",
      "echo >> runs; has wipe && effect touched $(wc -l < runs | tr 0-9 g-p)",
      "echo >> runs; has wipe && effect wiped $(wc -l < runs | tr 0-9 g-p)",
      "any word of an effect = wiped: unset (the new build: seen)",
    ],
    [
      "in the order of effects",
      "has wipe && effect a && effect b",
      "has wipe && effect b && effect a",
      'effects[0]: "a" (the new build: "b")',
    ],
    ["as no reply", "", "has wipe && answer=done", "is done without a reply"],
    [
      "among effects that vary in number",
      `has wipe && { ${beats} effect beat; done; effect a; }`,
      `has wipe && { ${beats} effect beat; done; effect b; }`,
      'any printed effects = "a": seen (the new build: unset)',
    ],
  ])("is found %s", async (_, old, next, shown) => {
    const { findings } = await against(old, next);
    expect(findings).toMatchObject([{ rule: "diverged", message: expect.stringContaining(shown) }]);
  });

  const counter = "echo >> runs; n=$(wc -l < runs); has wipe &&";
  test.each([
    ["an id in an effect", `${counter} effect wrote file$n`],
    ["an id in a report", `${counter} report $ok $(text 2 job$n)`],
    [
      "the order of effects",
      `${counter} if [ $((n / 3 % 2)) = 0 ]; then effect a; effect b; else effect b; effect a; fi`,
    ],
    ["the number of reports", `has wipe && { ${beats} report $ok; done; }`],
  ])("is not raised by %s", async (_, body) => {
    expect((await against(body, body)).rules).toEqual([]);
  });

  test("is not raised by the unit of a time", async () => {
    const report = await against(
      `${counter} effect took 9$n"ms"`,
      `${counter} effect took 1.$n"s"`,
    );
    expect(report.rules).toEqual([]);
  });

  test("is looked for in reports that vary in number, so only their ids are uncompared", async () => {
    const body = `${counter} { ${beats} report $ok; done; report $ok $(text 2 job$n); }`;
    expect((await against(body, body)).baseline.notCompared.varying).toEqual(["reported stamp"]);
  });

  test("is not raised by a report of a field that the baseline never sends", async () => {
    const report = await against("report $ok", "report 120161; report $ok");
    expect(report.rules).toEqual([]);
    expect(verifyText(report, {})).toContain("never sent them: reported stamp.");
  });
});

test("a reset that leaves state raises no finding, and is told", async () => {
  const leaky = (hello) =>
    statefulAdapter('[ $used ] && answer="reply $other" && has wipe && exit 1; used=1', {
      isReusable: true,
      hello,
    });
  const repo = projectWith({ verify: { examples: [{ ...START, expect: { text: "ok" } }] } });
  const report = await verified({
    repo,
    jobs: "1",
    run: leaky("2 box"),
    baseline: statefulAdapter(""),
  });
  expect([report.rules, report.examples.failedAfterReset]).toEqual([[], 1]);
  expect(verifySummary(report)).toContain("1 example passed only in a fresh process.");
});
