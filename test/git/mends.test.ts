// What a word says of itself is held to every release too: on other lines, and after a forced one.
import { describe, expect, test } from "vitest";
import { only } from "../support/projects.js";
import { HISTORY, isLackNote, story, TAGS } from "../support/story.js";

const state = (words, rest = {}) => ({
  proto: `message Cmd { bool f = 1; oneof o { bool start = 2; bool stop = 3; } }
    message Hello { uint32 a = 1; uint32 b = 2; uint32 level = 3; Inner inner = 4; }
    message Inner { uint32 up = 1; }`,
  protocol: { sends: ["Cmd"], receives: ["Hello"] },
  words,
  ...rest,
});
const NARROW = { covers: [only("Cmd.f", "stop")] };
const WIDE = { covers: [only("Cmd.f", "start", "stop")] };
const by = (announced, keys = {}) => ({ covers: [], announced, ...keys });
const said = async (s, next) =>
  (await s.findings(next)).map(({ rule, message }) => `${rule}: ${message.split("\n")[0]}`);
const advice = async (s) =>
  (await s.findings()).filter(({ severity }) => severity === "error").map(({ fix }) => fix);

describe("a hotfix's announcement", () => {
  async function afterHotfix(words) {
    const s = story(TAGS);
    await s.release("v1", state({ w: NARROW }));
    s.git("switch", "-qc", "hotfix");
    await s.release("v1.1", state({ w: NARROW, ...words }));
    s.git("switch", "-q", "main");
    return async (ours) =>
      (await s.findings(state({ w: NARROW, ...ours })))
        .filter((each) => each.rule === "collision" && !isLackNote(each))
        .map(({ severity, word }) => `${severity} ${word}`);
  }

  test("of a new word cannot announce another here, and a doubt is a note", async () => {
    const found = await afterHotfix({ hot: by("Hello.a & 0x1"), five: by("Hello.level >= 5") });
    const five = by("Hello.level >= 5");
    expect(await found({ x: by("Hello.a & 0x1") })).toEqual(["error x"]);
    expect(await found({ w: { ...NARROW, announced: "Hello.a & 0x1" } })).toEqual(["error w"]);
    expect(await found({ x: by("Hello.level >= 4") })).toEqual(["error x"]);
    expect(await found({ x: by("Hello.level = 5") })).toEqual(["error x"]);
    expect(await found({ x: by("Hello.level >= 6") })).toEqual(["error x"]);
    expect(await found({ x: by("Hello.a & 0x1", { tightens: "They have it." }) })).toEqual([
      "error x",
    ]);
    expect(await found({ five, x: by("Hello.level >= 6"), y: by("Hello.b & 0x1") })).toEqual([]);
  });

  test("comes along with its word", async () => {
    const found = await afterHotfix({ hot: by("Hello.a & 0x1") });
    expect(await found({ hot: by("Hello.a & 0x1") })).toEqual([]);
    expect(await found({ hot: by("Hello.b & 0x1") })).toEqual(["error hot"]);
    expect(await found({ hot: [] })).toEqual(["error hot"]);
  });

  test("of an old word cannot announce another either", async () => {
    const found = await afterHotfix({ w: { ...NARROW, announced: "Hello.a & 0x1" } });
    expect(await found({ x: by("Hello.a & 0x1") })).toEqual(["error x"]);
    expect(await found({ w: { ...NARROW, announced: "Hello.a & 0x1" } })).toEqual([]);
  });

  test("of an old word is the only one that the word may get here", async () => {
    const found = await afterHotfix({ w: { ...NARROW, announced: "Hello.level >= 12" } });
    expect(await found({})).toEqual([]);
    expect(await found({ w: { ...NARROW, announced: "Hello.b & 0x1" } })).toEqual(["error w"]);
    expect(await found({ w: { ...NARROW, announced: "Hello.level >= 10" } })).toEqual(["error w"]);
  });

  test("that was forced against this line's is mended by retiring, and both stay taken", async () => {
    const s = story(TAGS);
    await s.release("v1", state({ w: [] }));
    s.git("switch", "-qc", "hotfix");
    await s.release("v1.1", state({ w: by("Hello.a & 0x1") }));
    s.git("switch", "-q", "main");
    await s.release("v2", state({ w: by("Hello.b & 0x1") }), "none");
    expect(await advice(s)).toEqual([expect.stringContaining("Retire w")]);
    s.repo.commit();
    expect(await s.errors()).toEqual(["collision w"]);
    s.git("merge", "-q", "--no-edit", "-s", "ours", "hotfix");
    expect(await s.errors()).toEqual(["collision w"]);
    expect(await advice(s)).toEqual([expect.stringContaining("Retire the word")]);

    const w = by("Hello.b & 0x1", { retired: "Two lines announce it in two ways." });
    const expectTaken = async () => {
      expect(await s.errors(state({ w, x: by("Inner.up & 0x1") }))).toEqual([]);
      expect(await s.errors(state({ w, x: by("Hello.a & 0x1") }))).toEqual(["collision x"]);
    };
    await expectTaken();
    await s.release("v3", state({ w }));
    await expectTaken();
  });

  test("is kept by a word that retires, where this line released no other", async () => {
    const s = story(TAGS);
    await s.release("v1", state({ w: [] }));
    s.git("switch", "-qc", "hotfix");
    await s.release("v1.1", state({ w: by("Hello.a & 0x1") }));
    s.git("switch", "-q", "main");
    await s.release("v2", state({ w: [], y: [] }));
    s.git("merge", "-q", "--no-edit", "-s", "ours", "hotfix");
    const retiredAs = (use) => state({ w: by(use, { retired: "It is unused." }), y: [] });
    expect(await s.errors(retiredAs("Hello.a & 0x1"))).toEqual([]);
    expect(await s.errors(retiredAs("Hello.b & 0x1"))).toEqual(["redefined w"]);
    expect(await advice(s)).toEqual([expect.stringContaining("Put it back")]);
  });

  test("binds although the word is provisional", async () => {
    const s = story(TAGS);
    const draft = (use) => state({ w: by(use, { provisional: true }) });
    await s.release("v1", draft(undefined));
    s.git("switch", "-qc", "hotfix");
    await s.release("v1.1", draft("Hello.a & 0x1"));
    expect(await s.errors(draft("Hello.b & 0x1"))).toEqual(["redefined w"]);
    expect(await s.errors(draft(undefined))).toEqual(["redefined w"]);
    s.git("switch", "-qf", "main");
    expect(await s.errors(draft("Hello.b & 0x1"))).toEqual(["collision w"]);
    expect(await s.errors(draft("Hello.a & 0x1"))).toEqual([]);
  });

  test("is told from one of the same number in another message", async () => {
    const found = await afterHotfix({
      w: { ...NARROW, announced: "Hello.a & 0x1" },
      hot: by("Inner.up & 0x1"),
    });
    expect(await found({ w: { ...NARROW, announced: "Inner.up & 0x1" } })).toEqual(["error w"]);
  });

  test("is no alarm for a word that both lines inherited", async () => {
    const s = story(TAGS);
    const five = by("Hello.level >= 5");
    await s.release("v1", state({ five }));
    await s.release("v2", state({ five, six: by("Hello.level >= 6") }));
    s.git("switch", "-qc", "old", "v1");
    expect(await s.findings(state({ five }))).toEqual([]);
  });
});

