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
    capword("generate");
    const registry = join(cwd, "capabilities.yaml");
    const word =
      "words:\n  more: { means: It does., why: It did not., tightens: It must., covers: [Stop.timeout_seconds] }";
    writeFileSync(registry, readFileSync(registry, "utf8").replace("words:", word));
    capword("check");
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
