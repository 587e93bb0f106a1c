import { markdownBlock, markdownCode, markdownText } from "../emit/markdown/syntax.js";
import type { Finding } from "../model/findings.js";
import { blocks, type CheckReport, summary } from "./text.js";

export function findingMarkdown({ severity, rule, file, line, message, fix }: Finding): string {
  const [sentence = "", , ...yaml] = fix.split("\n");
  return [
    `**${severity}: ${rule}** at ${markdownCode(`${file}:${line}`)}`,
    [...message.split("\n"), sentence].map(markdownText).join("<br>"),
    ...(yaml.length > 0 ? [markdownBlock("yaml", yaml.join("\n"))] : []),
  ].join("\n\n");
}

export function checkMarkdown(report: CheckReport): string {
  return blocks([
    "## capword check",
    ...report.findings.map(findingMarkdown),
    markdownText(summary(report)),
  ]);
}
