// What one line of history owes to another: hotfixes, backports and merges.
import { describe, expect, test } from "vitest";
import { only } from "../support/projects.js";
import { goneKeys, story, TAGS } from "../support/story.js";

const cmd = ({ fields = "", arms = "", types = "", ...rest } = {}, words = {}) => ({
  proto: `message Cmd { string url = 1; ${fields} oneof o { bool start = 10; bool stop = 11; ${arms} } }
    message Hello { int32 level = 1; } ${types}`,
  protocol: { sends: ["Cmd"], receives: ["Hello"] },
  words,
  ...rest,
});
const force = (...commands) => cmd({ fields: "bool f = 2;" }, { f: [only("Cmd.f", ...commands)] });
const said = async (s, state) =>
  (await s.findings(state)).map(({ severity, message }) =>
    `${severity}: ${message.split("\n")[0]}`.replace(/ \(\w{7}\)/, ""),
  );

/** v1.0.0 on main, and then `hotfix` as v1.0.1 beside it. It ends on main. */
async function withHotfix(first, hotfix, against) {
  const s = story(TAGS);
  await s.release("v1.0.0", first);
  s.git("switch", "-qc", "hotfix");
  await s.release("v1.0.1", hotfix, against);
  s.git("switch", "-q", "main");
  return s;
}
const merge = (s, branch) => s.git("merge", "-q", "--no-ff", "--no-edit", "-s", "ours", branch);

