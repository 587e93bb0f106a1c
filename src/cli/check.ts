import type { Command } from "commander";
import type { CheckOptions } from "../commands/check.js";
import { formatJson } from "../report/json.js";
import { formatText } from "../report/text.js";
import { againstOption, formatOption, onlyOption, registryCommand } from "./options.js";
import { finish } from "./output.js";

export function addCheck(program: Command): void {
  registryCommand(
    program,
    "check",
    "fail if a word is widened or a generated file is stale",
    "capword check --against origin/main",
  )
    .addOption(againstOption())
    .addOption(onlyOption())
    .addOption(formatOption("json"))
    .action(async (options: CheckOptions & { format: string }) => {
      const { check } = await import("../commands/check.js");
      const result = await check(options);
      const { against, findings } = result;
      finish(
        options.format === "json" ? formatJson({ against, findings }) : formatText(result),
        result.ok,
      );
    });
}
