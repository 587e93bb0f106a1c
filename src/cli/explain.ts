import type { Command } from "commander";
import type { ProjectOptions } from "../check/open.js";
import { registryCommand } from "./options.js";
import { finish } from "./output.js";
import { terminal } from "./terminal.js";

export function addExplain(program: Command): void {
  registryCommand(
    program,
    "explain",
    "explain a word, a constant, a use or a rule",
    'capword explain "ProxmoxCommand.kind = RESOURCE_KIND_CONTAINER"',
  )
    .argument("<subject...>", "a word, a constant, a use or a rule's id")
    .action(async (subject: string[], options: ProjectOptions) => {
      const { explain } = await import("../explain/explain.js");
      const { formatExplanations } = await import("../explain/report.js");
      finish(formatExplanations(explain(subject.join(" "), options), terminal()));
    });
}
