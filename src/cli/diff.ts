import type { Command } from "commander";
import type { CompareOptions } from "../check/open.js";
import { againstOption, formatOption, registryCommand } from "./options.js";
import { finish } from "./output.js";
import { terminal } from "./terminal.js";

export function addDiff(program: Command): void {
  registryCommand(
    program,
    "diff",
    "show what this branch changes, for a reviewer",
    "capword diff --format markdown > comment.md",
  )
    .addOption(againstOption())
    .addOption(formatOption("markdown", "json"))
    .action(async ({ format, ...options }: CompareOptions & { format: string }) => {
      const result = (await import("../review/review.js")).review(options);
      const { reviewJson, reviewMarkdown, reviewText } = await import("../review/report.js");
      if (format === "json") finish(reviewJson(result));
      else finish(format === "markdown" ? reviewMarkdown(result) : reviewText(result, terminal()));
    });
}