describe("a hotfix", () => {
  test("that calls a version broken is an error here, until the range is copied", async () => {
    const broken = (ranges) => cmd({}, { w: { covers: [], broken: ranges } });
    const s = await withHotfix(broken(), broken({ "1.0.0": "It fails." }));
    const [{ rule, severity, fix }] = await s.findings();
    expect([rule, severity]).toEqual(["collision", "error"]);
    expect(fix).toBe("Copy the range into w:\n\nbroken:\n  1.0.0: It fails.");
    await s.release("v2.0.0", broken({ "<=1.0.0": "It fails." }));
    expect(await s.errors(broken())).toEqual([]);
  });

  test("lacks main's broken range, but a branch that will be merged does not", async () => {
    const broken = (ranges, more) => cmd({}, { w: { covers: [], broken: ranges }, ...more });
    const s = await withHotfix(broken(), broken(undefined, { hot: [] }));
    await s.release("v2.0.0", broken({ "1.0.0": "It fails." }));
    s.git("switch", "-qc", "feature", "v1.0.0");
    expect(await s.errors(broken(undefined, { x: [] }))).toEqual([]);
    s.git("switch", "-qf", "hotfix");
    expect(await s.errors(broken(undefined, { hot: [], x: [] }))).toEqual(["collision w"]);
  });

  test("with a word that this line lacks, or without one of its fields, is a note", async () => {
    const s = await withHotfix(
      cmd({ fields: "int32 a = 2;" }),
      cmd({ fields: "reserved 2;" }, { hot: [] }),
    );
    expect(await said(s)).toEqual([
      "note: v1.0.1 shipped hot, which this line lacks.",
      "note: v1.0.1 dropped Cmd.a, which this line still sends.",
    ]);
  });

  test("cannot take a version that announces main's word", async () => {
    const at = (level) => ({ covers: [], announced: `Hello.level >= ${level}` });
    const s = story(TAGS);
    await s.release("v1", cmd());
    await s.release("v2", cmd({}, { wipe: at(5) }));
    s.git("switch", "-qc", "hotfix", "v1");
    expect(await s.errors(cmd({}, { snap: at(6) }))).toEqual(["collision snap"]);
    expect(await s.errors(cmd({}, { snap: at(6), wipe: at(5) }))).toEqual([]);
  });

  test("takes a name for both directions", async () => {
    const s = await withHotfix(cmd(), cmd({}, { hot: [] }));
    const word = { means: "It does hot.", why: "Old ones do not.", covers: [] };
    const reverse = { sends: ["Hello"], words: { hot: word } };
    expect(await said(s, cmd({ reverse, protocol: { sends: ["Cmd"] } }))).toContain(
      "error: hot is new here, but in v1.0.1 it already is a word of the other direction.",
    );
  });

  test("that narrowed a word by force is an error here", async () => {
    const s = await withHotfix(force("start", "stop"), force("stop"), "none");
    expect(await said(s)).toEqual([
      "error: f covers Cmd.f with start, which it does not in v1.0.1.",
    ]);
  });

  test("that froze a provisional word holds main to it, merged or not", async () => {
    const draft = (...commands) => ({
      ...force(),
      words: { f: { covers: force(...commands).words.f, provisional: true } },
    });
    const s = await withHotfix(draft("stop"), force("stop"));
    expect(await s.errors(draft("start", "stop"))).toEqual(["collision f"]);
    const wider = await withHotfix(draft("stop"), force("start", "stop"));
    expect(await wider.errors()).toEqual([]);
    await s.release("v2.0.0", draft("start", "stop"), "none");
    merge(s, "hotfix");
    expect(await s.errors(force("start", "stop"))).toContain("widened f");
  });

  test("has another meaning than a word that is reworded here, unless it had that wording", async () => {
    const worded = (means, reworded) => cmd({}, { w: { covers: [], means, reworded } });
    const s = await withHotfix(cmd(), worded("One."));
    expect(await s.errors(worded("Two.", ["A typo."]))).toEqual(["collision w"]);
    s.git("switch", "-qf", "hotfix");
    await s.release("v1.0.2", worded("Two.", ["A typo."]));
    s.git("switch", "-q", "main");
    expect(await s.errors(worded("Two.", ["A typo."]))).toEqual([]);
  });

  test("is read by its protos, where they changed after its lock", async () => {
    const s = await withHotfix(cmd({ fields: "int32 a = 2;" }), cmd({ fields: "int32 a = 2;" }));
    s.git("switch", "-q", "hotfix");
    s.write(cmd({ fields: "string a = 2;" }));
    s.git("tag", "v1.0.2", s.repo.commit());
    s.git("switch", "-q", "main");
    expect(await s.errors()).toEqual(["collision"]);
  });

  test("that is merged does not make a forced widening green", async () => {
    const s = await withHotfix(force("stop"), { ...force("stop"), harmless: ["Cmd.url"] });
    await s.release("v2.0.0", force("start", "stop"), "none");
    merge(s, "hotfix");
    expect(await s.errors()).toEqual(["widened f"]);
  });

  test("may merge main, which has retired a word in two steps", async () => {
    const retired = {
      ...cmd({ fields: "bool f = 2;" }, { f: { retired: "All have it.", since: "1" } }),
      oldest: "1",
    };
    const all = cmd({ fields: "bool f = 2;" }, { f: [{ use: "Cmd.f", with: "any" }] });
    const s = await withHotfix(all, { ...all, harmless: ["Cmd.url"] });
    await s.release("v2.0.0", { ...retired, harmless: ["Cmd.f"] });
    await s.release("v3.0.0", retired);
    s.git("switch", "-q", "hotfix");
    merge(s, "main");
    expect(await s.errors(retired)).toEqual([]);
  });

  test("is told from main by the pairing, where two types share a last name", async () => {
    const state = (delay, signal, harmless) => ({
      proto: `message Cmd { oneof o { Start start = 1; Stop stop = 2; } }
        message Start { message Options { ${delay} delay = 2; } Options options = 1; }
        message Stop { message Options { ${signal ? `${signal} signal = 2;` : ""} } Options options = 1; }`,
      words: signal ? { signal: ["Stop.Options.signal"] } : {},
      harmless,
    });
    const small = ["Start.Options.delay"];
    const s = await withHotfix(state("int32"), state("int32", "string"));
    await s.release("v2.0.0", state("int64", undefined, small));
    merge(s, "hotfix");
    expect(await s.errors(state("int64", "string", small))).toEqual([]);
    expect(await s.errors(state("int64", "int32", small))).toEqual(["wire-changed"]);
  });
});

