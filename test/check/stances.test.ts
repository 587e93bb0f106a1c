import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { formatLock } from "../../src/contract/lock/writer.js";
import { reviewText } from "../../src/review/report.js";
import { review } from "../../src/review/review.js";
import { folder } from "../support/folder.js";
import {
  errorOf,
  filesOf,
  findingsBetween,
  loadFiles,
  project,
  released,
} from "../support/projects.js";
import { story, TAGS } from "../support/story.js";

const proto = "message Cmd { bool backup = 1; } message Event { bool done = 1; }";
const state = (broken, agent = { announces: ["backup"] }, word = {}) => ({
  proto,
  words: { backup: { covers: ["Cmd.backup"], broken, ...word } },
  agents: { agent },
});
const EMPTY = "It writes empty backups.";
const DISK = { conditional: { backup: "Only with a disk." } };

/** A registry in block YAML, whose `broken` starts on line 7. */
const withBroken = (lines) => ({
  "capabilities.yaml": `format: 1
words:
  backup:
    means: It backs up.
    why: Old agents do not.
    covers: []
    broken:
      ${lines}
`,
});

describe("the registry", () => {
  test.each([
    ["latest: It fails.", 'The range "latest" is not a semver range.'],
    ['"1.5.0, 1.6.0": It fails.', "is not a semver range."],
    ['"": It fails.', 'The range "" is empty.'],
    ['"1.5.0 ||": It fails.', 'has nothing on one side of a "||".'],
    ['">=1.7.3 <1.7.0": It fails.', "has no version in it."],
    ['"1.5.0 1.6.0": It fails.', "has no version in it."],
    ['"1.4.0 || >2 <1": It fails.', "has a part that no version is in: >2 <1"],
    ['"1.7.0-1.7.2": It fails.', 'is one pre-release. Write "1.7.0 - 1.7.2"'],
    ['"1.4.0 || v1.7.0-1.8": It fails.', 'Write "v1.7.0 - 1.8"'],
    ['"1.5.0": TODO', "The reason why 1.5.0 is broken is a placeholder."],
    ['"1.5.0":', '"1.5.0" is empty.'],
    ["“1.5.0”: It fails.", "curly quotes"],
    [">=1.7.0 <1.7.3: It fails.", "Put a range that starts with > in quotes."],
  ])("refuses %s", (line, cause) => {
    const message = errorOf(withBroken(line));
    expect(message).toContain("capabilities.yaml:8:");
    expect(message).toContain(cause);
  });

  test.each(["=1.0.0-0.3.7", "1.0.0-0.3 - 1.1.0", "1.0.0-1", "1.0.0-rc.1.2", ">=1.0.0-0.3"])(
    "takes %s",
    (range) => {
      const { contract } = loadFiles(withBroken(`"${range}": It fails.`));
      expect(contract.words.get("backup").broken).toEqual([{ range, why: "It fails." }]);
    },
  );

  test("has needs name the versions that would be refused all the same", () => {
    const repo = folder({ ...filesOf(state({ "1.5.0": EMPTY })), "m.json": '{ "backup": true }' });
    const needs = (...flags) => repo.capword("needs", "m.json", "--agent", "agent", ...flags);
    expect(needs().out).toBe(`Needs backup.\nAllowed.\nbackup is broken in 1.5.0: ${EMPTY}\n`);
    expect(JSON.parse(needs("--format", "json").out).broken).toEqual([
      { word: "backup", range: "1.5.0", why: EMPTY },
    ]);
    expect(needs("--version", "1.5.0").code).toBe(1);
  });

  test("keeps a range that YAML takes for a number as it was typed", () => {
    const { contract } = loadFiles(withBroken("1.10: It fails.\n      2: It hangs."));
    expect(contract.words.get("backup").broken).toEqual([
      { range: "1.10", why: "It fails." },
      { range: "2", why: "It hangs." },
    ]);
  });

  test.each([
    [
      { announces: ["backup"], ...DISK },
      'agent has backup under both "announces" and "conditional".',
    ],
    [
      { declines: { backup: "It has no disk." }, ...DISK },
      'under both "conditional" and "declines".',
    ],
    [{ conditional: { bakup: "Only with a disk." } }, 'There is no word "bakup". Did you mean'],
    [{ conditional: { backup: "…" } }, "The condition for backup is a placeholder."],
    [{ conditional: ["backup"] }, '"conditional" must be a mapping'],
  ])("refuses the agent %j", (agent, cause) => {
    expect(errorOf(filesOf(state(undefined, agent)))).toContain(cause);
  });

  test("keeps the name of the conditional list free, only where there is one", () => {
    const named = (agent) => state(undefined, agent, { constant: "AGENT_CONDITIONAL_WORDS" });
    expect(errorOf(filesOf(named(DISK)))).toContain("the conditional words of the agent agent");
    expect(project(named()).contract.words.size).toBe(1);
    const agents = { agent: DISK, "agent conditional": { announces: ["backup"] } };
    expect(errorOf(filesOf({ ...state(), agents }))).toContain("AGENT_CONDITIONAL_WORDS");
  });
});

