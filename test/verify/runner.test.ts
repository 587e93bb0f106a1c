// The runner alone: steps, reports and effects, and when a process is used again.
import { spawnSync } from "node:child_process";
import { expect, test, vi } from "vitest";
import { openProject } from "../../src/check/open.js";
import { withBuilds } from "../../src/verify/builds.js";
import { openLogs } from "../../src/verify/logs.js";
import { projectWith } from "./builds.js";

/** `{ id: N }`, whose hex is `080N`, after the same for the numbers before it. */
function probe(...ids) {
  const steps = ids.map((id) => ({ root: "t.Cmd", type: "t.Cmd", send: { 1: id } }));
  return { ...steps.pop(), earlier: steps };
}

/** `$count` is the number of messages that this process has had. */
const reusable = (body = "", onReset = "") => `
  echo $$ >> pids; echo capword reusable; echo capword hello 1 box; count=0
  while read root hex; do
    if [ "$hex" = reset ]; then :; ${onReset}
      echo capword hello 1 box; continue
    fi
    count=$((count + 1)); ${body}
    echo "capword effect $count"; echo capword done
  done`;

const hasEnded = (pid) =>
  /^\s*(Z|$)/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);
const pidsIn = (repo) => repo.read("pids").trim().split("\n");

function withScript(script, work, { jobs = 1, milliseconds = 10_000, signal } = {}) {
  const repo = projectWith({}, { "a.sh": script });
  const types = openProject({ cwd: repo.path }).contract;
  const timeout = { milliseconds, text: `${milliseconds}ms` };
  return withBuilds({ types, cwd: repo.path, jobs, timeout, signal }, async (connect) =>
    work(await connect("--run", ". ./a.sh"), repo, connect),
  );
}

/** The effects of each probe in turn, or how it failed. */
async function outcomes(build, ...ids) {
  const seen = [];
  for (const id of ids) {
    const { answer, effects } = await build.send(probe(id));
    seen.push(answer.text ?? effects.join());
  }
  return seen;
}

test("each step has its turn, and a plain adapter's input ends with the last", async () => {
  const long = "x".repeat(400);
  const script = `echo capword effect early; echo capword hello 1
    read line; echo capword report 0A; echo "capword effect  $line "; echo capword error No.
    echo "capword effect $(cat)"; echo capword effect ${long}; echo capword done; echo capword report 0b`;
  expect(await withScript(script, (build) => build.send(probe(1, 2)))).toEqual({
    earlier: [
      {
        answer: { kind: "error", text: "No." },
        reports: [Buffer.from([10])],
        effects: ["t.Cmd 0801"],
      },
    ],
    answer: { kind: "done" },
    reports: [],
    effects: ["t.Cmd 0802", long],
    logs: ["capword effect early", "capword report 0b"],
  });
});

test("a crash ends the steps, and its cause outlasts a long stack", async () => {
  const script = reusable("[ $hex = 0802 ] && { echo panic: nil; seq 500; exit 2; } >&2");
  const { answer, earlier, logs } = await withScript(script, (build) => build.send(probe(1, 2, 3)));
  expect([answer.text, earlier.length]).toEqual(["exited with code 2", 1]);
  expect([logs[0], logs[20], logs[40]]).toEqual(["panic: nil", "… 461 more …", "500"]);
});

test.each([0, 15, 20, 21, 40])("%i lines of logs after a message are each kept once", (length) => {
  const logs = openLogs();
  const lines = Array.from({ length }, (_, index) => `${index}`);
  logs.add("starting");
  logs.mark();
  lines.forEach(logs.add);
  expect([logs.take(), logs.take()]).toEqual([length < 20 ? ["starting", ...lines] : lines, []]);
});

test.each([
  ["yes capword report 00", /^printed more than 10,000 reports and effects, or 16 MB/],
  ["yes capword effect $(printf %09999d 0)", /^printed more than 10,000/],
  ["echo capword report xyz", /^printed "xyz" where hex digits belong/],
])("%s is a crash", async (body, text) => {
  const script = `echo capword hello 1; read line || exit; ${body} | head -n 10001`;
  const { answer } = await withScript(script, (build) => build.send(probe(1)));
  expect(answer).toEqual({ kind: "crash", text: expect.stringMatching(text) });
});

test("reports do not extend the time-out, and a hang gets a new process", async () => {
  const script = reusable("while [ $hex = 0802 ]; do echo capword report 00; sleep 0.05; done");
  const seen = await withScript(script, (build) => outcomes(build, 1, 2, 1), { milliseconds: 700 });
  expect(seen).toEqual(["1", "timed out after 700ms", "1"]);
});

