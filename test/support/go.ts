import { folder } from "./folder.js";
import { hasProgram } from "./needs.js";

/** The oldest Go that the outputs support. In a go.mod, it makes newer syntax an error. */
export const OLDEST_GO = "1.22";

/** The path of a test's module: the package in `caps/` is `${MODULE}/caps`. */
export const MODULE = "example.com/fleet";

export const hasGo = () => hasProgram("go", "version");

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
