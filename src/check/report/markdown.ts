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

/**
 * Lines that start with a bar are an adapter's logs, and go in a code block. They keep the bar, so
 * that a CI runner takes none for its own command. `more` is Markdown already.
 */
export function linesMarkdown(lines: string[], more: string[] = []): string {
  const runs: { isLog: boolean; lines: string[] }[] = [];
  const add = (line: string, isLog: boolean): void => {
    const last = runs.at(-1);
    if (last?.isLog === isLog) last.lines.push(line);
    else runs.push({ isLog, lines: [line] });
  };
  for (const line of lines) {
    if (line.startsWith("| ")) add(line, true);
    else add(markdownText(line), false);
  }
  for (const line of more) add(line, false);
  return runs
    .map((run) =>
      run.isLog ? markdownBlock("text", run.lines.join("\n")) : run.lines.join("<br>"),
    )
    .join("\n\n");
}

export function findingMarkdown(finding: FindingParts): string {
  const { severity, rule, file, line } = finding;
  const { advice, yaml } = fixText(finding);
  return [
    `**${severity}: ${rule}** at ${markdownCode(`${file}:${line}`)}`,
    linesMarkdown(messageOf(finding).split("\n"), advice.split("\n").map(adviceMarkdown)),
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