test("a word that two lines reworded keeps both reasons when they are merged", async () => {
  const s = story(TAGS);
  const worded = (means, ...reworded) => state({ w: { ...NARROW, means, reworded } });
  await s.release("v1", worded("One."));
  s.git("switch", "-qc", "hotfix");
  await s.release("v1.1", worded("Two.", "Hot."));
  s.git("switch", "-q", "main");
  await s.release("v2", worded("Three.", "Main."));
  s.git("merge", "-q", "--no-edit", "-s", "ours", "hotfix");
  expect(await s.errors(worded("Three.", "Main."))).toEqual(["redefined w"]);
  expect(await s.errors(worded("Three.", "Hot.", "Main."))).toEqual([]);
  expect(await said(s, worded("Four.", "Main.", "Hot."))).toContainEqual(
    expect.stringMatching(/^exception: w is reworded from "Three." to "Four."/),
  );
  await s.release("v3", worded("Three.", "Main.", "Hot."));
  expect(await s.errors(worded("Four.", "Hot.", "Main."))).toEqual(["redefined w"]);
});

test("two lines that released the same reasons in two orders can be merged", async () => {
  const s = story(TAGS);
  const worded = (means, ...reworded) => state({ w: { ...NARROW, means, reworded } });
  await s.release("v1", worded("One."));
  s.git("switch", "-qc", "hotfix");
  await s.release("v1.1", worded("Two.", "Hot.", "Main."));
  s.git("switch", "-q", "main");
  await s.release("v2", worded("Two.", "Main.", "Hot."));
  s.git("merge", "-q", "--no-edit", "-s", "ours", "hotfix");
  expect(await s.errors()).toEqual([]);
  expect(await s.errors(worded("Two.", "Main.", "Main."))).toContain("redefined w");
});

