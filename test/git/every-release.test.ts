// The promise is held to every release, and a red check has a way out.
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { folder } from "../support/folder.js";
import { only } from "../support/projects.js";
import { goneKeys, HISTORY, isLackNote, story, TAGS } from "../support/story.js";

const cmd = (fields = "", words = {}, rest = {}) => ({
  proto: `message Cmd { string url = 1; ${fields} }`,
  words,
  ...rest,
});
const BARE = cmd();
const SPENT = { retired: "All have it.", since: "1" };
const ONE = cmd("int32 a = 2;", { w: ["Cmd.a"] });
const WIDER = cmd("int32 a = 2; int32 b = 3;", { w: ["Cmd.a", "Cmd.b"] });
const PREFIX = cmd("", { oci: ['Cmd.url = "oci://*"'] });
const flag = (...commands) => ({
  proto: "message Cmd { bool f = 1; oneof o { int32 start = 2; int32 stop = 3; } }",
  words: { w: [only("Cmd.f", ...commands)] },
});
const plus = (state, name) => ({ ...state, words: { ...state.words, [name]: [] } });
const gone = (state, ...keys) => ({
  ...state,
  gone: Object.fromEntries(keys.map((key) => [key, "Nobody runs it."])),
});

describe("with tags", () => {
  test("a hotfix's word that is merged and reverted cannot come back wider", async () => {
    const s = story(TAGS);
    await s.release("v1.0.0", BARE);
    s.repo.commit();
    s.git("tag", "v1.1.0");
    s.git("switch", "-qc", "hotfix", "v1.0.0");
    await s.release("v1.0.1", ONE);
    s.git("switch", "-q", "main");
    expect(await s.errors()).toEqual([]);
    s.git("merge", "-q", "--no-edit", "hotfix");
    s.git("revert", "--no-edit", "-m1", "HEAD");
    s.git("tag", "v1.2.0");
    expect(await s.errors(WIDER)).toEqual(["widened w"]);
    expect(await s.errors(ONE)).toEqual([]);
  });

  test.each([["v1.0.0rc1"], ["vendor-update"]])("the tag %s hides no later one", async (tag) => {
    const s = story(TAGS);
    await s.release(tag, BARE);
    await s.release("v1.0.0", PREFIX);
    expect(await s.errors(BARE)).toEqual(["removed oci"]);
  });

  test.each(["cut from main", "picked from main"])(
    "a word that shipped from a branch %s stays",
    async (how) => {
      const s = story(TAGS);
      await s.release("v0.9.0", BARE);
      const added = await s.commit(PREFIX);
      s.git("switch", "-qc", "release", how === "cut from main" ? added : "v0.9.0");
      if (how !== "cut from main") s.git("cherry-pick", "-x", added);
      s.git("tag", "v1.0.0", s.repo.commit());
      s.git("switch", "-q", "main");
      expect(await s.errors()).toEqual([]);
      expect(await s.errors(BARE)).toEqual(["removed oci"]);
    },
  );

  test("where every tag is on a release branch, main answers to them, and to no draft", async () => {
    const s = story(TAGS);
    const mended = cmd("int32 a = 2;", { w: { covers: ["Cmd.a"], means: "It is mended." } });
    await s.commit(plus(ONE, "draft"));
    s.git("switch", "-qc", "release");
    await s.release("v1.0.0", mended, "none");
    s.git("switch", "-q", "main");
    expect(await s.errors()).toEqual(["collision w"]);
    expect(await s.errors(mended)).toEqual([]);
    expect(await s.errors({ ...mended, proto: WIDER.proto })).toEqual(["undeclared"]);
  });

  test("an old line is not held to what main did after it", async () => {
    const s = story(TAGS);
    await s.release("v1", ONE);
    await s.release(
      "v2",
      plus(cmd("int32 a = 2;", { w: SPENT }, { harmless: ["Cmd.a"], oldest: "1" }), "x"),
    );
    await s.release("v3", plus(cmd("reserved 2;", { w: SPENT }), "x"));
    s.git("switch", "-qc", "old", "v1");
    expect(await s.findings(plus(ONE, "fix"))).toEqual([]);
  });

  test("a hotfix that is merged late is not held to what main has been excused", async () => {
    const s = story(TAGS);
    const retired = cmd("int32 a = 2;", { w: SPENT }, { oldest: "1" });
    await s.release("v1", ONE);
    s.git("switch", "-qc", "hotfix");
    await s.release("v1.1", plus(ONE, "hot"));
    s.git("switch", "-q", "main");
    await s.release("v2", { ...retired, harmless: ["Cmd.a"] });
    await s.release("v3", retired);
    s.git("merge", "-q", "--no-edit", "-s", "ours", "hotfix");
    expect(await s.errors()).toEqual(["removed hot"]);
    expect(await s.findings(plus(retired, "hot"))).toEqual([]);
  });

  test("a collision stays red under a tag of its own, until the word is retired or a release is gone", async () => {
    const s = story(TAGS);
    await s.release("v1", BARE);
    s.git("switch", "-qc", "hotfix");
    await s.release("v1.1", ONE);
    s.git("switch", "-q", "main");
    await s.release("v2", WIDER, "none");
    s.repo.commit();
    expect(await s.errors()).toEqual(["collision w"]);
    expect(await s.errors(gone(WIDER, "v1.1"))).toEqual([]);
    const retired = { w: { retired: "Two lines differ." }, x: ["Cmd.a", "Cmd.b"] };
    expect(await s.errors({ ...WIDER, words: retired })).toEqual([]);
  });

  test.each([
    ["under an exception", undefined, "note"],
    ["by force", "none", "error"],
  ])("a type that another line changed %s is shown here", async (_, against, severity) => {
    const s = story(TAGS);
    await s.release("v1", cmd("string guest = 2;"));
    s.git("switch", "-qc", "side");
    await s.release(
      "v1.1",
      cmd("uint32 guest = 2;", against ? {} : { num: ["Cmd.guest"] }),
      against,
    );
    s.git("switch", "-q", "main");
    s.repo.commit();
    expect((await s.findings()).filter((each) => !isLackNote(each))).toMatchObject([
      { rule: "collision", severity, use: "t.Cmd.guest" },
    ]);
  });

  test("a number that another line has is advised on by whether this line has released it", async () => {
    const s = story(TAGS);
    const ours = cmd("string b = 2;", { b: ["Cmd.b"] });
    await s.release("v1", BARE);
    s.git("switch", "-qc", "hotfix");
    await s.release("v1.1", ONE);
    s.git("switch", "-q", "main");
    const advice = async () =>
      (await s.findings(ours)).find(({ rule }) => rule === "collision").fix;
    expect(await advice()).toMatch(/^Use the next free number, 3,/);
    await s.release("v2", ours, "none");
    s.repo.commit();
    expect(await advice()).toMatch(
      /^Both lines have released it.* reserve 2 and declare it anew as 3,/,
    );
    expect(await s.errors(cmd("reserved 2; string c = 3;", { b: [], c: ["Cmd.c"] }))).toEqual([]);
  });

  test("renaming a field that shipped from a side line is a note", async () => {
    const s = story(TAGS);
    await s.release("v1", BARE);
    s.git("switch", "-qc", "hotfix");
    await s.release("v1.1", ONE);
    s.git("switch", "-q", "main");
    expect(await s.findings(cmd("int32 renamed = 2;", { w: ["Cmd.renamed"] }))).toMatchObject([
      { rule: "exception", message: "Cmd.renamed has the number that a had." },
    ]);
  });

  test("on a tagged HEAD, add judges against that tag", async () => {
    const s = story(TAGS);
    await s.release("v1", BARE);
    await s.release("v2", cmd("int32 a = 2;", {}, { harmless: ["Cmd.a"] }));
    const added = s.project.capword(
      "add",
      "w",
      "--means=It does.",
      "--why=It did not.",
      "--covers=Cmd.a",
    );
    expect(added).toMatchObject({ code: 1, out: expect.stringContaining("error[tightened]") });
  });
});