describe("a backport", () => {
  const SNAP = { arms: "Snap snap = 12;", types: "message Snap { bool dry = 1; }" };
  const SNAPS = { snap: ["Cmd.snap"] };
  const whole = cmd(
    { ...SNAP, fields: "bool dry = 2;" },
    { ...SNAPS, dry: [only("Cmd.dry", "stop", "snap"), "Snap.dry"] },
  );
  const part = cmd({ fields: "bool dry = 2;" }, { dry: [only("Cmd.dry", "stop")] });
  const incomplete = cmd({ ...SNAP, fields: "bool dry = 2;" }, { ...SNAPS, ...part.words });

  async function backported() {
    const s = story(TAGS);
    await s.release("v1.0.0", cmd());
    await s.release("v2.0.0", cmd({ ...SNAP, types: "message Snap {}" }, SNAPS));
    await s.release("v3.0.0", whole);
    s.git("switch", "-qc", "old", "v1.0.0");
    await s.release("v1.1.0", part);
    s.repo.commit();
    return s;
  }

  test("may leave out what another word guards, and both lines stay green", async () => {
    const s = await backported();
    expect(await s.findings()).toEqual([]);
    s.git("switch", "-q", "main");
    expect(await s.findings()).toEqual([]);
    merge(s, "old");
    expect(await s.errors()).toEqual([]);
  });

  test("must be completed when the command follows", async () => {
    const s = await backported();
    expect(await s.errors(whole)).toEqual([]);
    expect(await s.errors(incomplete)).toContain("collision dry");
    await s.release("v1.2.0", incomplete, "none");
    s.git("switch", "-q", "main");
    expect(await said(s)).toContainEqual(expect.stringMatching(/^error: dry covers .* in v1.2.0/));
  });

  test("is an error once the word that guards the rest is retired", async () => {
    const s = await backported();
    s.git("switch", "-q", "main");
    const words = { ...whole.words, snap: { retired: "All have it.", since: "1" } };
    expect(await s.errors({ ...whole, words, harmless: ["Cmd.snap"], oldest: "1" })).toEqual([
      "collision dry",
    ]);
  });

  test("may not leave out what only the word itself guards", async () => {
    const s = story(TAGS);
    await s.release("v1", cmd());
    await s.release("v2", cmd({ arms: "bool a = 12; bool b = 13;" }, { w: ["Cmd.a", "Cmd.b"] }));
    s.git("switch", "-qc", "old", "v1");
    expect(await s.errors(cmd({ arms: "bool a = 12;" }, { w: ["Cmd.a"] }))).toEqual([
      "collision w",
    ]);
  });
});

test("a word that was narrowed by force and put back needs its releases gone, or broken", async () => {
  const s = story(TAGS);
  const whole = force("start", "stop");
  await s.release("v1.0.0", whole);
  await s.release("v1.1.0", force("stop"), "none");
  await s.release("v1.2.0", { ...force("stop"), harmless: ["Cmd.url"] }, "none");
  const [error] = await s.findings(whole);
  expect([error.rule, goneKeys(error)]).toEqual(["collision", ["v1.1.0", "v1.2.0"]]);
  expect(await s.errors({ ...whole, gone: { "v1.1.0": "No.", "v1.2.0": "No." } })).toEqual([]);
  const broken = (range) => ({
    ...whole,
    words: { f: { covers: whole.words.f, broken: { [range]: "It cannot start." } } },
  });
  expect(await s.errors(broken("1.1.0"))).toEqual(["collision f"]);
  expect(await s.errors(broken("1.1.0 - 1.2.0"))).toEqual([]);
});

test("a field that a release branch took out of a draft is still an addition here", async () => {
  const s = story(TAGS);
  const draft = cmd({ fields: "bool f = 2;" });
  await s.commit(force("stop"));
  s.git("switch", "-qc", "release");
  await s.release("v1", cmd(), "none");
  s.git("switch", "-q", "main");
  expect(await s.errors()).toEqual([]);
  expect(await s.errors(draft)).toEqual(["undeclared"]);
});
