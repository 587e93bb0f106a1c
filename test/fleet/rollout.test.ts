import { Readable } from "node:stream";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { drift, InputError } from "../../src/api/index.js";
import * as command from "../../src/drift/drift.js";
import { parseMinimum, shareOf } from "../../src/drift/fleet/rollout.js";
import { driftHtml } from "../../src/drift/report/html.js";
import { closingLines, driftMarkdown, driftText } from "../../src/drift/report/text.js";
import { hasBrowser, inBrowser } from "../support/browser.js";
import { folder } from "../support/folder.js";
import { rendered } from "../support/markdown.js";

const REGISTRY = `format: 1
protocol: { sends: [Cmd] }
words:
  base: { means: It works., why: It does not., covers: [], since: 1.0.0 }
  backup:
    since: 1.5.0
    means: It backs up.
    why: It does not.
    covers: []
    broken:
      "1.5.0": It writes empty backups.
      ">=1.7.0 <1.7.3": It skips the last volume.
  gpu: { means: It has a card., why: It has none., covers: [], since: 1.8.0 }
agents:
  agent:
    announces: [base, backup]
    conditional: { gpu: Only on a host that has a card. }
reverse:
  sends: [Event]
  words:
    usage: { means: It records usage., why: It drops it., covers: [] }
`;
const repo = folder({
  "capabilities.yaml": REGISTRY,
  "a.proto": 'syntax = "proto3"; message Cmd {} message Event {}',
}).init();
repo.generate();
repo.commit();

const csv = (...rows) => ["id,version,words,tenant,seen", ...rows].join("\n");
const from = (text) => ({ cwd: repo.path, stdin: Readable.from([Buffer.from(text)]) });
const ask = (text, options = {}) => drift(["-"], { ...from(text), ...options });
const brief = async (text, options = {}) =>
  (await command.drift(["-"], { ...from(text), ...options, isBrief: true })).report;
const printed = async (text, options) => driftText(await brief(text, options), { colour: false });
const kinds = ({ findings }) =>
  findings.map(({ severity, rule, word }) => [severity, rule, word].filter(Boolean).join(" "));
const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();

const TENANTS = csv(
  "a,1.6.0,base backup,acme,",
  "b,1.6.0,base backup,acme,",
  "c,1.6.0,base backup,globex,",
  "d,1.4.0,base,globex,2020-01-01",
  "e,1.6.0,base backup,,",
  "f,1.6.0,base backup,NULL,",
);