describe("the lock", () => {
  const lockOf = (spec) => formatLock(project(spec).contract);

  test("is as it was where the keys are empty", () => {
    const plain = lockOf(state());
    expect(plain).not.toMatch(/broken|conditional/);
    expect(lockOf(state({}, { announces: ["backup"], conditional: {} }))).toBe(plain);
  });

  test.each([state({ "1.5.0": EMPTY }), state(undefined, DISK)])("holds either", (spec) => {
    const loaded = project(spec);
    const read = released(loaded);
    expect(read.agents).toEqual(loaded.contract.agents);
    expect(read.words.get("backup").broken).toEqual(loaded.contract.words.get("backup").broken);
  });
});

describe("a range", () => {
  const ranges = (all) => state(Object.fromEntries(all.map((range) => [range, EMPTY])));
  const added = (range) => `backup is called broken in "${range}": "${EMPTY}"`;
  const dropped = (part) => `backup has lost the broken range ${part}. The reason was: "${EMPTY}"`;

  test.each([
    [[], ["1.5.0"], [added("1.5.0")]],
    [["1.5.0"], [], [dropped('"1.5.0"')]],
    [["1.5.0"], ["1.5.x"], [added("1.5.x")]],
    [[">=1.7.0"], [">=1.7.0 <1.7.3"], [dropped('">=1.7.0"')]],
    [["1.5.0"], ["1.6.0"], [dropped('"1.5.0"'), added("1.6.0")]],
    [["1.5.0 || 1.6.0"], ["v1.5.0", "=1.6.0"], []],
    [["1.5.0 - 1.5.2"], ["1.5.0", "1.5.1", "1.5.2"], [dropped('"1.5.0 - 1.5.2"')]],
  ])("from %j to %j", (before, after, notes) => {
    const findings = findingsBetween(project(ranges(before)), project(ranges(after)));
    expect(findings.map(({ rule, message }) => [rule, message.split("\n")[0]])).toEqual(
      notes.map((note) => ["exception", note]),
    );
  });

  test("may have its reason edited", () => {
    const edited = project(state({ "1.5.0": "Its backups have no files." }));
    expect(findingsBetween(project(ranges(["1.5.0"])), edited)).toEqual([]);
  });

  test("stays when its word is retired, and the floor must pass it", () => {
    const retired = state({ "1.5.0": EMPTY }, {}, { retired: "Every agent has it." });
    const after = project({ ...retired, harmless: ["Cmd.backup"] });
    const findings = findingsBetween(project(ranges(["1.5.0"])), after);
    expect(findings.map(({ rule }) => rule)).toContain("unguarded");
    expect(after.contract.words.get("backup").broken).toMatchObject([{ range: "1.5.0" }]);
  });

  test("is shown once, however many releases follow", async () => {
    const repo = story(TAGS);
    await repo.release("v1", state());
    await repo.release("v2", ranges(["1.0.0"]));
    await repo.release("v3", ranges(["2.0.0"]));
    repo.git("commit", "--allow-empty", "-m", "Go on");
    expect(await repo.findings()).toEqual([]);
    const findings = await repo.findings(state());
    expect(findings.map(({ message }) => message.split("\n")[0])).toEqual([dropped('"2.0.0"')]);
  });

  test("that is dropped is shown though a release has broken the word's promise", async () => {
    const repo = story(TAGS);
    await repo.release("v1", state());
    await repo.release(
      "v2",
      state({ "1.0.0": EMPTY }, undefined, { means: "It is more." }),
      "none",
    );
    const findings = await repo.findings(state());
    expect(findings.map(({ message }) => message.split("\n")[0])).toEqual([dropped('"1.0.0"')]);
  });

  test("that a merged line released is shown beside another that is dropped", async () => {
    const repo = story(TAGS);
    await repo.release("v1", ranges(["1.0.0"]));
    repo.git("checkout", "-b", "hotfix");
    await repo.release("v1.1", ranges(["1.0.0", "1.0.1"]));
    repo.git("checkout", "main");
    await repo.release("v2", state({ "1.0.0": EMPTY }, undefined, { since: "1.0.0" }), "none");
    repo.git("merge", "-s", "ours", "-m", "Merge", "hotfix");
    const findings = await repo.findings(state());
    expect(findings.map(({ message }) => message.split("\n")[0]).sort()).toEqual([
      dropped('"1.0.0"'),
      dropped('"1.0.1"'),
    ]);
  });

  test("and a condition work under reverse", async () => {
    const reverse = (broken) => ({
      ...state(),
      reverse: {
        sends: ["Event"],
        words: { done: { means: "It reads.", why: "It did not.", covers: ["Event.done"], broken } },
        platforms: { cloud: { conditional: { done: "Only in Europe." } } },
      },
    });
    const repo = story(TAGS);
    await repo.release("v1", reverse());
    const [note, ...rest] = await repo.findings(reverse({ "3.x": "It loses them." }));
    expect(rest).toEqual([]);
    expect(note.message).toContain("The gate will treat those platforms as lacking the word.");
    expect(repo.project.read("capabilities.yaml").split("\n")[note.line - 1]).toContain('"3.x"');
    expect(errorOf(filesOf(reverse({ new: "It loses them." })))).toContain("not a semver range");
  });
});

