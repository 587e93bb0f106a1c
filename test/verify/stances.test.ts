import { describe, expect, test } from "vitest";
import { verifySummary, verifyText } from "../../src/verify/report.js";
import { adapter, projectWith, REGISTRY, verified } from "./builds.js";

const FAULT = "has box && say $other";
const withBroken = (range, word = {}) =>
  projectWith({
    words: { box: { ...REGISTRY.words.box, ...word, broken: { [range]: "It starts a VM." } } },
  });

describe("a baseline that got a word wrong", () => {
  const SUBTLE = "has box force && say $other";
  const fixed = (old, repo, next = "") =>
    verified({ baseline: adapter(old, "v1.5.0+7 box"), run: adapter(next, "1.5.1 box"), repo });

  test("differs from the fix, unless its version is broken", async () => {
    expect((await fixed(SUBTLE, withBroken("1.4.x"))).rules).toEqual(["diverged"]);
    const report = await fixed(SUBTLE, withBroken("1.5.0"));
    expect(report.rules).toEqual([]);
    expect(report.baseline.broken).toEqual([
      { word: "box", range: "1.5.0", why: "It starts a VM." },
    ]);
    const text = verifyText(report, {});
    expect(text).toContain(
      'The baseline counts as lacking box, which is broken in "1.5.0": It starts a VM.',
    );
    expect(text).toContain("every example of box right. Add one that shows how it is broken.");
  });

  test("is named in the advice", async () => {
    const { findings } = await fixed(FAULT, projectWith());
    expect(findings[0].fix).toContain(`list the baseline's version under the "broken" of box`);
  });

  test("is still held to what needs no word", async () => {
    const { findings, baseline } = await fixed(
      FAULT,
      withBroken("1.5.0"),
      "has force stop && say $other",
    );
    expect(findings).toMatchObject([{ rule: "diverged", use: "t.Cmd.force" }]);
    expect(baseline.observations).toMatchObject([{ word: "box", outcome: "wrong" }]);
  });

  test("is excused the example of a word that covers nothing", async () => {
    const word = { covers: [], examples: [{ send: { wipe: {} }, expect: { text: "ok" } }] };
    expect((await fixed("has wipe && say $other", withBroken("1.5.0", word))).rules).toEqual([]);
  });
});

describe("a build whose own version is broken", () => {
  const run = adapter(FAULT, "1.5.0 box");

  test("fails the word's examples with a note, or an error under --strict", async () => {
    const repo = withBroken("1.5.0");
    const report = await verified({ run, baseline: adapter("", "1.4.0 box"), repo });
    expect(report).toMatchObject({ ok: true, findings: [{ rule: "unkept", severity: "note" }] });
    expect(verifySummary(report)).toContain("agent 1.5.0 counts as lacking box");
    expect((await verified({ run, repo, strict: true })).ok).toBe(false);
  });

  test("must still pass the other examples", async () => {
    const repo = withBroken("1.5.0");
    repo.edit(
      "capabilities.yaml",
      '"format": 1,',
      '"format": 1, "verify": { "examples": [{ "send": { "stop": {} } }] },',
    );
    const { findings } = await verified({ run: adapter("fail No.", "1.5.0 box"), repo });
    expect(findings.map(({ severity, word }) => [severity, word])).toEqual([
      ["error", undefined],
      ["note", "box"],
    ]);
  });
});

describe("a conditional word", () => {
  const repo = () =>
    projectWith({
      agents: { agent: { conditional: { box: "Only on Linux." } } },
      verify: { examples: [{ send: { stop: {} } }] },
    });

  test("may be left out, though the baseline has it", async () => {
    const report = await verified({ run: adapter(FAULT, "2"), baseline: adapter(), repo: repo() });
    expect(report).toMatchObject({ rules: [], examples: { ran: 1, leftOut: 1 } });
  });

  test("is held to its examples where it is announced", async () => {
    expect((await verified({ run: adapter(), repo: repo() })).rules).toEqual([]);
    expect((await verified({ run: adapter(FAULT), repo: repo() })).rules).toEqual(["unkept"]);
  });
});
