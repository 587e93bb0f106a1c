import { execSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Builds the command line, and gives the tests one scratch folder outside any repository. */
export default function setup() {
  execSync("npm run --silent build", { stdio: "inherit" });
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "capword-test-")));
  process.env.CAPWORD_SCRATCH = scratch;
  return () => rmSync(scratch, { recursive: true, force: true });
}
