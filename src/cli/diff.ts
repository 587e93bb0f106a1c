import type { Command } from "commander";
import { formatJson } from "../base/json.js";
import { InputError } from "../base/problems.js";
import type { CompareOptions } from "../check/open.js";
import { againstOption, formatOption, registryCommand } from "./options.js";
import { finish } from "./output.js";
import { terminal } from "./terminal.js";

function argumentsError([from, to]: string[]): InputError {
  const options = `--against ${from}${to === undefined ? "" : ` --to ${to}`}`;
  return new InputError(`diff takes no arguments. Did you mean \`capword diff ${options}\`?`);
}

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
    // To answer `capword diff v1 v2`, as one would type it for git, with the right options.
    .allowExcessArguments()
    .action(
      async (
        { format, to, ...options }: CompareOptions & { format: string; to?: string },
        { args }: Command,
      ) => {
        if (args.length > 0) throw argumentsError(args);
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