describe.each([
  ["tags", TAGS],
  ["history", HISTORY],
])("with %s", (_, released) => {
  test("a word that is reverted over a red check stays missed, and cannot come back wider", async () => {
    const s = story(released);
    await s.release("v1", ONE);
    await s.release("v2", BARE, "none");
    await s.release("v3", plus(BARE, "x"), "none");
    s.repo.commit();
    expect(await s.errors()).toEqual(["removed w", "wire-changed"]);
    expect(await s.errors(plus(WIDER, "x"))).toEqual(["widened w"]);
    expect(await s.errors(plus(ONE, "x"))).toEqual([]);
  });

  test.each([
    ["a command", flag("stop"), flag("start", "stop")],
    ["a field", ONE, WIDER],
    ["a harmless entry", flag("stop"), { ...flag("stop"), harmless: [only("Cmd.f", "start")] }],
  ])(
    "a widening by %s that is forced in keeps main red, and its revert passes",
    async (_, sound, wide) => {
      const s = story(released);
      await s.release("v1", sound);
      const forced = await s.force(wide);
      await s.release("v2", plus(wide, "x"), "none");
      s.repo.commit();
      const [error, ...others] = (await s.findings()).filter(
        ({ severity }) => severity === "error",
      );
      expect([error.rule, others]).toEqual(["widened", []]);
      expect(error.message).toContain(`inherited: commit ${forced.slice(0, 7)} brought it in`);
      expect(await s.errors(gone(plus(wide, "x"), ...goneKeys(error)))).toEqual([]);
      expect(await s.errors(sound)).toEqual(["removed x"]);
      await s.release("v3", plus(sound, "x"));
      expect(await s.findings(plus(plus(sound, "x"), "y"))).toEqual([]);
    },
  );

  test("a word that was widened by force is not reworded or retired in silence", async () => {
    const s = story(released);
    await s.release("v1", ONE);
    await s.release("v2", cmd("int32 a = 2; int32 b = 3;", { w: ["Cmd.a", "Cmd.b"] }), "none");
    s.repo.commit();
    const notesOf = async (w, harmless) =>
      (await s.findings({ ...cmd("int32 a = 2; reserved 3;", { w }), harmless, oldest: "1" }))
        .filter(({ word }) => word === "w")
        .map(({ rule, message }) => `${rule} ${message}`);
    expect(await notesOf(["Cmd.a"])).toEqual([]);
    expect(await notesOf({ covers: ["Cmd.a"], means: "It adds.", reworded: ["A typo."] })).toEqual([
      expect.stringMatching(/^exception w is reworded from ".+" to "It adds."\. .*A typo/s),
    ]);
    expect(await notesOf(SPENT, ["Cmd.a"])).toEqual([
      expect.stringMatching(/^exception .*All have it/s),
    ]);
  });

  test("the reason of a forced release does not excuse a later meaning", async () => {
    const s = story(released);
    const meaning = (means, reworded) =>
      cmd("int32 a = 2; reserved 3;", { w: { covers: ["Cmd.a"], means, reworded } });
    await s.release("v1", cmd("int32 a = 2;", { w: { covers: ["Cmd.a"], means: "It stops." } }));
    const wide = { covers: ["Cmd.a", "Cmd.b"], means: "It stops all.", reworded: ["More."] };
    await s.release("v2", cmd("int32 a = 2; int32 b = 3;", { w: wide }), "none");
    s.repo.commit();
    const about = async (state) =>
      (await s.findings(state)).flatMap(({ rule, word }) => (word === "w" ? [rule] : []));
    expect(await about(meaning("It stops."))).toEqual([]);
    expect(await about(meaning("It does all.", ["More."]))).toEqual(["redefined", "exception"]);
    expect(await about(meaning("It does all.", ["Another."]))).toEqual(["exception"]);
    expect(await about(meaning("It stops all.", ["More."]))).toEqual(["exception"]);
  });

  test("a change of type that was forced in cannot be put back in silence", async () => {
    const s = story(released);
    await s.release("v1", cmd("int32 a = 2;"));
    await s.release("v2", cmd("string a = 2;"), "none");
    expect(await s.errors(cmd("int32 a = 2;"))).toEqual(["wire-changed"]);
  });

  test("a number that a revert dropped stays taken", async () => {
    const s = story(released);
    await s.release("v1", ONE);
    await s.release("v2", WIDER, "none");
    await s.release("v3", ONE);
    await s.release("v4", plus(ONE, "x"));
    const reuse = (field) =>
      plus(
        cmd(`int32 a = 2; ${field} = 3;`, { ...ONE.words, n: [`Cmd.${field.split(" ")[1]}`] }),
        "x",
      );
    expect(await s.errors(reuse("string other"))).toEqual(["collision"]);
    expect(await s.errors(reuse("int32 b"))).toEqual([]);
  });

  test("a history that passed release by release stays green, with a gone release in it too", async () => {
    const s = story(released);
    const retired = cmd("int32 a = 2;", { w: SPENT }, { oldest: "1" });
    await s.release("v1", ONE);
    await s.release("v2", { ...retired, harmless: ["Cmd.a"] });
    await s.release("v3", retired);
    s.repo.commit();
    expect(await s.findings()).toEqual([]);
    expect(await s.errors(gone(retired, "v2"))).toEqual([]);
    expect(await s.errors(retired, { against: "v1" })).toEqual(["undeclared w"]);
  });

  test("a root that is dropped and restored keeps its words", async () => {
    const s = story(released);
    const state = (sends, covers, harmless) => ({
      proto: "message Cmd {} message Other { int32 a = 1; }",
      protocol: { sends },
      words: { w: covers },
      harmless,
    });
    await s.release("v1", state(["Cmd", "Other"], ["Other.a"]));
    await s.release("v2", state(["Cmd"], []));
    await s.release("v3", plus(state(["Cmd"], []), "x"));
    const restored = (covers) => plus(state(["Cmd", "Other"], covers, ["Other"]), "x");
    expect(await s.errors(restored([]))).toEqual(["narrowed w"]);
    await s.release("v4", restored(["Other.a"]));
    s.repo.commit();
    expect(await s.errors()).toEqual([]);
  });

  test("a restored root answers to the last release that had it", async () => {
    const s = story(released);
    const state = (sends, fields, words, harmless) => ({
      proto: `message Cmd {} message Other { ${fields} }`,
      protocol: { sends },
      words,
      harmless,
    });
    const [both, a] = [["Cmd", "Other"], "int32 a = 1;"];
    await s.release("v1", state(both, "", {}));
    await s.release("v2", state(both, a, { w: ["Other.a"] }));
    await s.release("v3", state(["Cmd"], a, { w: [] }));
    expect(await s.errors(state(both, a, { w: [] }, ["Other"]))).toEqual(["narrowed w"]);
  });

  test("a release that is gone is not compared with, and the note says what that excuses", async () => {
    const s = story(released);
    await s.release("v1", BARE);
    const pulled = await s.release("v2", ONE);
    expect(await s.errors(WIDER)).toEqual(["widened w"]);
    expect(await s.errors(gone(WIDER, "v1"))).toEqual(["widened w"]);
    for (const key of ["v2", pulled.slice(0, 9)]) {
      expect(await s.findings(gone(WIDER, key))).toMatchObject([
        {
          rule: "exception",
          message: expect.stringMatching(/is called gone.*\nIt excuses this: w is released/),
        },
      ]);
    }
    await s.release("v3", gone(WIDER, "v2"));
    s.repo.commit();
    expect(await s.findings()).toEqual([]);
    expect(await s.errors(WIDER)).toEqual(["widened w"]);
  });

  test("freeing a number leaves the rest of its range reserved", async () => {
    const s = story(released);
    await s.release("v1", cmd("int32 old = 2; int32 later = 3;"));
    await s.release("v2", cmd("reserved 2; int32 later = 3;"));
    await s.release("v3", cmd("reserved 2 to 3;"));
    const taking = (rest) => gone(cmd(`int32 a = 2; ${rest}`, ONE.words), "..v1");
    expect(await s.errors(taking("reserved 3;"))).toEqual([]);
    expect(await s.errors(taking(""))).toEqual(["wire-changed"]);
  });

  test("a reserved number is free once the releases that used it are gone", async () => {
    const s = story(released);
    await s.release("v1", cmd("int32 old = 2;"));
    await s.release("v2", cmd("int32 old = 2;", { x: [] }));
    await s.release("v3", cmd("reserved 2;", { x: [] }));
    expect(await s.errors(gone(plus(ONE, "x"), "..v1"))).toEqual(["wire-changed"]);
    expect(await s.errors(gone(plus(cmd("int32 a = 2;"), "x"), "..v2"))).toEqual(["undeclared"]);
    await s.release("v4", gone(plus(ONE, "x"), "..v2"));
    s.repo.commit();
    expect(await s.errors()).toEqual([]);
  });
});

