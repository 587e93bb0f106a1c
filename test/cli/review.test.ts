// diff, explain, needs, and the formats of check.
import { describe, expect, test } from "vitest";
import { EXAMPLE_PROTO, example, folder, releasedExample } from "../support/folder.js";
import { rendered } from "../support/markdown.js";
import { filesOf, only } from "../support/projects.js";

const CONTAINER = "ProxmoxCommand.kind = RESOURCE_KIND_CONTAINER";

describe("diff", () => {
  const repo = releasedExample()
    .edit(EXAMPLE_PROTO, "reinstall = 13;", "reinstall = 13; string snapshot = 14;")
    .edit(EXAMPLE_PROTO, "vmid = 1;", "vmid = 1; string trace = 3;")
    .edit(
      "capabilities.yaml",
      "harmless:\n",
      "harmless:\n  - { use: ProxmoxCommand.trace, why: Only <b>logs</b> | see it. }\n",
    );
  repo.capword(
    "add",
    "snap",
    "--means",
    "It snaps.",
    "--why",
    "It would not.",
    "--covers",
    "ProxmoxCommand.snapshot",
    "--covers",
    CONTAINER,
    "--with",
    "snapshot",
    "--announce",
    "agent",
    "--decline",
    "simulator=No disk.",
  );

  test("gives exceptions, new words, and who would be refused what", () => {
    const { exceptions, errors, words, verdicts } = JSON.parse(
      repo.capword("diff", "--format", "json").out,
    );
    expect(exceptions).toMatchObject([{ rule: "exception", use: "fleet.v1.ProxmoxCommand.trace" }]);
    expect(errors).toEqual([]);
    expect(words).toMatchObject([{ word: "snap", why: "It would not.", announcedBy: ["agent"] }]);
    expect(
      verdicts.map(({ command, before, after, refused }) => [
        command,
        before,
        after.words,
        refused,
      ]),
    ).toEqual([
      ["ProxmoxCommand.snapshot", null, ["snap"], ["simulator"]],
      [`${CONTAINER} with snapshot`, null, ["snap"], ["simulator"]],
      ["ProxmoxCommand.trace", null, [], []],
    ]);
  });

  test("puts exceptions first in text and in Markdown", () => {
    const { text, rows } = rendered(repo.capword("diff", "--format", "markdown").out);
    for (const shown of [text, repo.capword("diff").out])
      expect(shown).toMatch(/Only <b>logs<\/b> \| see it.*It would not.*every released agent/s);
    expect(rows[1]).toEqual([
      "ProxmoxCommand.snapshot",
      "not in the protocol",
      "snap",
      "simulator, every released agent",
    ]);
  });

  test("shows a word that a build has moved between declines and announces", () => {
    const files = (sim) => filesOf({ proto: "message Cmd {}", words: { w: [] }, agents: { sim } });
    const moved = releasedExample().write(files({ declines: { w: "No <disk>." } }));
    moved.capword("generate", "--against", "none");
    const args = ["diff", "--against", "old.lock"];
    moved.write({ "old.lock": moved.read("capabilities.lock"), ...files({ announces: ["w"] }) });
    expect(JSON.parse(moved.capword(...args, "--format", "json").out).stances).toEqual([
      { agent: "sim", word: "w", before: "declines", after: "announces", reason: "No <disk>." },
    ]);
    const { text } = rendered(moved.capword(...args, "--format", "markdown").out);
    for (const shown of [text, moved.capword(...args).out])
      expect(shown).toMatch(/Changed builds.*sim now announces w, which it declined.*No <disk>/s);
  });

  test("shows a widening and still exits 0, and says when nothing changed", () => {
    const other = releasedExample();
    expect(other.capword("diff").out).toContain("no verdict changed");
    const { code, out } = other
      .edit("capabilities.yaml", "[start, stop]", "[start, get_hardware]")
      .edit("capabilities.yaml", /.*stop: \{\}.*\n.*\n/, "")
      .capword("diff");
    expect(code).toBe(0);
    expect(out).toMatch(/error\[widened\].*with stop +proxmox.lxc +refused +every agent/s);
  });
});