describe("--word", () => {
  test("gives a share for each value, lowest first, and each must reach the minimum", async () => {
    const { ok, rollout } = await ask(TENANTS, {
      words: ["base", "backup"],
      min: 80,
      by: "Tenant",
    });
    expect([ok, rollout]).toMatchObject([
      false,
      {
        ok: false,
        min: 80,
        agents: 6,
        ready: 5,
        share: 83.3,
        groups: [
          {
            value: "globex",
            share: 50,
            silent: 1,
            ok: false,
            lacks: [{ word: "backup", agents: 1 }],
          },
          { value: null, agents: 2, share: 100, ok: true },
          { value: "acme", agents: 2, share: 100, ok: true },
        ],
        lacking: [{ id: "d", value: "globex", lacks: [{ word: "backup", cause: "unannounced" }] }],
      },
    ]);
  });

  test.each([
    [[], 0, "5 of 6 agents (83.3%) have base and backup."],
    [["--min", "83.3%"], 0, "Yes: 5 of 6 agents (83.3%)"],
    [["--min", "83.34"], 1, "No: 5 of 6 agents (83.33%)"],
    [["--min", "51%", "--by", "tenant", "--format", "github"], 1, "where tenant is globex."],
  ])("with %j exits %i", (args, code, line) => {
    const run = repo.capwordWith(
      { input: TENANTS },
      "drift",
      "-",
      "--word",
      "base",
      "backup",
      ...args,
    );
    expect([run.code, run.out.trimEnd().split("\n").at(-1)]).toEqual([
      code,
      expect.stringContaining(line),
    ]);
  });

  test("a share is below the minimum just when the number shown is", () => {
    expect([shareOf(9499, 10_000), shareOf(19, 20), shareOf(999_999, 1e6)]).toEqual([
      94.9, 95, 99.9,
    ]);
    const numbers = [
      fc.integer({ min: 1, max: 1e7 }),
      fc.nat(1e5),
      fc.integer({ min: -1, max: 1 }),
    ];
    fc.assert(
      fc.property(...numbers, (whole, thousandths, offset) => {
        const part = Math.max(0, Math.min(whole, Math.round((whole * thousandths) / 1e5) + offset));
        const { percent, decimals } = parseMinimum(`${thousandths / 1000}%`);
        return shareOf(part, whole, decimals) >= percent === part * 1e5 >= whole * thousandths;
      }),
      { seed: 1, numRuns: 2000 },
    );
  });

  test("an agent counts once, with the cell of its latest record", async () => {
    const rows = csv("a,1,base,new,2020-02-01", "a,1,,old,2020-01-01", "b,1,,old,", "b,1,base");
    const { rollout } = await ask(`${rows},,`, { words: ["base", "base"], by: "tenant" });
    expect(rollout.words).toEqual(["base"]);
    expect(rollout.groups.map(({ value, ready }) => [value, ready])).toEqual([
      [null, 1],
      ["new", 1],
    ]);
  });

  test("values that look the same are one, and letter case tells them apart", async () => {
    const names = ["Müller AG", "Mu\u0308ller AG", " Müller\u00a0AG", "müller AG"];
    const fleet = csv(...names.map((name, id) => `${id},1,base,${name},`));
    const { groups } = (await ask(fleet, { words: ["base"], by: "tenant" })).rollout;
    expect(groups).toMatchObject([
      { value: "Müller AG", agents: 3 },
      { value: "müller AG", agents: 1 },
    ]);
  });

  test("a JSON key may be absent, or hold any plain value", async () => {
    const lines = [undefined, null, 7, true, ["x", "y"]]
      .map((site, id) => JSON.stringify({ id, agent_version: "1", words: [], site }))
      .join("\n");
    const values = async (by) =>
      (await ask(lines, { words: ["base"], by })).rollout.groups.map(({ value }) => value);
    expect(await values("site")).toEqual([null, "7", "true", "x, y"]);
    expect(await values("version")).toEqual(["1"]);
    await expect(values("region")).rejects.toThrow("no such column. Choose from id, agent_version");
  });

  test("only an error in a word that was asked about fails it", async () => {
    const fleet = csv("a,1.6.0,base backup turbo,,");
    expect(await ask(fleet, { words: ["base"], min: "100%" })).toMatchObject({
      ok: true,
      findings: [],
      otherErrors: 1,
    });
    const unreleased = { words: ["base"], min: "100%", against: "none" };
    expect(kinds(await ask(fleet, unreleased))).toEqual(["error release-behind base"]);
    expect(await printed(fleet, unreleased)).toMatch(/^No: 1 of 1 agent \(100%\) has base, but/m);
  });

  test("long lists are cut for people, and whole in JSON", async () => {
    const fleet = csv(
      ...Array.from({ length: 300 }, (_, n) => `a${n},1,${n < 100 ? "base" : ""},t${n},`),
    );
    const options = { words: ["base"], min: 95, by: "tenant" };
    expect(await printed(fleet, options)).toMatch(
      /lowest 100 of 300 values.*And 150 more.* or 192 more\./s,
    );
    const { groups, lacking } = (await ask(fleet, options)).rollout;
    expect([groups.length, lacking.length]).toEqual([300, 200]);
  });

  test.each([
    [{ words: ["bakcup"] }, "--word bakcup: the registry has no such word. Did you mean backup?"],
    [{ words: [] }, "--word needs the name of a word"],
    [{ words: ["base", "usage"] }, "platforms announce usage, and agents the rest"],
    [{ words: ["base"], retire: "base" }, "Give one in each run"],
    [{ min: "95%" }, "--min needs --word"],
    [{ min: 0 }, "--min needs --word"],
    [{ by: "tenant" }, "--by needs --word"],
    [{ words: ["base"], by: "tennant" }, "this export has no such column. Did you mean tenant?"],
    [{ words: ["base"], min: "0.95" }, "Write 95% or 0.95%"],
    [{ words: ["base"], min: "101%" }, "from 0% to 100%"],
    [{ words: ["base"], min: "" }, "from 0% to 100%"],
    [{ words: ["base"] }, "has no records", csv()],
    [{ words: ["base"], by: "tenant" }, ":2: The tenant M\ufffd has lost", csv("a,1,,M\ufffd,")],
  ])("%j is bad input", async (options, message, fleet = TENANTS) => {
    const error = await ask(fleet, options).catch((thrown) => thrown);
    expect([error instanceof InputError, error.message]).toEqual([
      true,
      expect.stringContaining(message),
    ]);
  });
});

