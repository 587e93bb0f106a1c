import { describe, expect, test } from "vitest";
import { hasBrowser, inBrowser } from "../support/browser.js";
import { example, releasedExample } from "../support/folder.js";
import { rendered } from "../support/markdown.js";

const [LXC, REINSTALL, HARDWARE] = ["proxmox.lxc", "proxmox.lxc.reinstall", "proxmox.lxc.hardware"];
const ALL = [LXC, REINSTALL, HARDWARE];
const LONG_AGO = "2020-01-01T00:00:00Z";
const agent = (id, version, words, seen) => JSON.stringify({ id, version, words, seen });
const drift = (repo, agents, ...args) =>
  repo.capwordWith({ input: agents.join("\n") }, "drift", "-", ...args);

function judged(repo, agents, ...args) {
  const { code, out } = drift(repo, agents, "--format", "json", ...args);
  const report = JSON.parse(out);
  return {
    code,
    report,
    found: report.findings.map(({ severity, rule, word }) =>
      [severity, rule, word].filter(Boolean).join(" "),
    ),
  };
}

const released = releasedExample();

test("three views that agree are green, and say what was read", () => {
  const { code, report } = judged(released, [agent("a", "1.6.0", ALL)]);
  expect([code, report]).toMatchObject([
    0,
    { against: expect.stringMatching(/^main/), agents: 1, findings: [] },
  ]);
  expect(report.words).toMatchObject(
    ALL.toSorted().map((word) => ({ word, registry: true, released: true, live: 1 })),
  );
});

test("a rollout is a note, which counts unseen agents apart", () => {
  const { code, report, found } = judged(released, [
    agent("a", "1.10.0", ALL),
    agent("b", "1.5.10", [LXC, REINSTALL], LONG_AGO),
    agent("c", "1.5.9", [LXC, REINSTALL]),
  ]);
  expect([code, found, report.agents, report.silent]).toEqual([
    0,
    [`note fleet-behind ${HARDWARE}`],
    3,
    1,
  ]);
  expect(report.findings[0].message).toMatch(
    /2 agents \(1 unseen\) on 1.5.9 and 1.5.10.*refused .* with get_hardware/s,
  );
});

test("each mismatch is an error, and comes first", () => {
  const repo = releasedExample()
    .edit("capabilities.yaml", "[start, stop]", "[start]")
    .edit("capabilities.yaml", /.*stop: \{\}.*\n.*\n/, "")
    .edit("capabilities.yaml", "by replacing it", "in place")
    .edit("capabilities.yaml", /proxmox\.lxc\.hardware/g, "branch.word");
  const agents = [
    agent("a", "1.6.0", [...ALL, "branch.word", "proxmox.lcx"]),
    agent("b", "1.3.0", []),
  ];
  const { code, report, found } = judged(repo, agents);
  expect(code).toBe(1);
  expect(found.sort()).toEqual([
    ...ALL.toSorted().map((word) => `error registry-behind ${word}`),
    "error release-behind branch.word",
    "error unrecorded proxmox.lcx",
  ]);
  expect(report.findings.find(({ rule }) => rule === "unrecorded")).toMatchObject({
    line: 1,
    fix: expect.stringContaining(`Did it mean ${LXC}?`),
  });
  expect(drift(released, agents).out).toMatch(
    /^Registry.*error\[unrecorded\].*\nWord .*note\[fleet-behind\]/s,
  );
});

test("a reworded word is not behind, and one that nobody announces is no error", () => {
  const repo = releasedExample()
    .edit("capabilities.yaml", "by replacing it.", "by its replacement.\n    reworded: [Clearer.]")
    .edit(
      "capabilities.yaml",
      "words:\n",
      "words:\n  next: { means: It will., why: It does not., covers: [] }\n",
    );
  expect(judged(repo, [agent("a", "1.6.0", ALL)]).found).toEqual([]);
});

test("a version that does not predict its words is a note", () => {
  const { found } = judged(released, [
    agent("a", "1.6.0", ALL),
    agent("b", "1.6.0", [LXC, HARDWARE]),
    agent("c", "1.5.0", ALL),
    agent("d", "1.6.0-rc.1", ALL),
    agent("e", "dev", ALL),
  ]);
  expect(found.sort()).toEqual([
    `note fleet-behind ${REINSTALL}`,
    "note inconsistent",
    `note inconsistent ${HARDWARE}`,
    `note inconsistent ${REINSTALL}`,
  ]);
});

test("--retire lists who lacks the word, unseen ones included", () => {
  const agents = [agent("a", "1.6.0", ALL), agent("asleep", "1.4.0", [LXC], LONG_AGO)];
  expect(drift(released, agents, "--retire", LXC)).toMatchObject({
    code: 0,
    out: expect.stringContaining("can be retired"),
  });
  expect(drift(released, agents, "--retire", HARDWARE)).toMatchObject({
    code: 1,
    out: expect.stringMatching(/asleep +1.4.0 +2020-01-01 00:00 UTC \(unseen\)/),
  });
});

