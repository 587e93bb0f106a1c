// With many probes, adapters are started by processes of capword's own.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { BIN } from "../support/folder.js";
import { adapter, PROTO, projectWith, verified } from "./builds.js";

const spawner = join(dirname(BIN), "spawner.cjs");
const flags = Array.from({ length: 20 }, (_, index) => `bool flag${index} = ${index + 100};`);
const wide = (files) =>
  projectWith({ proto: PROTO.replace("uint32 id = 1;", `$& ${flags.join(" ")}`) }, files);

/** The processes in the file `pids` that have not ended. */
function survivors(repo) {
  const pids = repo.read("pids").trim().split(/\s+/).join();
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", pids], { encoding: "utf8" });
  return stdout.split("\n").filter((state) => /^\s*[^Z\s]/.test(state));
}

describe.runIf(process.platform !== "win32")("spawners", () => {
  test("find a difference, pass the environment on, and end with the run", async () => {
    vi.stubEnv("NODE_OPTIONS", "--no-warnings");
    const repo = wide();
    const { findings, baseline } = await verified({
      repo,
      spawner,
      probes: "150",
      baseline: adapter(`[ $PPID = ${process.pid} ] || echo $PPID >> pids`),
      run: adapter('has stop && echo "$NODE_OPTIONS" && fail No.', "2 box"),
    }).finally(vi.unstubAllEnvs);
    expect(findings).toMatchObject([{ rule: "diverged", use: "t.Cmd.stop" }]);
    expect(findings[0].message).toContain("| --no-warnings");
    expect(repo.read("pids").trim().split("\n").length).toBeGreaterThanOrEqual(baseline.probes.ran);
    expect(survivors(repo)).toEqual([]);
  });

  test("that are killed give an error, not a verdict", async () => {
    const baseline = adapter(`[ $PPID = ${process.pid} ] || kill -9 $PPID`);
    await expect(
      verified({ repo: wide(), spawner, jobs: "1", baseline, run: adapter() }),
    ).rejects.toThrow("The process that starts adapters for verify was killed by SIGKILL.");
  });

  test.each(["SIGINT", "SIGKILL"])("leave no process after a %s to capword", async (signal) => {
    const stubborn = "trap '' TERM; sleep 60 & echo $PPID $$ $! > new; mv new pids; wait";
    const repo = wide({ "new.sh": adapter(), "old.sh": adapter(stubborn) });
    const builds = ["--run", ". ./new.sh", "--baseline", ". ./old.sh"];
    const child = spawn(process.execPath, [BIN, "verify", "--jobs", "1", ...builds], {
      cwd: repo.path,
    });
    await vi.waitFor(() => expect(survivors(repo)).toHaveLength(3), 30_000);
    expect(Number.parseInt(repo.read("pids"), 10)).not.toBe(child.pid);
    child.kill(signal);
    expect(await once(child, "exit")).toEqual([null, signal]);
    if (signal === "SIGKILL") await vi.waitFor(() => expect(survivors(repo)).toEqual([]), 10_000);
    expect(survivors(repo)).toEqual([]);
  });
});
