import type { Command } from "commander";
import { formatJson } from "../base/json.js";
import type { CompareOptions } from "../check/open.js";
import { againstOption, formatOption, registryCommand } from "./options.js";
import { finish } from "./output.js";
import { terminal } from "./terminal.js";

export function addDiff(program: Command): void {
  registryCommand(
    program,
    "diff",
    "show what this branch changes, for a reviewer",
    "capword diff --format markdown > comment.md\ncapword diff --against v1.4.0 --to v1.5.0",
  )
    .addOption(againstOption())
    .option("--to <ref|lock>", "print release notes, from --against to this release")
    .addOption(formatOption("markdown", "json"))
    .action(
      async ({ format, to, ...options }: CompareOptions & { format: string; to?: string }) => {
        if (to !== undefined) {
          const { releaseNotes, notesMarkdown } = await import("../review/release-notes.js");
          const notes = releaseNotes(to, options);
          return finish(format === "json" ? formatJson(notes) : notesMarkdown(notes));
        }
        const result = await (await import("../review/review.js")).review(options);
        const { reviewJson, reviewMarkdown, reviewText } = await import("../review/report.js");
        if (format === "json") finish(reviewJson(result));
        else
          finish(format === "markdown" ? reviewMarkdown(result) : reviewText(result, terminal()));
      },
    );
}
