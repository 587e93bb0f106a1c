// Which commits are releases, and what each one promised.
import { describe, expect, test } from "vitest";
import { only } from "../support/projects.js";
import { goneKeys, HISTORY, story, TAGS } from "../support/story.js";

const flag = (commands, rest = {}) => ({
  proto: `message Cmd { ${commands ? "bool f = 1;" : ""} oneof o { bool start = 2; bool stop = 3; } }`,
  ...rest,
  words: { ...(commands && { f: [only("Cmd.f", ...commands)] }), ...rest.words },
});
const [BARE, STOP, BOTH] = [flag(), flag(["stop"]), flag(["start", "stop"])];
const X = { words: { x: [] } };
const gone = (keys) => ({ gone: Object.fromEntries(keys.map((key) => [key, "Nobody runs it."])) });

describe.each([TAGS, HISTORY])("released by %s", (released) => {
  /** Commits and tags a state without generating. */
  const stale = (s, tag, state) => {
    s.write(state);
    s.git("tag", tag, s.repo.commit());
    s.repo.commit();
  };

  test("a word that the lock lacks is held to its meaning, then and later", async () => {
    const s = story(released);
    await s.release("v1", BARE);
    stale(s, "v2", STOP);
    expect(await s.errors(BOTH)).toEqual(["widened f"]);
    expect(await s.errors(STOP)).toEqual([]);
    await s.release("v3", BOTH, "none");
    s.repo.commit();
    expect(await s.errors()).toEqual(["widened f"]);
  });

  test("a change of the protos alone is remembered after its revert", async () => {
    const s = story(released);
    const typed = (type) => ({ proto: `message Cmd { ${type} a = 1; }` });
    await s.release("v1", typed("int32"));
    stale(s, "v2", typed("string"));
    stale(s, "v3", typed("int32"));
    expect(await s.errors()).toEqual(["wire-changed"]);
  });

  test("a lock that was written before a last edit raises no alarm later", async () => {
    const s = story(released);
    await s.release("v1", BARE);
    s.write(STOP).generate();
    stale(s, "v2", BOTH);
    await s.release("v3", BOTH);
    await s.release("v4", flag(["start", "stop"], X));
    s.repo.commit();
    expect(await s.findings()).toEqual([]);
  });

  test("a release that cannot be read at all is an error, until it is gone", async () => {
    const s = story(released);
    await s.release("v1", STOP);
    s.repo.write({ "capabilities.yaml": "<<<<<<< HEAD\n", "capabilities.lock": "<<<<<<< HEAD\n" });
    s.git("tag", "v2", s.repo.commit());
    const [error, ...others] = await s.findings(STOP);
    expect([error.rule, error.severity, others]).toEqual(["history", "error", []]);
    expect(error.message).toMatch(/capabilities.lock:1: The lock has a merge conflict marker/);
    expect(await s.errors(flag(["stop"], gone(goneKeys(error))))).toEqual([]);
    expect(await s.errors(flag(["start", "stop"], gone(goneKeys(error))))).toEqual(["widened f"]);
  });
});

test("a tag with a registry and no lock is a release", async () => {
  const s = story(TAGS);
  s.write(STOP);
  s.git("tag", "v1", s.repo.commit());
  expect(await s.errors(BOTH)).toEqual(["widened f"]);
});

test("a proto that was changed on main, and nothing else, is gone by its commit", async () => {
  const s = story(HISTORY);
  const typed = (type, rest) => ({ proto: `message Cmd { ${type} a = 1; }`, ...rest });
  await s.commit(typed("int32"));
  s.write(typed("string"));
  s.repo.commit();
  const pulled = gone([s.git("rev-parse", "HEAD")]);
  await s.commit(typed("int32", pulled));
  expect(await s.errors(typed("bool", pulled))).toEqual(["wire-changed"]);
});

test("with no released key, a widening that is forced in stays red", async () => {
  const s = story();
  await s.commit(STOP);
  await s.force(BOTH);
  expect(await s.errors()).toEqual(["widened f"]);
});

test("what main released still counts after it is merged into a branch, and fast-forwarded", async () => {
  const s = story();
  await s.commit(BARE);
  s.git("branch", "mine");
  await s.commit(STOP);
  await s.force(BOTH);
  s.git("switch", "-q", "mine");
  s.repo.commit();
  s.git("merge", "-q", "--no-edit", "main");
  s.git("switch", "-qC", "main");
  expect(await s.errors()).toEqual(["widened f"]);
  expect(await s.errors(STOP)).toEqual([]);
});

test("a word that was pushed stays released, although a pull keeps another meaning", async () => {
  const s = story();
  await s.commit(BARE);
  s.git("branch", "mine");
  await s.commit(STOP);
  s.git("switch", "-q", "mine");
  await s.force(BOTH);
  s.git("merge", "-q", "--no-edit", "-s", "ours", "main");
  s.git("switch", "-qC", "main");
  expect(await s.errors()).toEqual(["collision f"]);
});

