import { type Command, InvalidArgumentError, Option } from "commander";
import type { DriftOptions } from "../commands/drift.js";
import { type Columns, KEYS } from "../fleet/read/record.js";
import { joinFindings } from "../report/finding.js";
import { formatJson } from "../report/json.js";
import { tally } from "../report/text.js";
import { counted } from "../support/phrases.js";
import { againstOption, formatOption, registryCommand } from "./options.js";
import { finish } from "./output.js";
import { withProgress } from "./progress.js";
import { terminal } from "./terminal.js";

function column(value: string, earlier: Columns = {}): Columns {
  const key = KEYS.find((each) => value.startsWith(`${each}=`) && value.length > each.length + 1);
  if (!key)
    throw new InvalidArgumentError(`Write KEY=NAME, where KEY is one of ${KEYS.join(", ")}.`);
  return { ...earlier, [key]: value.slice(key.length + 1) };
}

function once(value: string, earlier?: string): string {
  if (earlier !== undefined) throw new InvalidArgumentError("Give one word in each run.");
  return value;
}

export function addDrift(program: Command): void {
  registryCommand(
    program,
    "drift",
    "compare the registry, the released lock and the fleet",
    "capword drift fleet.csv --format html > drift.html",
  )
    .argument(
      "<fleet...>",
      "exports of announcements: JSON Lines, a JSON array or CSV, gzipped or not, or -",
    )
    .addOption(againstOption())
    .option("--max-age <age>", "an agent not seen within this is silent", "30d")
    .option(
      "--retire <word>",
      "list the agents that lack this word, and fail if there are any",
      once,
    )
    .option("--column <key=name>", "the export's name for id, version, words or seen", column)
    .addOption(
      new Option("--dates <order>", "how to read a date such as 01/02/2026").choices([
        "dmy",
        "mdy",
      ]),
    )
    .addOption(formatOption("json", "markdown", "github", "html"))
    .action(
      async (
        paths: string[],
        {
          format,
          column: columns,
          ...options
        }: DriftOptions & { format: string; column?: Columns },
      ) => {
        const { drift } = await import("../commands/drift.js");
        const stdin = paths.includes("-") ? process.stdin : undefined;
        const { ok, report, repository } = await withProgress((show) =>
          drift(paths, {
            ...options,
            columns,
            stdin,
            onProgress: (records) => show(`Read ${counted(records, "record")}`),
          }),
        );
        if (format === "json") return finish(formatJson(joinFindings(report)), ok);
        if (format === "html")
          return finish((await import("../report/drift-html.js")).driftHtml(report), ok);
        const { driftMarkdown, driftText } = await import("../report/drift.js");
        if (format === "text") return finish(driftText(report, terminal()), ok);
        if (format === "markdown") return finish(driftMarkdown(report), ok);
        const { findings } = report;
        (await import("./github.js")).finishOnGithub(
          { findings, repository },
          tally(findings),
          driftMarkdown(report),
        );
      },
    );
}