test("at its own tag, a word that another line has is called released", async () => {
  const s = story(TAGS);
  await s.release("v1", state({}));
  s.git("switch", "-qc", "hotfix");
  await s.release("v1.1", state({ w: by("Hello.a & 0x1") }));
  s.git("switch", "-q", "main");
  await s.force(state({ w: by("Hello.b & 0x1") }));
  expect(await advice(s)).toEqual([expect.stringContaining("Give this word another name")]);
  s.git("tag", "v2");
  expect(await advice(s)).toEqual([expect.stringContaining("Retire the word")]);
});

test("a hotfix's bits and this line's bounds on one field are a doubt", async () => {
  const told = async (released, use) => {
    const s = story(TAGS);
    await s.release("v1", state({}));
    s.git("switch", "-qc", "hotfix");
    const old = Object.fromEntries(released.map((each, at) => [`w${at}`, by(each)]));
    await s.release("v2", state(old));
    s.git("switch", "-q", "main");
    return (await s.findings(state({ x: by(use) })))
      .filter(({ rule, word }) => rule === "collision" && word === "x")
      .map(({ severity }) => severity);
  };
  const bits = ["Hello.level & 0x1", "Hello.level & 0x2"];
  expect(await told(bits, "Hello.level >= 3")).toEqual(["note"]);
  expect(await told(["Hello.level >= 3"], "Hello.level & 0x2")).toEqual(["note"]);
  expect(await told(bits, "Hello.level & 0x4")).toEqual([]);
});

describe("after two lines that collided are merged", () => {
  const RETIRED = { retired: "Two lines differ." };
  async function merged(hotfix, main) {
    const s = story(TAGS);
    await s.release("v1", state({}));
    s.git("switch", "-qc", "hotfix");
    await s.release("v1.1", state(hotfix));
    s.repo.commit();
    s.git("switch", "-q", "main");
    await s.release("v2", state(main), "none");
    s.git("merge", "-q", "--no-edit", "-s", "ours", "hotfix");
    const merge = s.git("rev-parse", "--short=7", "HEAD").trim();
    s.repo.commit();
    return { s, merge };
  }

  test("two words on one bit are both retired, and the bit stays taken", async () => {
    const [live, retired] = [by("Hello.a & 0x1"), by("Hello.a & 0x1", RETIRED)];
    const { s, merge } = await merged({ h: { ...live, means: "Hot." } }, { m: live });
    const [removed] = (await s.findings()).filter(({ rule }) => rule === "removed");
    expect(removed.message).toContain(`commit ${merge} brought it in`);
    expect(removed.fix).toContain("announced: Hello.a & 0x1");

    const h = { ...retired, means: "Hot." };
    await expect(s.errors(state({ m: live, h }))).rejects.toThrow("retire both");
    expect(await s.errors(state({ m: retired, h }))).toEqual([]);
    await s.release("v3", state({ m: retired, h }));
    s.repo.commit();
    expect(await s.errors()).toEqual([]);
    await expect(s.errors(state({ m: retired, h, x: live }))).rejects.toThrow("already announced");
  });

  test("a word with two covers is a collision, in place of widened and narrowed", async () => {
    const { s } = await merged(
      { w: { covers: [only("Cmd.f", "start")], tightens: "It is unsent." } },
      { w: NARROW },
    );
    expect(await s.errors()).toEqual(["collision w", "tightened w"]);
    expect((await advice(s))[0]).toMatch(/^Agents have both meanings. Retire/);
    for (const w of [WIDE, { covers: [only("Cmd.f", "start")] }, { covers: [] }]) {
      const errors = (await s.errors(state({ w }))).filter((each) => each !== "tightened w");
      expect(errors).toEqual(["collision w"]);
    }
    expect(
      await s.errors(
        state({ w: { covers: [], ...RETIRED }, x: { ...WIDE, tightens: "It is unsent." } }),
      ),
    ).toEqual([]);
  });

  test("a word on a lower version than the other line's is told to retire", async () => {
    const [b, c] = [by("Hello.level >= 2", { means: "Hot." }), by("Hello.level >= 3")];
    const { s } = await merged({ b }, { c });
    s.write(state({ b, c }));
    expect(await advice(s)).toEqual([expect.stringMatching(/^Retire b/)]);
    expect(await s.errors(state({ b: { ...b, ...RETIRED }, c }))).toEqual([]);
  });

  test("a word with two meanings is retired with that of this line", async () => {
    const meaning = (means, keys) => ({ w: { covers: [], means, ...keys } });
    const { s } = await merged(meaning("Hot."), meaning("Main."));
    expect(await advice(s)).toEqual([expect.stringMatching(/^Agents have both meanings. Retire/)]);
    expect(await s.errors(state(meaning("Main.", RETIRED)))).toEqual([]);
    expect(await s.errors(state(meaning("Hot.")))).toEqual(["collision w"]);
  });
});

