import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/**
 * Runs the command line on a copy of the example, so that the bytecode which the bin saves has the
 * functions of a check. Each run adds to the last. If one fails, capword only starts more slowly.
 */
export function writeBytecode(): void {
  const cwd = mkdtempSync(join(tmpdir(), "capword-build-"));
  // A build may run inside a git hook, whose variables point at the user's repository.
  const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith("GIT_"));
  const env = { ...Object.fromEntries(inherited), CAPWORD_WRITE_CACHE: "1" };
  const capword = (...args: string[]): unknown =>
    spawnSync(process.execPath, [resolve("dist/capword.cjs"), ...args], { cwd, env });
  try {
    for (const name of ["capabilities.yaml", "proto"])
      cpSync(name, join(cwd, name), { recursive: true });
    const edit = (name: string, from: string, to: string): void =>
      writeFileSync(join(cwd, name), readFileSync(join(cwd, name), "utf8").replace(from, to));
    const git = (...args: string[]): unknown =>
      spawnSync(
        "git",
        [
          "-c",
          "user.name=build",
          "-c",
          "user.email=build@example.com",
          "-c",
          "commit.gpgSign=false",
          "-c",
          "core.hooksPath=none",
          ...args,
        ],
        { cwd, env },
      );
    capword("generate");
    git("init", "--initial-branch=main");
    git("add", "--all");
    git("commit", "--message=Release");
    edit(
      "proto/fleet/v1/agent.proto",
      "vmid = 1;",
      "vmid = 1; map<string, string> a = 3; optional bool b = 4; reserved 5;",
    );
    const covers = "[ProxmoxCommand.a, { use: ProxmoxCommand.b, with: [stop] }]";
    edit(
      "capabilities.yaml",
      "words:",
      `words:\n  more: { means: It does., why: It did not., covers: ${covers} }`,
    );
    capword("check", "--against", "main");
    edit(
      "capabilities.yaml",
      "announces: [proxmox.lxc, proxmox.lxc.r",
      "announces: [more, proxmox.lxc, proxmox.lxc.r",
    );
    edit("capabilities.yaml", "declines:", "declines:\n      more: It cannot.");
    capword("check");
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
