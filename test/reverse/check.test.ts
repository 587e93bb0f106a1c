import { describe, expect, test } from "vitest";
import { check } from "../../src/api/index.js";
import { errorOf, filesOf, project, released } from "../support/projects.js";
import { HISTORY, story, TAGS } from "../support/story.js";
import { both, proto, REPORTS, word } from "./protocol.js";

const widened = both({
  words: { reports: word(["Event.report", { use: "Event.partial", with: ["report", "log"] }]) },
});

describe.each([
  ["tags", TAGS],
  ["a branch's history", HISTORY],
  ["a branch", "main"],
])("released from %s", (_, pattern) => {
  const start = async () => {
    const tale = story(pattern);
    await tale.release("v1", both());
    tale.git("checkout", "-qb", "work");
    return tale;
  };

  test("a widened word, an addition and a loss are found, and name the platform", async () => {
    const tale = await start();
    expect(await tale.findings(both())).toEqual([]);
    const [finding, ...others] = await tale.findings(widened);
    expect([finding.rule, finding.word, others]).toEqual(["widened", "reports", []]);
    expect(finding.message).toContain("platforms that already announce it");
    expect(await tale.errors(both({}, { proto: proto("bool full = 2;") }))).toEqual([
      "widened reports",
    ]);
    expect(await tale.errors(both({}, { reverse: undefined }))).toContain("removed reports");
  });

  test("a type that travels both ways is judged in each", async () => {
    const tale = await start();
    const grown = { proto: proto("", "bool urgent = 2;") };
    const found = await tale.findings(both({}, grown));
    expect(found.map(({ message }) => /an old(er)? \w+/.exec(message)[0]).sort()).toEqual([
      "an old agent",
      "an older platform",
    ]);
    expect(found.filter(({ fix }) => fix.includes("under reverse:"))).toHaveLength(1);
    expect(await tale.errors(both({}, { ...grown, harmless: ["Note.urgent"] }))).toEqual([
      "undeclared",
    ]);
  });

  test("a word cannot move to the other direction", async () => {
    const tale = await start();
    const moved = both(
      { words: {}, platforms: {} },
      { words: { stop: ["Cmd.stop"], reports: [] } },
    );
    expect(await tale.errors(moved)).toContain("removed reports");
  });
});

test("adding reverse to a released registry is a first adoption", async () => {
  const tale = story(TAGS);
  await tale.release("v1", both({}, { reverse: undefined }));
  expect(await tale.errors(both())).toEqual([]);
  await tale.release("v2", both());
  expect(await tale.errors()).toEqual([]);
});

test("a release that dropped reverse stands for those before it", async () => {
  const tale = story(TAGS);
  const dropped = both({}, { reverse: undefined });
  await tale.release("v1", both({ words: {}, platforms: {} }));
  expect(await tale.findings(dropped)).toMatchObject([{ severity: "note" }]);
  await tale.release("v2", dropped);
  tale.repo.commit();
  expect(await tale.findings()).toEqual([]);
});

test("a widening that was forced into a later release is still found", async () => {
  const tale = story(TAGS);
  await tale.release("v1", both());
  await tale.release("v2", widened, "none");
  expect(await tale.errors()).toEqual(["widened reports"]);
});

test("the lock holds it", () => {
  const loaded = project(both());
  expect(released(loaded).reverse.words.get("reports").covers).toHaveLength(2);
  expect(released(loaded).words.has("reports")).toBe(false);
});

test("a name is a word, and a root is sent, in one direction only", () => {
  expect(errorOf(filesOf(both({ words: { stop: REPORTS }, platforms: {} })))).toMatch(
    /^capabilities.yaml:\d+:\d+: stop is already a word that agents announce/,
  );
  expect(errorOf(filesOf(both({ sends: ["Event", "Cmd"] })))).toContain(
    "A root is sent in one direction only",
  );
  expect(errorOf(filesOf(both({ words: { reports: word(["Cmd.start"]) } })))).toContain(
    "No root under reverse reaches t.Cmd. If it travels the other way",
  );
});

test("a platform must decide on every word, and source must not spell one", async () => {
  const tale = story(TAGS);
  tale.write(both({ platforms: { cloud: { announces: [] } } }));
  const rules = async () =>
    (await check({ cwd: tale.project.path, against: "none" })).findings.map(({ rule }) => rule);
  expect(await rules()).toContain("undecided");
  tale.write(both({}, { sources: ["*.ts"] })).write({ "a.ts": 'const capability = "reports";' });
  expect(await rules()).toContain("bare-word");
});