describe("check's formats", () => {
  const repo = releasedExample("a,b: 100%");
  const project = repo
    .sub("a,b: 100%")
    .edit("capabilities.yaml", "[start, stop]", "any")
    .edit(EXAMPLE_PROTO, "timeout_seconds", "timeout");

  test("github annotates from the repository's root, and appends to the summary", () => {
    repo.write({ "summary.md": "Earlier.\n" });
    const { code, out } = project
      .sub("proto")
      .capwordWith(
        { env: { GITHUB_STEP_SUMMARY: `${repo.path}/summary.md` } },
        "check",
        "--format",
        "github",
      );
    expect(code).toBe(1);
    expect(out.split("\n")).toEqual([
      expect.stringMatching(
        /^::error file=a%2Cb%3A 100%25\/capabilities.yaml,line=23,endLine=24,title=capword widened::proxmox.lxc is released.*%0ASilent/,
      ),
      expect.stringMatching(
        /^::notice file=a%2Cb%3A 100%25\/proto\/fleet\/v1\/agent.proto,line=\d+,/,
      ),
      expect.stringContaining("1 error, 1 note. Compared with main"),
      "",
    ]);
    expect(repo.read("summary.md")).toBe(
      `Earlier.\n\n${project.sub("proto").capword("check", "--format", "markdown").out}`,
    );
    expect(rendered(repo.read("summary.md")).text).toContain(
      "error: widened at ../capabilities.yaml:23",
    );
  });

  test("text shows the source line, and colour only where it is wanted", () => {
    const text = (env) => project.capwordWith({ env }, "check").out;
    expect(text({})).toContain(`  23 | - use: ${CONTAINER}\n`);
    expect(
      [{}, { FORCE_COLOR: "1" }, { FORCE_COLOR: "1", NO_COLOR: "1" }].map((env) =>
        text(env).includes("\u001b["),
      ),
    ).toEqual([false, true, false]);
  });
});

describe("explain", () => {
  const project = example();

  test.each([
    [
      "proxmox.lxc.reinstall",
      /Means +The agent reinstalls.*Declined by +simulator: It has no disk/s,
    ],
    ["PROXMOX_LXC", /^proxmox.lxc\n.*with start or stop/s],
    ["SIMULATOR_WORDS", /^proxmox.lxc\n.*^proxmox.lxc.hardware\n/ms],
    [CONTAINER, /get_hardware +proxmox.lxc.hardware/],
    ["ProxmoxCommand.kind", /stop +no word +no word +proxmox.lxc\n.*assumes a VM/s],
    ["Reinstall.template", /any command +no word.*may also need proxmox.lxc.reinstall/s],
    ["widened", /^error\[widened\] A released word promises more/],
  ])("%s", (subject, expected) => {
    expect(project.capword("explain", subject).out).toMatch(expected);
  });

  test("a flag that can also travel outside its list's choice gets a row for that", () => {
    const api = folder(
      filesOf({
        proto:
          "message Opt { bool f = 1; } message Job { oneof c { Opt a = 1; Opt b = 2; } } service S { rpc Run(Job) returns (Opt); rpc Put(Opt) returns (Opt); }",
        protocol: { calls: ["S"] },
        words: { f: [only("Opt.f", "Job.a")] },
      }),
    );
    expect(api.capword("explain", "Opt.f").out).toMatch(
      /Job.a +f\n +Job.b +refused\n +anything else +refused/,
    );
    expect(
      api.edit("capabilities.yaml", /,\s*"with": \[[^\]]*\]/, "").capword("check").out,
    ).toContain("with: [S.Run, S.Put]");
  });

  test("a rule needs no registry, and a typo gets a suggestion", () => {
    expect(folder().capword("explain", "stale").code).toBe(0);
    expect(project.capword("explain", "proxmox.lcx")).toMatchObject({
      code: 2,
      err: expect.stringContaining("Did you mean proxmox.lxc?"),
    });
    expect(project.capword("explain", "ProxmoxCommand.strat").err).toContain("Did you mean start?");
  });
});

