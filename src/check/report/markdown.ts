import { type FindingParts, unmerged } from "../../contract/findings.js";
import { markdownBlock, markdownCode, markdownText } from "../../emit/markdown/syntax.js";
import { proseLines } from "./finding.js";
import { fixText } from "./fix.js";
import { blocks, type CheckReport, summary } from "./text.js";

export function findingMarkdown(finding: FindingParts): string {
  const { severity, rule, file, line } = finding;
  const { yaml } = fixText(finding);
  return [
    `**${severity}: ${rule}** at ${markdownCode(`${file}:${line}`)}`,
    proseLines(finding).map(markdownText).join("<br>"),
    ...(yaml ? [markdownBlock("yaml", yaml.join("\n"))] : []),
  ].join("\n\n");
}

export function checkMarkdown(report: CheckReport): string {
  return blocks([
    "## capword check",
    ...unmerged(report.findings).map(findingMarkdown),
    markdownText(summary(report)),
  ]);
}
