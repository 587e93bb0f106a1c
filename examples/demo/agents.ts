import { spawnSync } from "node:child_process";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import type { Program } from "../gateway/pipe.js";

export const path = (relative: string) => fileURLToPath(new URL(relative, import.meta.url));

/** Builds every release of the Rust agent. Gives them oldest first, and then the simulator. */
export function buildAgents(): Program[] {
  const releases = cargoBuild()
    .filter((file) => basename(file).startsWith("agent-"))
    .sort()
    .map((file) => ({ file, args: [basename(file, ".exe"), path("../agent/cluster")] }));
  const tsx = fileURLToPath(import.meta.resolve("tsx/cli"));
  return [...releases, { file: process.execPath, args: [tsx, path("../simulator/main.ts")] }];
}

/** Builds one program of examples/agent, such as `reporter`, and gives its path. */
export function buildProgram(name: string): string {
  const file = cargoBuild().find((each) => basename(each, ".exe") === name);
  if (file === undefined) throw new Error(`cargo built no ${name} in examples/agent.`);
  return file;
}

/** Asks cargo where the binaries are, because a user's settings can move its target folder. */
function cargoBuild(): string[] {
  const { error, status, stdout } = spawnSync(
    "cargo",
    ["build", "--locked", "--message-format=json-render-diagnostics"],
    { cwd: path("../agent"), encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] },
  );
  if (error && "code" in error && error.code === "ENOENT")
    throw new Error(
      "The demo builds Rust agents, and cargo is not on the PATH. Install it from https://rustup.rs.",
    );
  if (error) throw error;
  if (status !== 0) throw new Error("cargo could not build examples/agent. Its output is above.");
  return stdout
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).executable ?? []);
}
