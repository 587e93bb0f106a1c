import { visible } from "../../base/phrases.js";
import type { FindingParts } from "../../contract/findings.js";
import { plainText } from "./finding.js";

function escaped(text: string, special: RegExp): string {
  return visible(text).replace(special, encodeURIComponent);
}

/** GitHub takes columns only for a span within one line. */
function position({ line, column, endLine, endColumn }: FindingParts): string {
  if (endLine === undefined) return `line=${line}`;
  const columns = endLine === line ? `,col=${column},endColumn=${endColumn}` : "";
  return `line=${line},endLine=${endLine}${columns}`;
}

/** A workflow command. `file` is the finding's file, from the repository's root. */
export function annotation(finding: FindingParts, file: string): string {
  const { severity, rule } = finding;
  const property = (text: string): string => escaped(text, /[%\r\n:,]/g);
  const properties = `file=${property(file)},${position(finding)},title=${property(`capword ${rule}`)}`;
  return `::${severity === "note" ? "notice" : "error"} ${properties}::${escaped(plainText(finding), /[%\r\n]/g)}`;
}

/** GitHub drops a step's summary that is over 1 MiB. */
export function withinSummaryLimit(markdown: string): string {
  // A UTF-16 unit is at most three bytes of UTF-8.
  const limit = 330_000;
  if (markdown.length <= limit) return markdown;
  const cut = Math.max(markdown.lastIndexOf("\n\n**", limit), markdown.lastIndexOf("\n| ", limit));
  return `${markdown.slice(0, Math.max(cut, 0))}\n\nThe rest is too long for a summary. See the step's log.\n`;
}