describe("broken and conditional words", () => {
  const FLEET = csv(
    "a,v1.5.0+b7,base backup",
    "b,1.7.1-rc.1,base backup",
    "c,1.8.0,base backup",
    "d,1.8.0,base backup gpu",
    "e,1.5,base backup",
  ).replace(",tenant,seen", "");

  test("a broken agent lacks the word, and the report says why", async () => {
    const result = await ask(FLEET);
    expect(result.words[0]).toMatchObject({ word: "backup", live: 2, broken: 3, behind: "fleet" });
    expect(result.versions.find(({ version }) => version === "v1.5.0+b7").words).toEqual([
      { word: "base", live: 1 },
    ]);
    for (const options of [{}, { words: ["backup"] }, { retire: "backup" }]) {
      expect(await printed(FLEET, options)).toMatch(
        /lacked by 3 agents.*broken in 1.5.0: It writes empty backups.*broken in >=1.7.0 <1.7.3: It skips/s,
      );
    }
    expect((await ask(FLEET, { retire: "backup" })).retire.lacking).toMatchObject([
      { id: "a" },
      { id: "b" },
      { id: "e" },
    ]);
  });

  test("a host that cannot is neither behind nor inconsistent, and an older one is", async () => {
    const result = await ask(csv("c,1.8.0,base backup,,", "d,1.8.0,base backup gpu,,"));
    expect([result.findings, result.words[2]]).toMatchObject([
      [],
      { live: 1, conditional: 1, behind: undefined },
    ]);
    expect(await printed(FLEET)).toContain(
      "gpu is lacked by 3 agents on 1.5, v1.5.0+b7 and 1.7.1-rc.1,",
    );
    expect(kinds(await ask(csv("a,1.6.0,base backup gpu,,")))).toEqual(["note inconsistent gpu"]);
  });

  test("a host that cannot is not ready", async () => {
    const { ok, rollout, findings } = await ask(FLEET, { words: ["backup", "gpu"], min: 25 });
    expect([ok, rollout.ready, rollout.lacking[0].lacks, rollout.lacking[2].lacks]).toEqual([
      false,
      1,
      [
        { word: "backup", cause: "broken", range: "1.5.0", why: "It writes empty backups." },
        { word: "gpu", cause: "unannounced" },
      ],
      [{ word: "gpu", cause: "conditional", why: "Only on a host that has a card." }],
    ]);
    expect(findings[1].message).toContain(
      "For 1 agent on 1.8.0, it is conditional: Only on a host",
    );
  });
});

test("the report says each thing once, and JSON keeps a finding for each", async () => {
  const fleet = csv(
    "a,1.6.0,base backup,,",
    "b,1.6.0,,,",
    "c,1.4.0,base backup,,",
    "d,dev,base,,",
    "e,dev,,,",
  );
  const text = await printed(fleet);
  expect(
    text.match(/^note\[.*\]|Version \S+|once they run|Correct "since"|backup is since/gm).sort(),
  ).toEqual([
    'Correct "since"',
    "Version dev",
    "backup is since",
    "note[fleet-behind]",
    "note[inconsistent]",
    "once they run",
  ]);
  expect(kinds(await ask(fleet)).sort()).toEqual([
    ...["backup", "base", "gpu"].map((word) => `note fleet-behind ${word}`),
    ...["", "", " backup", " backup", " base"].map((word) => `note inconsistent${word}`),
  ]);
});

