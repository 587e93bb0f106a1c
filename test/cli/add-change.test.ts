// What `add` does for a pull request: offered commands, other errors, other branches and stalls.
import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { EXAMPLE_PROTO, folder, ROOT, releasedExample } from "../support/folder.js";
import { filesOf } from "../support/projects.js";

const REGISTRY = "capabilities.yaml";
const CLI = join(ROOT, "dist/capword.cjs");
const PROSE = ["--means", "It does.", "--why", "It did not."];
const REST = [...PROSE, "--announce", "agent,simulator"];
const offered = (repo) => repo.capword("check").out.match(/(?<=^ {4})capword add .*/gm);
const wordsOf = (repo) => parse(repo.read(REGISTRY)).words;

function inShell(repo, command, rest = REST) {
  const script = `capword() { "$NODE" "$CLI" "$@"; }; ${command} "$@"`;
  const env = { ...process.env, NODE: process.execPath, CLI };
  return spawnSync("sh", ["-c", script, "sh", ...rest], { cwd: repo.path, env, encoding: "utf8" });
}

test("the commands that check prints mend two features, one after the other", () => {
  const repo = releasedExample().edit(
    EXAMPLE_PROTO,
    "vmid = 1;",
    "vmid = 1; bool force = 3; int32 delay = 4;",
  );
  const [first, second] = offered(repo).map((command) => () => inShell(repo, command));
  expect(first()).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/error\[undeclared\].*Wrote capabilities.yaml\.\n1 error/s),
  });
  expect(repo.git("diff", "--name-only").split("\n")).toEqual([REGISTRY, EXAMPLE_PROTO]);
  expect([second().status, repo.capword("check").code]).toEqual([0, 0]);
});

test("a widening stays an error, and out of the lock, when a word is added beside it", () => {
  const repo = releasedExample().edit(REGISTRY, "[start, stop]", "[start, stop, get_hardware]");
  const [command] = offered(repo);
  expect(repo.capword("add", "w", "--covers", "[]", ...REST).code).toBe(1);
  expect([repo.git("diff", "--name-only"), offered(repo)]).toEqual([REGISTRY, [command]]);
  repo.edit(REGISTRY, "[start, stop, get_hardware]", "[start, stop]");
  expect(inShell(repo, command).stderr).toContain("--tightens is a placeholder");
  expect(inShell(repo, command.replace("…", "It was wrong.")).status).toBe(0);
});

test("the shell expands nothing in a printed command", () => {
  const use = `Cmd.a = "it's $HOME"`;
  const files = (covers) =>
    filesOf({ proto: "message Cmd { string a = 1; bool b = 2; }", words: { w: covers } });
  const repo = folder(files([]));
  repo.generate();
  repo.write({
    "old.json": repo.read("capabilities.lock"),
    ...files([{ use, when: ["not Cmd.b"] }]),
  });
  const { findings } = JSON.parse(
    repo.capword("check", "--against", "old.json", "--format", "json").out,
  );
  const { command } = findings.find(({ rule }) => rule === "widened");
  repo.write(files([]));
  expect(
    inShell(repo, command.replace("…", "It was wrong."), [...PROSE, "--against", "old.json"])
      .status,
  ).toBe(0);
  expect(wordsOf(repo)["w.a-it-s-home"].covers).toEqual([{ use, when: ["not Cmd.b"] }]);
});

test("two branches that each add a word merge", () => {
  const repo = releasedExample().edit(REGISTRY, /announces: \[(.*)\]/g, (_, list) =>
    ["announces:", ...list.split(", ").sort()].join("\n      - "),
  );
  repo.generate();
  repo.git("commit", "-qam", "One to a line");
  const base = repo.git("rev-parse", "HEAD");
  for (const word of ["backup", "snapshot"]) {
    repo.git("checkout", "-qb", word, base);
    expect(repo.capword("add", word, "--covers", "[]", ...REST).code).toBe(0);
    repo.git("commit", "-qam", word);
  }
  repo.git("merge", "--no-edit", "backup");
  expect(parse(repo.read(REGISTRY)).agents.simulator.announces).toEqual([
    "backup",
    "proxmox.lxc",
    "proxmox.lxc.hardware",
    "snapshot",
  ]);
  expect(repo.capword("check").code).toBe(0);
});

test.each([1, 2])(
  "an add that stalls before rename %i keeps the word of one that overtakes it",
  (nth) => {
    const args = (word) => [CLI, "add", word, "--covers", "[]", ...PROSE];
    const project = folder({
      [REGISTRY]: "format: 1\noutputs: { typescript: caps.ts }\n",
      "stall.cjs": `const fs = require("node:fs"), rename = fs.renameSync;
      let count = 0;
      fs.renameSync = (from, to) => {
        if (from.endsWith(".tmp") && ++count === ${nth}) {
          fs.utimesSync(".${REGISTRY}.writing", 0, 0);
          require("node:child_process").execFileSync(process.execPath, ${JSON.stringify(args("quick"))});
        }
        rename(from, to);
      };`,
    });
    const { status } = spawnSync(process.execPath, ["-r", "./stall.cjs", ...args("slow")], {
      cwd: project.path,
    });
    expect([status, Object.keys(wordsOf(project)), project.capword("check").code]).toEqual([
      0,
      ["quick", "slow"],
      0,
    ]);
  },
);
