import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { startTree } from "../../src/verify/process-tree.js";

const ps = (column, pid) =>
  execFileSync("ps", ["-o", `${column}=`, "-p", String(pid)], { encoding: "utf8" }).trim();

/** Runs `script`, and leaves in its group a zombie whose parent has moved out and never collects it. */
async function treeWithZombie(script = "") {
  const command = `${script}
    sh -c 'sleep 60 & echo $$ $!; exec setsid sleep 60' &`;
  const tree = startTree(command, process.cwd(), process.env);
  const [[line]] = await Promise.all([once(tree.child.stdout, "data"), once(tree.child, "exit")]);
  const [parent, zombie] = String(line).split(" ").map(Number);
  onTestFinished(() => process.kill(parent, "SIGKILL"));
  await vi.waitFor(() => expect(ps("comm", parent)).toBe("sleep"), 10_000);
  process.kill(zombie, "SIGKILL");
  await vi.waitFor(() => expect(ps("stat", zombie)).toMatch(/^Z/), 10_000);
  expect(Number(ps("pgid", zombie))).toBe(tree.child.pid);
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  onTestFinished(() => vi.useRealTimers());
  return tree;
}

const onLinux = test.runIf(process.platform === "linux");

onLinux("a child that has ended is not waited for, though nobody has collected it", async () => {
  const tree = await treeWithZombie();
  const ended = tree.end(true);
  await new Promise(setImmediate);
  expect(vi.getTimerCount()).toBe(0);
  await ended;
});

onLinux("a child that still runs beside a zombie gets its time after SIGTERM", async () => {
  const tree = await treeWithZombie("trap '' TERM; sleep 60 &");
  const ended = tree.end(true);
  await vi.advanceTimersByTimeAsync(400);
  expect(vi.getTimerCount()).toBe(1);
  await vi.runAllTimersAsync();
  await ended;
});
