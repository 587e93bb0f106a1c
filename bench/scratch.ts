import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

export const CAPWORD = resolve("dist/capword.cjs");

/** The native program, without the Node script that npm puts in front of it. */
export const BUF = createRequire(import.meta.url).resolve(
  `@bufbuild/buf-${process.platform}-${process.arch === "arm64" && process.platform === "linux" ? "aarch64" : process.arch}/bin/buf`,
);

const root = mkdtempSync(join(tmpdir(), "capword-bench-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

export function writeAll(folder: string, files: Record<string, string>): string {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** A folder with these files, which is deleted on exit. */
export function scratch(files: Record<string, string>): string {
  return writeAll(mkdtempSync(join(root, "b-")), files);
}

export function generate(cwd: string): void {
  execFileSync(process.execPath, [CAPWORD, "generate"], { cwd, maxBuffer: 1e9 });
}