describe("needs", () => {
  const project = example();
  const needs = (input, ...args) =>
    project.capwordWith({ input }, "needs", "--format", "json", ...args);
  const container = (command) =>
    JSON.stringify({ requestId: "1", proxmox: { kind: "RESOURCE_KIND_CONTAINER", ...command } });
  const REINSTALL = ["proxmox.lxc.reinstall"];

  // biome-ignore format: one case a row
  test.each([
    [container({ reinstall: {} }), [], 0, { needs: REINSTALL, missing: [], uncovered: [] }],
    [container({ reinstall: {} }), ["--agent", "simulator"], 1, { needs: REINSTALL, missing: REINSTALL, uncovered: [] }],
    [container({ get_hardware: {}, stop: null }), ["--words", "proxmox.lxc.hardware,other"], 0, { needs: ["proxmox.lxc.hardware"], missing: [], uncovered: [] }],
    [container({ start: {} }), ["--words", ""], 1, { needs: ["proxmox.lxc"], missing: ["proxmox.lxc"], uncovered: [] }],
    [container({}), [], 1, { needs: [], missing: [], uncovered: [`fleet.v1.${CONTAINER}`] }],
    [Buffer.from("1a0410026a00", "hex"), ["--binary", "--root", "PlatformCommand"], 0, { needs: REINSTALL, missing: [], uncovered: [] }],
  ])("%s %j", (input, args, code, verdict) => {
    const result = needs(input, ...args);
    expect([result.code, JSON.parse(result.out)]).toEqual([code, verdict]);
  });

  // biome-ignore format: one case a row
  test.each([
    ['{"proxmox":\n{"knid": 2}}', [], ':2: At proxmox.knid: ProxmoxCommand has no field "knid". Did you mean kind?'],
    ['{"proxmox": {"kind": "CONTAINER"}}', [], "Did you mean RESOURCE_KIND_CONTAINER?"],
    [container({ start: {}, stop: {} }), [], '"start" is already set'],
    ['{"requestId": -1}', [], "Expected a whole number that fits uint64"],
    ['{"proxmox": []}', [], "Expected a JSON object"],
    ["{", [], "not valid JSON"],
    [Buffer.of(0x1a, 5), ["--binary"], "malformed"],
    ["{}", ["--agent", "simulater"], "Did you mean simulator?"],
    ["{}", ["--root", "AgentReply"], "the platform sends no such message"],
    ["{}", ["absent.json"], "absent.json: There is no such file."],
  ])("%s %j is an error", (input, args, expected) => {
    expect(needs(input, ...args)).toEqual({ code: 2, out: "", err: expect.stringContaining(expected) });
  });

  test("a method's request, with a map, a JSON name and embedded bytes either way", () => {
    const api = folder({
      ...filesOf({
        proto:
          'message Op { bool x = 1; } message Req { map<string, int64> m = 1 [json_name = "table"]; repeated bytes def = 2; } service Api { rpc Get(Req) returns (Op); rpc Put(Req) returns (Op); }',
        protocol: { calls: ["Api"], embedded: { "Req.def": "Op" } },
        words: { key: ['Req.m["a*"]'], x: [only("Op.x", "Api.Put")] },
      }),
      "m.json": '{ "table": { "ab": "9007199254740993" }, "def": ["CAE=", { "x": true }] }',
    });
    expect(api.capword("needs", "m.json").err).toContain("--root: /t.Api/Get or /t.Api/Put");
    expect(api.capword("needs", "m.json", "--root", "Api.Put").out).toBe("Needs key and x.\n");
    expect(api.capword("needs", "m.json", "--root", "/t.Api/Get").out).toContain(
      "does not cover x with Api.Get",
    );
  });
});
