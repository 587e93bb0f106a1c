import { join } from "node:path";
import { ROOT } from "./folder.js";

/** The demo's target folder. It lasts between runs, so prost and protox are compiled once. */
export const TARGET = join(ROOT, "examples/agent/target");

/** Runs cargo in a folder. Packages share `TARGET`, so each test's needs a name of its own. */
export function cargo(where, args, { env, ...options } = {}) {
  return where.must("cargo", args, { ...options, env: { CARGO_TARGET_DIR: TARGET, ...env } });
}
