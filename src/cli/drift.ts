import { type Command, InvalidArgumentError, Option } from "commander";
import { formatJson } from "../base/json.js";
import { counted, visible } from "../base/phrases.js";
import { joinFindings } from "../check/report/finding.js";
import type { DriftOptions } from "../drift/drift.js";
import { type Columns, KEYS } from "../drift/read/record.js";
import { againstOption, commaList, formatOption, registryCommand } from "./options.js";
import { finish } from "./output.js";
import { withProgress } from "./progress.js";
import { terminal } from "./terminal.js";

function column(value: string, earlier: Columns = {}): Columns {
  const key = KEYS.find((each) => value.startsWith(`${each}=`) && value.length > each.length + 1);
  if (!key)
    throw new InvalidArgumentError(`Write KEY=NAME, where KEY is one of ${KEYS.join(", ")}.`);
  return { ...earlier, [key]: value.slice(key.length + 1) };
}

function once(noun: string): (value: string, earlier?: string) => string {
  return (value, earlier) => {
    if (earlier !== undefined) throw new InvalidArgumentError(`Give one ${noun} in each run.`);
    return value;
  };
}

export function addDrift(program: Command): void {
  registryCommand(
    program,
    "drift",
    "compare the registry, the released lock and the fleet",
    "capword drift fleet.csv --format html > drift.html\ncapword drift fleet.csv --word workload.backup --min 95% --by tenant",
  )
    .argument(
      "<fleet...>",
      "exports of announcements: JSON Lines, a JSON array or CSV, gzipped or not, or -",
    )
    .addOption(againstOption())
    .option("--max-age <age>", "an agent with no record this recent is unseen", "30d")
    .option(
      "--retire <word>",
      "list the agents that lack this word, and fail if there are any",
      once("word"),
    )
    .option("--word <word...>", "give the share of agents that have all these words", commaList)
    .option("--min <share>", "with --word: fail below this share, such as 95%", once("share"))
    .option("--by <column>", "with --word: a share for each value of this column", once("column"))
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
          word: words,
          ...options
        }: DriftOptions & { format: string; column?: Columns; word?: string[] },
      ) => {
        const { drift } = await import("../drift/drift.js");
        const stdin = paths.includes("-") ? process.stdin : undefined;
        const { ok, report, repository } = await withProgress((show) =>
          drift(paths, {
            ...options,
            columns,
            words,
            isBrief: format !== "json",
            stdin,
            onProgress: (records) => show(`Read ${counted(records, "record")}`),
          }),
        );
        if (format === "json") return finish(formatJson(joinFindings(report)), ok);
        if (format === "html")
          return finish((await import("../drift/report/html.js")).driftHtml(report), ok);
        const { closingLines, driftMarkdown, driftText } = await import("../drift/report/text.js");
        if (format === "text") return finish(driftText(report, terminal()), ok);
        if (format === "markdown") return finish(driftMarkdown(report), ok);
        const { findings } = report;
        (await import("./github.js")).finishOnGithub(
          { findings, repository },
          visible(closingLines(report)),
          driftMarkdown(report),
        );
      },
    );
}
