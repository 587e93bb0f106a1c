import type { Command } from "commander";
import type { VerifyOptions } from "../verify/options.js";
import { formatOption, registryCommand } from "./options.js";

export function addVerify(program: Command): void {
  registryCommand(
    program,
    "verify",
    "run a build, and fail if it does not keep the words that it announces",
    "capword verify --agent agent --run ./adapter --baseline ./old/adapter",
  )
    .option("--agent <name>", "the build's name under agents")
    .requiredOption("--run <command>", "the build's adapter; use a test double, never production")
    .option("--baseline <command>", "the adapter of an older build, to compare with")
    .option("--against <ref|lock|none>", "the baseline's lock (default: at the tag of its version)")
    .option("--timeout <time>", "how long to wait for a hello, and for an answer (default: 10s)")
    .option("--strict", "fail if a word or one of its commands has no example")
    .option("--probes <count>", "the most probes to send (default: 1000)")
    .option("--jobs <count>", "messages at once (default: the cores, up to 8)")
    .addOption(formatOption("json", "markdown", "github"))
    .action(async (options: VerifyOptions & { format: string }) =>
      (await import("./run-verify.js")).runVerify(options),
    );
}