test("the drafts on the main branch of a fork are no releases", async () => {
  const s = story();
  await s.commit(BARE);
  s.git("switch", "-qc", "theirs");
  await s.commit(STOP);
  await s.commit(BOTH);
  s.git("switch", "-q", "main");
  s.git("merge", "-q", "--no-ff", "-m", "Merge branch 'main' of example.com:them/fork", "theirs");
  expect(await s.errors()).toEqual([]);
});

test("a release that main calls gone is gone for a branch that is behind main", async () => {
  const s = story();
  const typed = (type, rest) => ({ proto: `message Cmd { ${type} a = 1; }`, ...rest });
  await s.commit(typed("int32"));
  s.git("branch", "behind");
  const forced = await s.force(typed("string"));
  await s.commit(typed("int32", gone([forced])));
  s.git("switch", "-q", "behind");
  expect(await s.findings()).toEqual([]);
});

test("a tag that has lost its lock, and whose registry cannot be read, is an error", async () => {
  const s = story(TAGS);
  await s.release("v1", BARE);
  s.repo.write({ "capabilities.yaml": "<<<<<<< HEAD\n" }).remove("capabilities.lock");
  s.git("tag", "v2", s.repo.commit());
  expect(await s.errors(BARE)).toEqual(["history"]);
});

test("without history, only the merge base counts", async () => {
  const s = story({ branch: "main", history: false });
  await s.commit(STOP);
  await s.force(BOTH);
  expect(await s.findings()).toEqual([]);
  expect(await s.errors(STOP)).toEqual(["narrowed f"]);
});

describe("drafts in a pull request", () => {
  async function drafted(...states) {
    const s = story();
    await s.commit(BARE);
    s.git("switch", "-qc", "feature");
    for (const state of states) await s.commit(state);
    return s;
  }

  test("get a note, also in the merge that a host checks out", async () => {
    const s = await drafted(STOP, BOTH);
    const note = {
      rule: "history",
      severity: "note",
      message: expect.stringMatching(/f is released/),
    };
    expect(await s.findings()).toMatchObject([note]);
    s.git("switch", "-q", "--detach", "main");
    s.git("merge", "-q", "--no-ff", "--no-edit", "feature");
    expect(await s.findings()).toMatchObject([note]);
    s.git("switch", "-qC", "main");
    expect(await s.findings()).toEqual([]);
  });

  test("get none if each commit would pass", async () => {
    expect(await (await drafted(STOP, flag(["stop"], X))).findings()).toEqual([]);
  });

  test("that land are an error which gives the entries of gone", async () => {
    const s = await drafted(STOP, flag(["stop"], X), flag(["start", "stop"], X));
    const drafts = s
      .git("log", "--reverse", "--format=%h", "--abbrev=7", "main..HEAD~")
      .split("\n");
    s.git("switch", "-qC", "main");
    const [error] = await s.findings();
    expect(goneKeys(error)).toEqual(drafts);
    expect(await s.errors(flag(["start", "stop"], { ...X, ...gone(drafts) }))).toEqual([]);
  });
});

test("released takes several series of tags, less those that are excluded", async () => {
  const s = story(["v*", "agent-v*", "!*-nightly*"]);
  await s.release("v1", BARE);
  await s.release("agent-v1-nightly", STOP);
  expect(await s.errors(BOTH)).toEqual([]);
  s.git("tag", "agent-v1");
  expect(await s.errors()).toEqual(["widened f"]);
});

describe("an edit of released", () => {
  test.each([
    [undefined],
    ["other-*"],
    [["v*", "!v1"]],
    ["change"],
    [{ branch: "main", history: false }],
  ])("to %j hides nothing from its pull request", async (released) => {
    const s = story(TAGS);
    await s.release("v1", STOP);
    await s.release("v2", BOTH, "none");
    s.git("switch", "-qc", "change");
    await s.force({ ...BOTH, released });
    expect(await s.errors()).toEqual(["widened f"]);
  });

  test("hides nothing from the push that brings it", async () => {
    const s = story();
    await s.commit(STOP);
    await s.force({ ...BOTH, released: { branch: "main", history: false } });
    expect(await s.errors()).toEqual(["widened f"]);
  });

  test("is seen although the registry is renamed with it", async () => {
    const s = story(TAGS);
    await s.release("v1", STOP);
    await s.release("v2", BOTH, "none");
    s.git("switch", "-qc", "change");
    s.write({ ...BOTH, released: { branch: "main", history: false } });
    s.git("mv", "capabilities.yaml", "words.yaml");
    expect(await s.errors(undefined, { registry: "words.yaml" })).toEqual(["widened f"]);
  });

  test("shows the releases that drop out", async () => {
    const s = story(TAGS);
    await s.release("v1", BARE);
    await s.release("v2", STOP);
    s.git("switch", "-qc", "change");
    expect(await s.findings({ ...STOP, released: ["v*", "!v1"] })).toMatchObject([
      { rule: "exception", message: expect.stringContaining("so v1 will no longer be compared") },
    ]);
    expect(await s.findings({ ...STOP, released: ["v*", "agent-v*"] })).toEqual([]);
  });
});