describe.each([TAGS, HISTORY])("released by %j", (released) => {
  async function forced(...states) {
    const s = story(released);
    for (const [index, each] of states.entries()) await s.release(`v${index}`, each, "none");
    s.repo.commit();
    return s;
  }

  test("a mend keeps the announcement that the forced release gave, and shows a lost example", async () => {
    const examples = [{ send: { f: true, start: true } }];
    const s = await forced(
      state({ w: NARROW }),
      state({ w: { ...WIDE, announced: "Hello.a & 0x1", examples } }),
    );
    expect(await s.errors(state({ w: { ...NARROW, announced: "Hello.b & 0x1" } }))).toEqual([
      "redefined w",
    ]);
    expect(await said(s, state({ w: { ...NARROW, announced: "Hello.a & 0x1" } }))).toEqual([
      expect.stringMatching(/^exception: An example of w was deleted/),
    ]);
  });

  test("an announcement that was changed by force goes back", async () => {
    const s = await forced(state({ w: by("Hello.a & 0x1") }), state({ w: by("Hello.b & 0x1") }));
    expect(await s.errors()).toEqual(["redefined w"]);
    expect(await s.errors(state({ w: by("Hello.a & 0x1") }))).toEqual([]);

    const reused = state({ w: by("Hello.a & 0x1"), x: by("Hello.b & 0x1") });
    expect(await s.errors(reused)).toEqual(["collision x"]);
    await s.release("v2", state({ w: by("Hello.a & 0x1") }));
    await s.release("v3", state({ w: by("Hello.a & 0x1"), y: [] }));
    expect(await s.errors({ ...reused, words: { ...reused.words, y: [] } })).toEqual([
      "collision x",
    ]);
  });

  test("a word that was forced in on a released version gets a higher one, or retires", async () => {
    const w = by("Hello.level >= 5");
    const s = await forced(state({ w }), state({ w, x: w }));
    expect(await s.errors()).toEqual(["widened w"]);
    expect(await s.errors(state({ w, x: by("Hello.level >= 6") }))).toEqual([]);
    expect(await s.errors(state({ w, x: { ...w, retired: "It was wrong." } }))).toEqual([]);
  });

  test("a tightens that comes after its word is shown", async () => {
    const s = await forced(state({}), state({ w: ["Cmd.stop"] }));
    expect(await s.errors()).toEqual(["tightened w"]);
    expect(await said(s, state({ w: { covers: ["Cmd.stop"], tightens: "All have it." } }))).toEqual(
      ['exception: w may refuse messages that are sent today: "All have it."'],
    );
  });

  test("a range that a gone release brought is not dropped in silence", async () => {
    const s = await forced(
      state({ w: NARROW }),
      state({ w: { ...NARROW, broken: { "1.0.0": "It fails." } } }),
    );
    expect(await said(s, state({ w: NARROW }, { gone: { v1: "It was pulled." } }))).toContain(
      'exception: w has lost the broken range "1.0.0". The reason was: "It fails."',
    );
  });

  test("a provisional word's note has its new meaning", async () => {
    const meaning = (means) => state({ w: { ...NARROW, means, provisional: true } });
    expect(await said(await forced(meaning("It stops.")), meaning("It halts."))).toEqual([
      'exception: The provisional word w no longer means "It stops." It now means "It halts."',
    ]);
  });
});