describe("times", () => {
  test.each(["2999-01-01", "infinity", inHours(1)])(
    "%s is reported, and not trusted",
    async (seen) => {
      const real = inHours(-1);
      const rows = [`a,1,base,,${seen}`, `a,0.9.0,,,${real}`, `b,1,base,,${seen}`];
      const result = await ask(csv(...rows), { words: ["base"] });
      expect(result).toMatchObject({
        future: 2,
        silent: 1,
        newest: real,
        rollout: { lacking: [{ id: "a" }] },
      });
      expect(result.findings[0]).toMatchObject({
        rule: "future-seen",
        line: 2,
        message: expect.stringContaining(`a was seen at ${seen}`),
      });
      await expect(ask(csv(rows[0], "c,1,,,2020-01-01"))).rejects.toThrow(
        "but for 1 record from the future",
      );
    },
  );

  test.each([inHours(0.05), inHours(9).slice(0, -1)])("%s may be now", async (seen) => {
    expect(await ask(csv(`a,1,base,,${seen}`))).toMatchObject({ future: undefined, silent: 0 });
  });

  test("PostgreSQL's -infinity is unseen, and an array's bounds are skipped", async () => {
    const never = 'a,1,"[0:1]={base,backup}",,-infinity';
    const result = await ask(csv(never, "b,1,[0:0]={base},,"), { retire: "gpu" });
    expect(result).toMatchObject({
      silent: 1,
      newest: undefined,
      words: [{ live: 1 }, { live: 2 }, { live: 0 }],
    });
    expect(result.retire.lacking[0]).toEqual({ id: "a", version: "1", silent: true });
    await expect(ask(csv(never))).rejects.toThrow("none has a time in the past");
  });
});

