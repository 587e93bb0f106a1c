// Runs what the docs show.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { rulesPage } from "../scripts/docs.js";
import { blocks, follow, page } from "./support/docs.js";
import { example, folder, ROOT, releasedExample } from "./support/folder.js";
import { findingsBetween, project } from "./support/projects.js";

test("the rules page is current", () => {
  expect(page("docs/rules.md")).toBe(rulesPage());
});

test("the README's registry generates what it shows, and so does its widening", () => {
  const brief = example().write({ "capabilities.yaml": blocks("README.md", "yaml")[0] });
  brief.generate();
  expect(brief.read("caps.ts")).toContain(blocks("README.md", "ts")[0]);
  expect(brief.read("caps.rs")).toContain(blocks("README.md", "rust")[0]);
  const { out } = releasedExample()
    .edit("capabilities.yaml", "[start, stop]", "[start, stop, get_hardware]")
    .capword("check");
  expect(out).toContain(blocks("README.md", "text")[0]);
});

test("the registry that its page starts from generates", () => {
  const brief = example().write({ "capabilities.yaml": blocks("docs/registry.md", "yaml")[0] });
  expect(brief.generate()).toContain("Wrote generated/capabilities.ts");
});

test("the registry page's with lists, harmless and agents load", () => {
  const { covers, harmless, agents } = parse(blocks("docs/registry.md", "yaml").slice(1).join(""));
  const loaded = project({
    proto: `syntax = "proto3";
      message PlatformCommand { string trace_id = 1; ProxmoxCommand proxmox = 2; Job job = 3; }
      message ProxmoxCommand { Kind kind = 1; oneof op { Options start = 2; Options stop = 3; } }
      message Options { bool force = 1; }
      message Job { Action action = 1; bool dry_run = 2; }
      message Volume { bool encrypted = 1; }
      enum Kind { RESOURCE_KIND_VM = 0; RESOURCE_KIND_CONTAINER = 1; }
      enum Action { ACTION_RUN = 0; ACTION_DELETE = 1; }
      service Controller { rpc Create(Volume) returns (Volume); }
      service Node { rpc Stage(Volume) returns (Volume); }`,
    protocol: { sends: ["PlatformCommand"], calls: ["Controller", "Node"] },
    words: { "proxmox.lxc": covers, "proxmox.lxc.hardware": [], "proxmox.lxc.reinstall": [] },
    harmless,
    agents,
  });
  expect(findingsBetween(undefined, loaded).filter(({ severity }) => severity === "error")).toEqual(
    [],
  );
});

test("adding a word works as its page says", () => {
  const repo = releasedExample();
  follow("docs/adding-a-word.md", repo);
  expect(repo.read("generated/capabilities.rs")).toMatch(/#\[deprecated.*PROXMOX_SNAPSHOT/s);
});

test("the library's stages run as their page shows", () => {
  const shown = blocks("docs/commands.md", "ts").find((block) => block.includes("findReleased"));
  const program = `${shown.replace('"capword"', JSON.stringify(join(ROOT, "dist/index.js")))}
    console.log(JSON.stringify([findings, files.at(-1).name, needs, uncovered, ofThisPair]));`;
  const cwd = releasedExample().write({ "stages.mjs": program }).path;
  const out = execFileSync(process.execPath, ["stages.mjs"], { cwd, encoding: "utf8" });
  expect(JSON.parse(out)).toEqual([[], "lock", [], [], []]);
});

test("the examples of verify's page fit the example's words", () => {
  const [{ words, verify }, { examples }] = blocks("docs/verify.md", "yaml").map((text) =>
    parse(text),
  );
  const repo = example();
  const registry = parse(repo.read("capabilities.yaml"));
  Object.assign(registry.words["proxmox.lxc.hardware"], words["proxmox.lxc.hardware"]);
  registry.words["proxmox.lxc.reinstall"].examples = examples;
  repo.write({ "capabilities.yaml": JSON.stringify({ ...registry, verify }) });
  expect(repo.generate()).toContain("No errors.");
});

test("reviewing works as its page says", () => {
  follow("docs/reviewing.md", releasedExample());
});

test("each command is in the reference with all its flags, and its help has an example", () => {
  const help = (...args) => folder().capword(...args, "--help").out;
  const commands = [...help().matchAll(/^ {2}(\w+) \[options\]/gm)].map(([, name]) => name);
  expect(commands).toContain("check");
  for (const command of commands) {
    const text = help(command);
    expect(text).toMatch(new RegExp(`Example:\n.*capword ${command}`, "s"));
    const usage = new RegExp(`^\`capword ${command} .*`, "m").exec(page("docs/commands.md"))?.[0];
    for (const [, flag] of text.matchAll(/^ {2}(--(?!registry)[\w-]+)/gm))
      expect(usage).toContain(flag);
  }
});

test("drift works as its page says", () => {
  follow(
    "docs/drift.md",
    releasedExample().write({ "examples/fleet.csv": page("examples/fleet.csv") }),
  );
});

test("each example and each spelling of the uses page loads", () => {
  const [proto] = blocks("docs/uses.md", "proto");
  const examples = blocks("docs/uses.md", "yaml").map((text) => parse(text));
  const spellings = [...page("docs/uses.md").matchAll(/^\| `(.+?)` \|/gm)].map(([, use]) => use);
  expect([examples.length, spellings.length]).toEqual([4, 10]);
  for (const { protocol, words } of [...examples, { words: { all: spellings } }]) {
    const roots = { sends: ["Job"], receives: ["Hello"] };
    const loaded = project({ proto, protocol: { ...roots, ...protocol }, words });
    expect(
      findingsBetween(undefined, loaded).filter(({ severity }) => severity === "error"),
    ).toEqual([]);
  }
});