describe.each([
  ["tags", TAGS],
  ["history", HISTORY],
  ["no key", undefined],
])("with %s", (_, released) => {
  test("a copy whose original is then deleted is no first adoption", async () => {
    const s = story(released, "old");
    await s.release("v1", ONE);
    s.project = s.repo.sub("new");
    await s.commit(WIDER);
    s.git("switch", "-qc", "tidy");
    s.git("rm", "-rq", "old");
    expect(await s.errors()).toEqual(["widened w"]);
  });

  test("a registry that is reached through a link is the same project", async () => {
    const s = story(released, "real");
    await s.release("v1", ONE);
    symlinkSync("real", `${s.repo.path}/link`);
    const options = { cwd: s.repo.path, registry: "link/capabilities.yaml" };
    expect(await s.errors(WIDER, options)).toEqual(["widened w"]);
  });

  test("a lock that git ignores is an error", async () => {
    const s = story(released);
    s.repo.write({ ".gitignore": "target\n*.lock\n" });
    await s.release("v1", ONE);
    await expect(s.errors()).rejects.toThrow(
      /^\.gitignore:2: \*\.lock makes git ignore capabilities.lock/,
    );
    s.repo.write({ ".gitignore": "*.lock\n!capabilities.lock\n" });
    expect(await s.errors()).toEqual([]);
  });

  test("a lock with conflict markers gives way to the registry and the protos", async () => {
    const s = story(released);
    await s.commit(BARE);
    await s.release("v1", ONE);
    s.project.edit("capabilities.lock", '  "calls"', '<<<<<<< HEAD\n  "calls"');
    s.git("tag", "v2", s.repo.commit());
    s.git("switch", "-qc", "mend");
    await s.commit(ONE);
    expect(await s.findings()).toEqual([]);
    expect(await s.errors(WIDER)).toEqual(["widened w"]);
  });

  test("a fault that was merged without its lock is inherited too", async () => {
    const s = story(released);
    await s.release("v1", ONE);
    s.write(WIDER);
    const merged = s.repo.commit();
    s.git("switch", "-qc", "feature");
    const [error] = await s.findings(plus(WIDER, "x"));
    expect(error.message).toContain(`commit ${merged.slice(0, 7)} brought it in`);
    expect(await s.errors(gone(WIDER, ...goneKeys(error)))).toEqual([]);
  });

  test("a branch's own fault is not called inherited", async () => {
    const s = story(released);
    await s.release("v1", ONE);
    s.git("switch", "-qc", "feature");
    await s.force(WIDER);
    expect((await s.findings())[0].message).not.toContain("inherited");
  });
});

