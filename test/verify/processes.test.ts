// The command line, with Node adapters that behave badly.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { marked } from "marked";
import { expect, test, vi } from "vitest";
import { BIN } from "../support/folder.js";
import { hasTerminal, onTerminal } from "../support/terminal.js";
import { adapter, projectWith, verified } from "./builds.js";

const HELLO = 'console.log("capword hello 1 box");';
/** `body` runs once it has been sent a line. */
const nodeAdapter = (body) =>
  projectWith({}, { "a.cjs": `${HELLO} process.stdin.once("data", () => { ${body} });` });
const run = (repo, ...args) => repo.capword("verify", "--run", "node a.cjs", ...args);

/** It ignores SIGTERM, as do its children, of which one has a session of its own. */
const STUBBORN = `
  process.on("SIGTERM", () => {});
  const start = (detached) => require("child_process").spawn("sh", ["-c", "trap '' TERM; exec sleep 60"], { detached, stdio: "inherit" }).pid;
  require("fs").writeFileSync("new", [process.pid, start(false), start(true)].join());
  require("fs").renameSync("new", "pids");
  setTimeout(() => {}, 60000);`;

/** A zombie has ended, and only waits for a parent to notice. */
function survivors(repo) {
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", repo.read("pids").trim()], {
    encoding: "utf8",
  });
  return stdout.split("\n").filter((state) => /^\s*[^Z\s]/.test(state));
}

test("a hang is unkept, and leaves no process", () => {
  const repo = nodeAdapter(STUBBORN);
  const { code, out } = run(repo, "--timeout", "2s");
  expect([code, out]).toEqual([
    1,
    expect.stringContaining("it gives no answer: it timed out after 2s."),
  ]);
  expect(survivors(repo)).toEqual([]);
});

test.each(["SIGINT", "SIGTERM"])("%s leaves no process", async (signal) => {
  const repo = nodeAdapter(STUBBORN);
  const child = spawn(process.execPath, [BIN, "verify", "--run", "node a.cjs"], { cwd: repo.path });
  await vi.waitFor(() => expect(survivors(repo)).toHaveLength(3), 10_000);
  child.kill(signal);
  expect(await once(child, "exit")).toEqual([null, signal]);
  expect(survivors(repo)).toEqual([]);
});

test.each([
  ["answers", "", []],
  ["crashes", "exit 1", ["unkept"]],
])("an adapter that %s leaves no child behind", async (_, ending, rules) => {
  const result = await verified({ run: adapter(`sleep 60 & echo $! > pids; ${ending}`) });
  expect([result.rules, survivors(result.repo)]).toEqual([rules, []]);
});

test.each([
  [
    "echo no config >&2; exit 3",
    [],
    /^--run: the adapter exited with code 3, .*\nIts last output:\n {2}\| no config\n$/,
  ],
  ["absent-adapter", [], /exited with code 127[\s\S]*absent-adapter/],
  ["./absent now", [], /^--run: the adapter did not start \(.\/absent: no such file/],
  [
    "echo starting; sleep 60",
    ["--timeout", "500ms"],
    /timed out after 500ms.*Flush[\s\S]*\| starting/,
  ],
  ["mkdir held && echo capword hello 1 box", ["--jobs", "2"], /first started.*--jobs 1/],
  [
    "echo capword hello 1 box",
    ["--baseline", "false"],
    /^--baseline: the adapter exited with code 1/,
  ],
])("no hello is exit 2: %s", (command, args, message) => {
  expect(projectWith().capword("verify", "--run", command, ...args)).toEqual({
    code: 2,
    out: "",
    err: expect.stringMatching(message),
  });
});

test("CRLF, a byte-order mark, capitals, split lines and logs make no difference", () => {
  const repo = projectWith(
    {},
    {
      "a.cjs": `process.stdout.write("\\ufeffcapword hello 1  box \\r\\ncapword replying\\r\\n");
      process.stdin.once("data", () => {
        process.stdout.write("capword reply 0A02");
        setTimeout(() => process.stdout.write("6F6B"), 20);
      });`,
    },
  );
  expect(run(repo)).toEqual({
    code: 0,
    out: "No errors. agent 1 passes 1 of 1 example.\nNo older build was compared.\n",
    err: "",
  });
});

test("a flood of output fits a small heap, and only its start and end are shown", () => {
  const flood = "head -c 140000000 /dev/zero | tr '\\0' x; echo; seq 100000; exit 1";
  const repo = projectWith({}, { "a.sh": adapter(flood) });
  const env = { NODE_OPTIONS: "--max-old-space-size=128" };
  const { code, out } = repo.capwordWith({ env }, "verify", "--run", "sh a.sh", "--timeout", "1m");
  expect([code, out.match(/^ {2}\| \d+$/gm).length]).toEqual([1, 39]);
  expect(out).toContain("| 100000\n");
});

test("an adapter's text stays text in every format", () => {
  const text = "<img src=x> **b** [a](b) \u001b[31m 100%0A";
  const repo = nodeAdapter(
    `console.log("::error::forged"); console.log(${JSON.stringify(`${text}\ncapword error ${text}`)});`,
  );
  const [plain, json, markdown, github] = ["text", "json", "markdown", "github"].map(
    (format) => run(repo, "--format", format).out,
  );
  for (const out of [plain, json, markdown, github]) {
    expect(out).not.toContain("\u001b");
    expect(out).not.toMatch(/^\s*::error::forged/m);
  }
  expect(JSON.parse(json).findings[0].message).toContain(`| ${text}`);
  expect(marked.parse(markdown)).not.toMatch(/<img|<a |<strong>b/);
  expect(marked.parse(markdown)).toContain("&lt;img src=x&gt; **b** [a](b)");
  expect(github).toMatch(
    /^::error file=capabilities.yaml,line=\d+,endLine=\d+,[\w=,]*title=capword unkept::.*100%250A.*\n1 error\./,
  );
});

test("Markdown has logs in a code block that no line of them closes", () => {
  const repo = nodeAdapter('console.log("panic\\n```\\n    at <main>"); process.exit(1);');
  const tokens = marked.lexer(run(repo, "--format", "markdown").out);
  expect(tokens.filter(({ type }) => type === "code").map(({ text }) => text)).toEqual([
    "| panic\n| ```\n|     at <main>",
  ]);
});

test("each message has a process of its own, and no more run at once than --jobs allows", async () => {
  const examples = [1, 2, 3, 4, 5, 6].map((id) => ({ send: { id, stop: {} } }));
  const repo = projectWith({ verify: { examples } });
  await verified({ repo, jobs: "3", run: adapter("echo + >> log; sleep 0.2; echo - >> log") });
  let running = 0;
  const counts = repo
    .read("log")
    .trim()
    .split("\n")
    .map((sign) => (running += sign === "+" ? 1 : -1));
  expect([counts.length, Math.max(...counts)]).toEqual([14, 3]);
});

test.runIf(hasTerminal())("a terminal shows progress", () => {
  const repo = projectWith({}, { "a.sh": adapter() });
  const { out } = onTerminal(
    repo,
    ["verify", "--run", "sh a.sh", "--baseline", "sh a.sh", "--probes", "2"],
    [],
  );
  expect(out).toMatch(/Probes, batch 1 of 1, the baseline: 0 of \d+[\s\S]*No errors/);
});
