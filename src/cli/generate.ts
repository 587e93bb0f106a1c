import type { Command } from "commander";
import { listed, visible } from "../base/phrases.js";
import type { GenerateOptions, GenerateResult } from "../check/generate.js";
import { blocks, type Display, formatFinding, summary } from "../check/report/text.js";
import { againstOption, onlyOption, registryCommand } from "./options.js";
import { finish } from "./output.js";
import { terminal } from "./terminal.js";

export function addGenerate(program: Command): void {
  registryCommand(
    program,
    "generate",
    "write the lock and the outputs, unless the check fails",
    "capword generate --locked --only rust",
  )
    .option("--locked", "fail rather than change the lock, as a build step should")
    .addOption(againstOption())
    .addOption(onlyOption())
    .action(async (options: GenerateOptions) => {
      const { generate } = await import("../check/generate.js");
      reportGenerated(await generate(options));
    });
}

export function reportGenerated(
  result: GenerateResult,
  display: Display = terminal(),
  before: string[] = [],
): void {
  const { ok, written, findings } = result;
  const outcome =
    written.length > 0
      ? `Wrote ${listed(written, "and", 20)}.`
      : ok
        ? "Everything is up to date."
        : "Nothing was written.";
  const shown = findings.map((finding) => formatFinding(finding, display));
  finish(blocks([...before, ...shown, `${visible(outcome)}\n${summary(result)}`]), ok);
}