test("a process is used again, unless the run is fresh, and none is left", async () => {
  const repo = await withScript(reusable(), async (build, repo) => {
    expect([build.isReusable, await outcomes(build, 1, 1)]).toEqual([true, ["1", "2"]]);
    expect((await build.send(probe(1), true)).effects).toEqual(["1"]);
    expect(await outcomes(build, 1)).toEqual(["1"]);
    return repo;
  });
  expect(pidsIn(repo).map(hasEnded)).toEqual([true, true, true, true]);
});

test("logs, and effects during a reset, stay with their run", async () => {
  const script = reusable('echo "got $hex" >&2', 'echo "capword effect late $count"');
  await withScript(script, async (build) => {
    await build.send(probe(1));
    const { effects, logs } = await build.send(probe(2));
    expect([effects, logs.sort()]).toEqual([["2"], ["capword effect late 2", "got 0802"]]);
  });
});

test.each([
  ["fails", "[ $count = 2 ] && exit 1"],
  ["hangs", "[ $count = 2 ] && sleep 60"],
  ["works, just before the process dies,", "[ $count = 2 ] && echo capword hello 1 && exit 1"],
])("a reset that %s blames no message", async (_, onReset) => {
  const work = (build) => outcomes(build, 1, 1, 1);
  expect(await withScript(reusable("", onReset), work, { milliseconds: 700 })).toEqual([
    "1",
    "2",
    "1",
  ]);
});

test.each([
  ["at all", "exit 4", []],
  ["after a message", "[ $count = 0 ] || exit 4", [1, 1, 1]],
])("a reset that never works %s is an error", async (_, onReset, ids) => {
  await expect(
    withScript(reusable("", onReset), (build) => outcomes(build, ...ids)),
  ).rejects.toThrow(
    '--run: the adapter printed "capword reusable", but after "capword reset" it exited with code 4.',
  );
});

test.each([
  ["during its reset", "[ $count = 2 ] && echo panic && exit 1"],
  ["just after its reset", "[ $count = 2 ] && echo capword hello 1 && echo panic && exit 1"],
])(
  "a process that dies %s is counted, with the message that it last answered",
  async (_, onReset) => {
    await withScript(reusable("", onReset), async (build) => {
      await outcomes(build, 1, 2, 3, 4, 5);
      expect(build.losses.count).toBe(2);
      expect(build.losses.first).toMatchObject({ probe: probe(2), cause: "exited with code 1" });
    });
  },
);

test.each([
  ["reusable", reusable("echo capword reply")],
  [
    "plain",
    "echo capword hello 1; while read line; do echo capword reply; echo capword done; done",
  ],
])(
  "a %s adapter's second answer is a log with one step, and an error with two",
  async (_, script) => {
    await withScript(script, async (build) => {
      expect((await build.send(probe(1))).answer.kind).toBe("reply");
      await expect(build.send(probe(1, 2))).rejects.toThrow("--run: the adapter gave more answers");
    });
  },
);

test("an error that is printed at every exit is no second answer", async () => {
  const script =
    "echo capword hello 1; while read line; do echo capword done; done; echo capword error EOF";
  expect((await withScript(script, (build) => build.send(probe(1, 2)))).answer.kind).toBe("done");
});

test("with one job, no process runs beside another, of either build", async () => {
  await withScript(`mkdir port || exit; ${reusable()}; rmdir port`, async (build, _, connect) => {
    const baseline = await connect("--baseline", ". ./a.sh");
    const runs = await Promise.all([
      build.send(probe(1)),
      build.send(probe(1)),
      build.send(probe(1), true),
      build.send(probe(1)),
      baseline.send(probe(1)),
    ]);
    expect(runs.flatMap(({ effects }) => effects)).toEqual(["1", "2", "1", "1", "1"]);
  });
});

test("with two jobs, each of two builds keeps two processes", async () => {
  const work = async (build, repo, connect) => {
    const both = [build, await connect("--baseline", ". ./a.sh")];
    repo.write({ pids: "" });
    await Promise.all([0, 0, 1, 1, 0, 1, 0, 1, 1, 0].map((index) => both[index].send(probe(1))));
    return pidsIn(repo).length;
  };
  expect(await withScript(reusable(), work, { jobs: 2 })).toBe(4);
});

test("an interruption ends a busy process and an idle one", async () => {
  const controller = new AbortController();
  let pids = [];
  const work = async (build, repo) => {
    const hanging = build.send(probe(2));
    await build.send(probe(1));
    await vi.waitFor(() => expect(pidsIn(repo)).toHaveLength(3), 10_000);
    pids = pidsIn(repo);
    controller.abort();
    await hanging;
  };
  await expect(
    withScript(reusable("[ $hex = 0802 ] && sleep 60"), work, {
      jobs: 2,
      signal: controller.signal,
    }),
  ).rejects.toThrow("verify was interrupted.");
  expect(pids.map(hasEnded)).toEqual([true, true, true]);
});