describe("what an export leaves open", () => {
  const BACKUP = { words: ["backup"], min: 95 };
  const inEachFormat = (report) => [
    driftText(report, { colour: false }),
    driftMarkdown(report).replaceAll("\\", ""),
    driftHtml(report),
    closingLines(report),
  ];

  test("an id under several values is reported, in either order", async () => {
    const rows = [`1,1.3.0,,acme,${inHours(-2)}`, `1,1.8.0,backup,globex,${inHours(-1)}`];
    const options = { ...BACKUP, by: "tenant" };
    for (const order of [rows, rows.toReversed()]) {
      const report = await brief(csv(...order, ...order), options);
      expect(report.rollout.sharedIds).toMatchObject({ count: 1, emptied: ["acme"] });
      for (const text of inEachFormat(report)) {
        expect(text).toMatch(/such as 1 \(\w+ and \w+\).*leaves acme with no agent.*--column id/);
        expect(text).toMatch(/No: the share may be below 95% where tenant is acme, as ids/);
      }
    }
    const sharedIds = async (...all) => (await ask(csv(...all), options)).rollout.sharedIds;
    expect(await sharedIds(rows[0], rows[0])).toBeUndefined();
    expect(await sharedIds(...rows, "2,1,,,", "2,1,,acme,")).toEqual({
      count: 2,
      examples: [
        { id: "1", values: ["acme", "globex"] },
        { id: "2", values: [null, "acme"] },
      ],
      emptied: [null],
      leftOut: [null, "acme"].map((value) => ({ value, lacks: [{ word: "backup", agents: 1 }] })),
      inDoubt: [null],
    });
  });

  const SHARED = ["1,1.3.0,,acme,2020-01-01", `1,1.8.0,backup,globex,${inHours(-1)}`];
  const OTHERS = Array.from({ length: 100 }, (_, id) => `x${id},1.8.0,backup,a${id},`);
  test.each([
    ["has no other agent", 95, [], ["0 of 0", "0", "░░░░░░░░░░ 0%", "in doubt"]],
    ["is asked for no minimum", undefined, [], ["0 of 0", "0", "░░░░░░░░░░ 0%"]],
    [
      "is one of too many to list",
      95,
      [...OTHERS, "2,1.8.0,backup,acme,"],
      ["1 of 1", "0", "██████████ 100%", "in doubt"],
    ],
  ])(
    "a tenant whose shared id lacks the word heads the table, where it %s",
    async (_, min, rows, cells) => {
      const report = await brief(csv(...SHARED, ...rows), { ...BACKUP, min, by: "tenant" });
      const [text, markdown, html] = inEachFormat(report);
      const lines = text.split("\n");
      const first = lines[lines.findIndex((line) => /^tenant +Ready +Unseen/.test(line)) + 1];
      expect(first.split(/ {2,}/)).toEqual(["acme", ...cells, "backup (1 left out)"]);
      for (const page of [markdown, html]) expect(page).toMatch(/acme.*backup \(1 left out\)/);
      for (const page of [text, markdown, html]) expect(page).not.toMatch(/[Ss]ilent|NaN/);
    },
  );

  const READY = ["2,1.8.0,backup,acme,", "3,1.8.0,backup,acme,"];
  test.each([
    ["both have it", 100, true, ["1,1.8.0,backup,acme,", "1,1.8.0,backup,globex,"]],
    [
      "acme passes either way",
      60,
      true,
      [...READY, "1,1,,acme,2020-01-01", `1,1.8.0,backup,globex,${inHours(-1)}`],
    ],
    [
      "acme may not pass",
      70,
      false,
      [...READY, "1,1,,acme,2020-01-01", `1,1.8.0,backup,globex,${inHours(-1)}`],
    ],
    [
      "a ready agent may have left",
      50,
      false,
      ["1,1.8.0,backup,globex,2020-01-01", "1,1.8.0,backup,acme,", "2,1,,acme,"],
    ],
  ])("where an id is shared and %s, --min %i is %s", async (_, min, isYes, rows) => {
    for (const order of [rows, rows.toReversed()]) {
      const { ok, rollout } = await ask(csv(...order), { ...BACKUP, min, by: "tenant" });
      expect([ok, rollout.ok]).toEqual([isYes, isYes]);
    }
  });

  test("--retire with --by counts an id under each value", async () => {
    const fleet = csv("1,1.3.0,,acme,2020-01-01", `1,1.8.0,backup,globex,${inHours(-1)}`);
    const { ok, retire } = await ask(fleet, { retire: "backup", by: "tenant" });
    expect([ok, retire.lacking]).toMatchObject([false, [{ id: "1", version: "1.3.0" }]]);
  });

  test("versions with no number lack a word that has broken ranges", async () => {
    const versions = ["nightly", "", "V1.5.0", "1.5", "v1.6.0+b"];
    const fleet = csv(...versions.map((version, id) => `${id},${version},base backup,,`));
    for (const options of [{}, BACKUP, { retire: "backup" }]) {
      for (const text of inEachFormat(await brief(fleet, options)))
        expect(text).toMatch(/2 agents whose version has no number, such as 0 on nightly and 1 on/);
    }
    const { words } = await brief(fleet, {});
    expect(words.find(({ word }) => word === "backup")).toMatchObject({ live: 1, broken: 4 });
    expect(await printed(fleet, { words: ["base"] })).not.toMatch(/Caution|But/);
  });

  const [OLD, NEW] = [inHours(-48), inHours(-24)];
  test.each([
    ["a future record lacks it", false, [`1.8.0,backup,,${NEW}`, `1.3.0,,,${inHours(3)}`]],
    ["one of two undated records lacks it", false, ["1.3.0,,,", "1.8.0,backup,,"]],
    ["one of two at the same time lacks it", false, [`1.3.0,,,${NEW}`, `1.8.0,backup,,${NEW}`]],
    ["a tie is overtaken", true, [`1,,,${OLD}`, `1.8.0,backup,,${OLD}`, `1.8.0,backup,,${NEW}`]],
    ["a future record is broken", false, ["1.8.0,backup,,", "1.5.0,backup,,infinity"]],
    ["only an undated record has it", false, ["1.8.0,backup,,", `1.3.0,,,${NEW}`]],
    ["one of two future records lacks it", false, ["1.3.0,,,infinity", "1.8.0,backup,,2999-01-01"]],
    [
      "only an earlier record lacks it",
      true,
      [`1,,,${OLD}`, "1.8.0,backup,,", `1.6.0,backup,,${NEW}`],
    ],
    ["they differ in another word", true, [`1.8.0,base backup,,${NEW}`, "1.8.0,backup,,infinity"]],
  ])("where %s, the answer is %s in either order", async (_, isYes, records) => {
    const rows = records.map((record) => `a,${record}`);
    for (const options of [BACKUP, { retire: "backup" }]) {
      expect((await ask(csv(...rows.toReversed()), options)).ok).toBe(isYes);
      expect((await ask(csv(...rows), options)).ok).toBe(isYes);
    }
    const text = await printed(csv(...rows), BACKUP);
    expect(text.includes("1 agent, such as a, has records that disagree")).toBe(!isYes);
  });
});