describe("a conditional word", () => {
  test("is decided, and the advice for one that is not offers it", () => {
    expect(findingsBetween(undefined, project(state(undefined, DISK)))).toEqual([]);
    const [{ rule, fix }] = findingsBetween(undefined, project(state(undefined, {})));
    expect([rule, fix]).toEqual(["undecided", expect.stringContaining('"conditional"')]);
  });

  test("is missing for needs, which gives the condition", () => {
    const repo = folder({ ...filesOf(state(undefined, DISK)), "m.json": '{ "backup": true }' });
    const needs = (...flags) => repo.capword("needs", "m.json", "--agent", "agent", ...flags);
    expect(needs()).toMatchObject({
      code: 1,
      out: expect.stringContaining("backup depends on the host or the build: Only with a disk."),
    });
    expect(JSON.parse(needs("--format", "json").out).conditional).toEqual([
      { word: "backup", condition: "Only with a disk." },
    ]);
  });

  test("is shown by diff where a build moves it", async () => {
    const [always, never] = [{ announces: ["backup"] }, { declines: { backup: "No disk." } }];
    const repo = story(TAGS);
    await repo.release("v1", { ...state(), agents: { a: always, b: DISK, c: DISK, d: never } });
    repo.write({ ...state(), agents: { a: DISK, b: always, c: never, d: DISK } });
    const shown = await review({ cwd: repo.project.path });
    const lines = reviewText(shown, { sourceLine: () => undefined }).split("\n");
    expect(lines.filter((line) => line.includes(" now "))).toEqual([
      "a now announces backup on a condition, which it always announced. The condition is: Only with a disk.",
      "b now announces backup, which it announced on a condition. The condition was: Only with a disk.",
      "c now declines backup, which it announced on a condition. The condition was: Only with a disk. The reason to decline is: No disk.",
      "d now announces backup on a condition, which it declined. The condition is: Only with a disk. The reason to decline was: No disk.",
    ]);
  });

  test("is added by add, and shown by explain and diff", async () => {
    const repo = story(TAGS);
    await repo.release("v1", state({ "1.5.0": EMPTY }));
    const { project: root } = repo;
    root.write({ "capabilities.yaml": stringify(parse(root.read("capabilities.yaml"))) });
    root.edit("t.proto", "backup = 1;", "backup = 1; bool gpu = 2;");
    const add = (...flags) =>
      root.capword("add", "gpu", "--means", "It has a card.", "--why", "It fails.", ...flags);
    expect(add("--conditional", "agent").err).toContain("write AGENT=CONDITION.");
    expect(add("--conditional", "agent=Only with a card.").code).toBe(0);
    expect(parse(root.read("capabilities.yaml")).agents.agent).toEqual({
      announces: ["backup"],
      conditional: { gpu: "Only with a card." },
    });
    const explained = (name) => root.capword("explain", name).out;
    expect(explained("AGENT_CONDITIONAL_WORDS")).toMatch(
      /^gpu\n.*Conditional for +agent: Only with a card\./s,
    );
    expect(explained("backup")).toMatch(/Broken in +1\.5\.0: It writes empty backups\./);
    expect((await review({ cwd: root.path })).verdicts).toMatchObject([
      { refused: [], refusedOnSomeHosts: ["agent"] },
    ]);
  });
});