test.each([
  ["only unseen agents", released, [agent("a", "1", [], LONG_AGO)], [], "older than --max-age 30d"],
  ["no records", released, [], [], "has no records"],
  ["no release", example().init(), [agent("a", "1", [])], [], "no released lock"],
  [
    "a bad age",
    released,
    [agent("a", "1", [])],
    ["--max-age", "30"],
    "write a number and m, h, d or w",
  ],
  [
    "an unknown word to retire",
    released,
    [agent("a", "1", [])],
    ["--retire", "proxmox.lcx"],
    `Did you mean ${LXC}?`,
  ],
  [
    "two words to retire",
    released,
    [agent("a", "1", [])],
    ["--retire", LXC, "--retire", HARDWARE],
    "Give one word",
  ],
  [
    "a missing file",
    released,
    [agent("a", "1", [])],
    ["absent.csv"],
    "absent.csv: Cannot read this export",
  ],
])("it is not green with %s", (_, repo, agents, args, expected) => {
  expect(drift(repo, agents, ...args)).toEqual({
    code: 2,
    out: "",
    err: expect.stringContaining(expected),
  });
});

describe("an announcement stays text", () => {
  const EVIL = '<img src=x onerror="document.title=1">|[a](b)\u001b[2J\n::error::x\r`*';
  const SHOWN = '<img src=x onerror="document.title=1">|[a](b)\\u{1b}[2J\\u{a}::error::x\\u{d}`*';
  const agents = [
    agent(EVIL, EVIL, [EVIL]),
    agent("a", "1.10.0", ALL),
    agent("b", "1.9.0", ALL),
    agent("c", "1.9.0", [LXC]),
  ];
  const as = (format) => drift(released, agents, "--retire", LXC, "--format", format).out;

  test("on a terminal and in annotations", () => {
    expect(as("text")).toContain(SHOWN);
    for (const format of ["text", "github"])
      expect(as(format)).not.toMatch(/[^\P{Cc}\n]|^\s*::error::x/mu);
  });

  test("in Markdown", () => {
    const { tags, rows } = rendered(as("markdown"));
    expect([tags.has("img"), tags.has("a"), rows[1][0], rows.at(-1)]).toEqual([
      false,
      false,
      SHOWN,
      [SHOWN, SHOWN, "unknown"],
    ]);
  });

  test.skipIf(!hasBrowser())("in a browser, which shows the heat map", async () => {
    released.write({ "drift.html": as("html") });
    const seen = await inBrowser(`${released.path}/drift.html`, (page) =>
      page.evaluate(() => ({
        foreign: document.querySelectorAll("img, script, link, a").length,
        versions: [...document.querySelectorAll("#heat thead th")].map(
          (cell) => cell.firstChild.textContent,
        ),
        last: [...document.querySelectorAll("#heat tbody tr:last-child td")].map((cell) => [
          cell.textContent,
          getComputedStyle(cell).backgroundColor,
        ]),
      })),
    );
    expect([seen.foreign, seen.versions]).toEqual([0, ["Word", "1.9.0", "1.10.0", SHOWN]]);
    expect(seen.last.map(([text]) => text)).toEqual(["50%", "100%", "0%"]);
    expect(new Set(seen.last.map(([, colour]) => colour)).size).toBe(3);
  });
});

test("an agent below oldest fails, as does one whose version has no number", () => {
  const repo = releasedExample().edit("capabilities.yaml", "format: 1", "$&\noldest: 1.6");
  const current = agent("a", "agent-v1.10.0", ALL);
  expect(judged(repo, [current]).code).toBe(0);
  const { code, report } = judged(repo, [
    current,
    agent("b", "1.5.9", [LXC, REINSTALL], LONG_AGO),
    agent("c", "nightly", ALL),
  ]);
  expect([code, report.findings[0].rule]).toEqual([1, "outdated"]);
  expect(report.findings[0].message).toContain(
    "leaves out 2 agents (1 unseen) on 1.5.9 and nightly",
  );
});

test("of records in no known order, the one below oldest counts", () => {
  const repo = releasedExample().edit("capabilities.yaml", "format: 1", "$&\noldest: 1.6");
  const records = ["1.5.9", "1.10.0"].map((version) => agent("a", version, ALL));
  for (const fleet of [records, [...records].reverse()]) {
    const { code, report } = judged(repo, fleet);
    expect([code, report.findings[0].rule]).toEqual([1, "outdated"]);
    expect(report.disputed).toEqual(fleet === records ? { agents: 1, examples: ["a"] } : undefined);
  }
});
