import { execSync, spawn } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, realpathSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";

const BUILT_FROM = ["package.json", "package-lock.json", "tsconfig.json", "rolldown.config.ts"];
const BUILT_FROM_FOLDERS = ["src", "templates", "scripts"];

/** The build writes the command line first and the types last. A deleted file touches its folder. */
function isBuilt() {
  if (!existsSync("dist/types/api/index.d.ts")) return false;
  const inside = (folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const built = statSync("dist/capword.cjs").mtimeMs;
  return [...BUILT_FROM, ...BUILT_FROM_FOLDERS, ...BUILT_FROM_FOLDERS.flatMap(inside)].every(
    (path) => statSync(path).mtimeMs < built,
  );
}

/** Removing it takes ten seconds, which nobody needs to wait for. */
async function remove(folder) {
  if (process.platform === "win32") await rm(folder, { recursive: true, force: true });
  else spawn("rm", ["-rf", folder], { detached: true, stdio: "ignore" }).unref();
}

/** Builds the command line, and gives the tests one scratch folder outside any repository. */
export default function setup() {
  if (!isBuilt()) execSync("npm run --silent build", { stdio: ["ignore", "ignore", "inherit"] });
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "capword-test-")));
  process.env.CAPWORD_SCRATCH = scratch;
  return () => remove(scratch);
}
