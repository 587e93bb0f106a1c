// What a word says of itself is held to every release too: on other lines, and after a forced one.
import { describe, expect, test } from "vitest";
import { only } from "../support/projects.js";
import { HISTORY, story, TAGS } from "../support/story.js";

const state = (words, rest = {}) => ({
  proto: `message Cmd { bool f = 1; oneof o { bool start = 2; bool stop = 3; } }
    message Hello { bool a = 1; bool b = 2; uint32 level = 3; }`,
  protocol: { sends: ["Cmd"], receives: ["Hello"] },
  words,
  ...rest,
});
const NARROW = { covers: [only("Cmd.f", "stop")] };
const WIDE = { covers: [only("Cmd.f", "start", "stop")] };
const by = (announced, keys = {}) => ({ covers: [], announced, ...keys });
const said = async (s, next) =>
  (await s.findings(next)).map(({ rule, message }) => `${rule}: ${message.split("\n")[0]}`);

describe("a hotfix's announcement", () => {
  async function afterHotfix(words) {
    const s = story(TAGS);
    await s.release("v1", state({ w: NARROW }));
    s.git("switch", "-qc", "hotfix");
    await s.release("v1.1", state({ w: NARROW, ...words }));
    s.git("switch", "-q", "main");
    return (ours) => s.errors(state({ w: NARROW, ...ours }));
  }

  test("of a new word cannot announce another here", async () => {
    const errors = await afterHotfix({ hot: by("Hello.a"), five: by("Hello.level >= 5") });
    expect(await errors({ x: by("Hello.a") })).toEqual(["collision x"]);
    expect(await errors({ w: { ...NARROW, announced: "Hello.a" } })).toEqual(["collision w"]);
    expect(await errors({ x: by("Hello.level >= 4") })).toEqual(["collision x"]);
    expect(await errors({ x: by("Hello.level >= 6"), y: by("Hello.b") })).toEqual([]);
    expect(await errors({ hot: by("Hello.a") })).toEqual([]);
    expect(await errors({ x: by("Hello.a", { tightens: "They have it." }) })).toEqual([]);
  });

  test("of an old word cannot either", async () => {
    const errors = await afterHotfix({ w: { ...NARROW, announced: "Hello.a" } });
    expect(await errors({ x: by("Hello.a") })).toEqual(["collision x"]);
    expect(await errors({ w: { ...NARROW, announced: "Hello.a" } })).toEqual([]);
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
      state({ w: { ...WIDE, announced: "Hello.a", examples } }),
    );
    expect(await s.errors(state({ w: { ...NARROW, announced: "Hello.b" } }))).toEqual([
      "redefined w",
    ]);
    expect(await said(s, state({ w: { ...NARROW, announced: "Hello.a" } }))).toEqual([
      expect.stringMatching(/^exception: An example of w was deleted/),
    ]);
  });

  test("an announcement that was changed by force goes back", async () => {
    const s = await forced(state({ w: by("Hello.a") }), state({ w: by("Hello.b") }));
    expect(await s.errors()).toEqual(["redefined w"]);
    expect(await s.errors(state({ w: by("Hello.a") }))).toEqual([]);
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