test.each([
  ["main", /main is not a tag, or a commit id/],
  ["..HEAD", /HEAD is not a tag/],
  ["v9", /v9 names no tag or commit in this clone/],
  ["v1..v2", /names no release/],
  ["v1~1", /names no release/],
])("%s cannot be gone", async (key, expected) => {
  const s = story(TAGS);
  await s.release("v1", BARE);
  await expect(s.errors(gone(BARE, key))).rejects.toThrow(expected);
});

test("drift finds agents that run a gone version, tagged or not", async () => {
  const s = story("agent-v*");
  for (const tag of ["agent-v1.0.0", "agent-v1.1.0", "agent-v1.2.0", "agent-v1.3.0"])
    await s.release(tag, BARE);
  s.write(gone(BARE, "..agent-v1.1.0", "agent-v1.3.0"));
  const input = "id,version,words\na,0.9.0,\nb,v1.0.0,\nc,1.2.0,\nd,1.3.0+b7,\ne,1.4.0,";
  const { findings } = JSON.parse(
    s.project.capwordWith({ input }, "drift", "-", "--format=json").out,
  );
  expect(findings.map(({ rule, message }) => `${rule}: ${message.split("\n")[0]}`)).toEqual([
    "not-gone: ..agent-v1.1.0 is called gone, and is run by 2 agents on 0.9.0 and v1.0.0, such as a.",
    "not-gone: agent-v1.3.0 is called gone, and is run by 1 agent on 1.3.0+b7, such as d.",
  ]);
});

test("where there are no tags, init makes every lock on the main branch a release", () => {
  const repo = folder({ "a.proto": "message Cmd {}" }).init();
  repo.git("branch", "-m", "trunk");
  repo.commit();
  repo.capword("init");
  expect(parse(repo.read("capabilities.yaml")).released).toBe("trunk");
});
