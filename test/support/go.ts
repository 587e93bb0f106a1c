import { spawnSync } from "node:child_process";
import { folder } from "./folder.js";
import { need } from "./needs.js";

/** The oldest Go that the outputs support. In a go.mod, it makes newer syntax an error. */
export const OLDEST_GO = "1.22";

/** The path of a test's module: the package in `caps/` is `${MODULE}/caps`. */
export const MODULE = "example.com/fleet";

export function hasGo() {
  const { stdout } = spawnSync("go", ["version"], { encoding: "utf8" });
  const version = stdout?.match(/go(\d+\.\d+)/)?.[1] ?? "0";
  const isNewEnough = version.localeCompare(OLDEST_GO, "en", { numeric: true }) >= 0;
  return need(isNewEnough, `Go ${OLDEST_GO} or later is not installed`);
}

/** A module that needs only the standard library. */
export function goModule(files = {}) {
  return folder({ "go.mod": `module ${MODULE}\n\ngo ${OLDEST_GO}\n`, ...files });
}

/**
 * Runs go in a module, and gives its output. Each run of a test has a new folder, and `-trimpath`
 * lets Go's build cache serve it all the same.
 */
export function go(where, args, { program = "go", env, ...options } = {}) {
  const settings = { GOFLAGS: "-trimpath -buildvcs=false", GOWORK: "off", ...env };
  return where.must(program, args, { ...options, env: settings });
}
