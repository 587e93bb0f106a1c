// A fault that no reply shows: the build `hasty` kills a container that it should shut down.
import { spawnSync } from "node:child_process";
import { agentReply, PLATFORM_COMMAND, platformCommand } from "../wire/messages.js";
import { buildProgram, path } from "./agents.js";

export interface Reinstalled {
  version: string;
  reply: string;
  /** What the cluster saw, from the start of the container on. */
  effects: string[];
  /** The report of `capword verify`. */
  verdict: string;
}

const CONTAINER = { vmid: 200, kind: "RESOURCE_KIND_CONTAINER" } as const;
const STEPS = [
  { ...CONTAINER, start: {} },
  { ...CONTAINER, reinstall: { template: "debian" } },
];

export function reinstallRunningContainer(): Reinstalled[] {
  const adapter = buildProgram("adapter");
  return ["agent-1-6", "hasty"].map((name) => {
    const args = [buildProgram(name), name, path("../agent/cluster")];
    return { ...sendSteps(adapter, args), verdict: verify([adapter, ...args]) };
  });
}

function sendSteps(adapter: string, args: string[]): Omit<Reinstalled, "verdict"> {
  const input = STEPS.map((proxmox) => Buffer.from(platformCommand.encode({ proxmox })))
    .map((bytes) => `${PLATFORM_COMMAND} ${bytes.toString("hex")}\n`)
    .join("");
  const { status, stdout, stderr } = spawnSync(adapter, args, { input, encoding: "utf8" });
  if (status !== 0) throw new Error(`${adapter} failed: ${stderr}`);
  const after = (start: string): string[] =>
    stdout.split("\n").flatMap((line) => (line.startsWith(start) ? line.slice(start.length) : []));
  const { done } = agentReply.decode(Buffer.from(after("capword reply ").at(-1) ?? "", "hex"));
  return {
    version: after("capword hello ")[0]?.split(" ")[0] ?? "",
    reply: done?.summary ?? "none",
    effects: after("capword effect "),
  };
}

function verify(command: string[]): string {
  const run = command.map((word) => `"${word}"`).join(" ");
  const { stdout, stderr } = spawnSync(
    process.execPath,
    ["dist/capword.cjs", "verify", "--agent", "agent", "--run", run],
    { cwd: path("../.."), encoding: "utf8" },
  );
  // A finding is exit 1, and so is Node's failure to find capword. Only one prints a report.
  if (stdout === "") throw new Error(`capword verify could not run: ${stderr}`);
  return stdout.trim();
}
