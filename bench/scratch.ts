import { execFileSync, execSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { NODE } from "./process.js";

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

/** Builds and packs the working tree, and installs it as a user would. Returns the bin. */
function install(): string {
  const cwd = scratch({});
  execSync(`npm pack --silent --pack-destination "${cwd}"`);
  const [tarball] = readdirSync(cwd);
  writeAll(cwd, { "package.json": "{}" });
  execSync(`npm install --prefer-offline ./${tarball}`, { cwd });
  return join(cwd, "node_modules/capword/dist/capword.cjs");
}

export const CAPWORD = install();

export function generate(cwd: string): void {
  execFileSync(NODE, [CAPWORD, "generate"], { cwd, maxBuffer: 1e9 });
}