describe("each cause of a lack", () => {
  const FLEET = csv(
    "a,1.4.0,base,old,",
    "b,1.5.0,base backup,old,",
    "c,1.8.0,base backup,new,",
    "d,1.8.0,base backup gpu,new,2020-01-01",
  );

  test("is counted apart from those that have the word, with one line of advice", async () => {
    const text = await printed(FLEET);
    expect(text).toMatch(/^backup .* 2 \(1 unseen\) of 4 .* 1 unannounced, 1 broken$/m);
    expect(text).toMatch(/^gpu .* 1 \(1 unseen\) of 4 .* 2 unannounced, 1 conditional$/m);
    expect(text.match(/They can be sent/g)).toHaveLength(1);
  });

  test("decides whether --retire advises waiting", async () => {
    const fix = async (retire) =>
      (await ask(FLEET, { retire })).findings.find(({ word }) => word === retire).fix;
    expect(await fix("backup")).toContain("until they have updated");
    expect(await fix("gpu")).toMatch(/^Keep the word for as long as it is conditional/);
  });

  test("shows on the page, as does a share that is below", async () => {
    const page = driftHtml(await brief(FLEET, { words: ["backup"], min: 50, by: "tenant" }));
    expect(page.match(/(?<=<t[rd] class=")(below|met|broken|level\d)|█/g).join(" ")).toBe(
      "below met met level0 broken level4",
    );
  });
});

describe("reverse words", () => {
  test("an export that has only those is of platforms", async () => {
    const fleet = csv("cloud,2.1.0,usage,,", "hosted,2.0.0,,,");
    expect(await ask(fleet)).toMatchObject({
      ok: true,
      reverse: true,
      words: [{ word: "usage", released: true, live: 1 }],
    });
    const text = await printed(fleet);
    expect(text).toContain("usage is lacked by 1 platform on 2.0.0, such as hosted.");
    expect(text).not.toMatch(/agents?\b(?! ties)/);
    expect(await printed(csv("hosted,2.0.0,,,"), { words: ["usage"] })).toContain(
      "0 of 1 platform (0%)",
    );
  });

  test.each([undefined, "capabilities.lock"])(
    "a changed promise is an error against %s",
    async (against) => {
      repo.edit("capabilities.yaml", "records usage", "bills usage");
      const result = await ask(csv("cloud,2.1.0,usage,,"), { against }).finally(() =>
        repo.write({ "capabilities.yaml": REGISTRY }),
      );
      expect(kinds(result)).toEqual(["error registry-behind usage"]);
    },
  );

  test("among agents' words they are a note", async () => {
    const result = await ask(csv("a,1.8.0,base backup usage,,", "b,1.8.0,base backup,,"));
    expect([result.ok, kinds(result)]).toEqual([true, ["note other-side"]]);
  });
});

describe("pages", () => {
  const EVIL = "<img src=x>|[a](b)`*";
  const hostile = () =>
    brief(`id,version,words,${EVIL}\na,1,,${EVIL}`, { words: ["base"], min: 95, by: EVIL });

  test("a column and its values stay text in Markdown", async () => {
    const { tags, rows } = rendered(driftMarkdown(await hostile()));
    expect([tags.has("img"), tags.has("a"), rows[0][0], rows[1][0]]).toEqual([
      false,
      false,
      EVIL,
      EVIL,
    ]);
  });

  test.skipIf(!hasBrowser())("and in a browser", async () => {
    const site = folder({ "rollout.html": driftHtml(await hostile()) });
    const texts = await inBrowser(`${site.path}/rollout.html`, (page) =>
      page.locator("#shares td:first-child, #lacking td:first-child, img").allTextContents(),
    );
    expect(texts).toEqual([EVIL, "All agents", "a"]);
  });

  test("a page of many announcements is cut, and keeps the recorded words", async () => {
    const rows = Array.from({ length: 2000 }, (_, n) => `a${n},1.${n}.0,base a.${n},,`);
    const page = driftHtml(await brief(csv(...rows), { retire: "backup" }));
    expect(page.length).toBeLessThan(1_500_000);
    expect(page.match(/(And|out:) [\d,]+ \w+|>gpu</g)).toEqual([
      "And 1,901 more",
      ">gpu<",
      "And 1,753 more",
      "out: 1,940 smaller",
      ">gpu<",
      "And 1,000 more",
    ]);
  });
});
