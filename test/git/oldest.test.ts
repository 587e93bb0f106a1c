import { expect, test } from "vitest";
import { retire } from "../../src/add/retire.js";
import { HISTORY, story, TAGS } from "../support/story.js";

const proto = "message Cmd { int32 a = 1; }";
const live = { proto, words: { w: { covers: ["Cmd.a"], since: "1.4.0" } } };
const spent = { proto, words: { w: { retired: "All have it.", since: "1.4.0" } } };
const handed = { ...spent, harmless: ["Cmd.a"] };

const found = async (s, state) =>
  (await s.findings(state)).filter(({ rule }) => rule === "unguarded").map((f) => f.severity);

test.each([TAGS, HISTORY])("a released retirement is only a note, under %s", async (released) => {
  const s = story(released);
  await s.release("v1", live);
  expect(await found(s, handed)).toEqual(["error"]);
  await s.release("v2", handed, "none");
  expect([await s.errors(), await found(s)]).toEqual([[], ["note"]]);
  await s.release("v3", spent);
  s.repo.commit();
  expect([await s.errors(), await found(s)]).toEqual([[], ["note"]]);

  await s.release("v4", { ...spent, oldest: "1.4.0" });
  s.repo.commit();
  expect(await s.findings()).toEqual([]);
  expect(await s.errors({ ...spent, oldest: "1.3.9" })).toEqual(["unguarded w"]);
  expect(await s.errors(spent)).toEqual(["unguarded w"]);
});

test("a word whose feature was deleted does not hold oldest up", async () => {
  const s = story(TAGS);
  const deleted = { ...spent, proto: "message Cmd { reserved 1; }" };
  await s.release("v1", live);
  await s.release("v2", { ...deleted, oldest: "1.5.0" });
  s.repo.commit();
  expect(await found(s, deleted)).toEqual([]);
});

test("a word with no since is asked for one, whatever oldest is", async () => {
  const s = story(HISTORY);
  await s.release("v1", { proto, words: { w: ["Cmd.a"] } });
  const words = { w: { retired: "All have it." } };
  const [first] = await s.findings({ ...handed, words, oldest: "9.0.0" });
  expect(first).toMatchObject({ rule: "unguarded", severity: "error" });
  expect(first.fix).toMatch(/^Give w a "since".* keep the word, which costs nothing\.$/);
});

const brokenIn = (state, range) => ({
  ...state,
  words: { w: { ...state.words.w, broken: { [range]: "It crashes." } } },
});

test("oldest must be above each broken range, released or in the tree", async () => {
  const s = story(TAGS);
  await s.release("v1", brokenIn(live, "1.5"));
  const [first] = await s.findings({ ...handed, oldest: "1.5.9" });
  expect(first.fix).toMatch(/^Write "oldest: 1.6.0"/);
  const raised = { ...handed, oldest: "1.6.0" };
  expect(await found(s, raised)).toEqual([]);
  expect(await found(s, brokenIn(raised, "1.6.0"))).toEqual(["error"]);
  const [endless] = await s.findings(brokenIn({ ...handed, oldest: "9.0.0" }, ">=1.5"));
  expect(endless.fix).toMatch(/no upper end, so w must stay/);

  await s.release("v2", brokenIn({ ...handed, oldest: "1.4.0" }, "1.5"), "none");
  expect([await s.errors(), await found(s)]).toEqual([[], ["note"]]);
  expect(await found(s, brokenIn(handed, "1.5"))).toEqual(["error"]);
});

test("retire raises oldest above a broken range", async () => {
  const s = story(TAGS);
  await s.release("v1", brokenIn(live, "1.5"));
  await retire("w", { cwd: s.project.path, harmless: true, why: "All have it." });
  expect(JSON.parse(s.repo.read("capabilities.yaml")).oldest).toBe("1.6.0");
});
