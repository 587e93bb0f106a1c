import type { Command } from "commander";
import { formatJson } from "../base/json.js";
import { visible } from "../base/phrases.js";
import { formatProblem } from "../base/problems.js";
import type { CheckOptions } from "../check/check.js";
import { joinFindings } from "../check/report/finding.js";
import { formatText, summary } from "../check/report/text.js";
import { reportGenerated } from "./generate.js";
import { againstOption, formatOption, onlyOption, registryCommand } from "./options.js";
import { finish } from "./output.js";
import { terminal } from "./terminal.js";

export function addCheck(program: Command): void {
  registryCommand(
    program,
    "check",
    "fail if a word is widened or a generated file is stale",
    "capword check --against origin/main",
  )
    .addOption(againstOption())
    .addOption(onlyOption())
    .option("--fix", "follow renames in the protos, apply the safe fixes, and generate")
    .addOption(formatOption("json", "markdown", "github", "gitlab"))
    .action(async (options: CheckOptions & { format: string; fix?: true }) => {
      const { check } = await import("../check/check.js");
      const fixed = options.fix && (await (await import("../fix/fix.js")).fix(options));
      const result = fixed ?? (await check(options));
      const { against, findings, ok } = result;
      const { format } = options;
      if (fixed) {
        const changes = fixed.fixed.map((each) => visible(formatProblem(each))).join("\n");
        if (format === "text") return reportGenerated(fixed, terminal(), changes ? [changes] : []);
        if (changes) process.stderr.write(`${changes}\n`);
      }
      if (format === "json") return finish(formatJson(joinFindings({ against, findings })), ok);
      if (format === "text") return finish(formatText(result, terminal()), ok);
      if (format === "gitlab")
        return (await import("./gitlab.js")).finishOnGitlab(result, formatText(result, terminal()));
      const markdown = (await import("../check/report/markdown.js")).checkMarkdown(result);
      if (format === "markdown") return finish(markdown, ok);
      (await import("./github.js")).finishOnGithub(result, summary(result), markdown);
    });
}
