import { type FindingParts, unmerged } from "../../contract/findings.js";
import { markdownBlock, markdownCode, markdownText } from "../../emit/markdown/syntax.js";
import { messageOf } from "./finding.js";
import { fixText } from "./fix.js";
import { blocks, type CheckReport, summary } from "./text.js";

/** What advice offers to paste. A backtick in a shell's single quotes does not end it. */
const TO_PASTE = /(?<= |^)`((?:capword|git|reserved) (?:'[^']*'|\\'|[^`'\\])*)`/;

/** Only advice has code. A finding's message quotes users, whose backticks stay text. */
function adviceMarkdown(line: string): string {
  return line
    .split(TO_PASTE)
    .map((part, index) =>
      index % 2 === 1 ? markdownCode(part) : part.replace(/\S(?:.*\S)?/s, markdownText),
    )
    .join("");
}

export function findingMarkdown(finding: FindingParts): string {
  const { severity, rule, file, line } = finding;
  const { advice, yaml } = fixText(finding);
  return [
    `**${severity}: ${rule}** at ${markdownCode(`${file}:${line}`)}`,
    [
      ...messageOf(finding).split("\n").map(markdownText),
      ...advice.split("\n").map(adviceMarkdown),
    ].join("<br>"),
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
