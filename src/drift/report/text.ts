// What `capword drift` prints as text and as Markdown.

import { columns } from "../../base/columns.js";
import { findingMarkdown } from "../../check/report/markdown.js";
import { blocks, type Display, formatFinding, paint, tally } from "../../check/report/text.js";
import type { FindingParts } from "../../contract/findings.js";
import { markdownCode as code, markdownTable, markdownText } from "../../emit/markdown/syntax.js";
import { shown } from "../fleet/versions.js";
import { cautions } from "./cautions.js";
import {
  bar,
  type DriftReport,
  type Format,
  hasCauses,
  memberCells,
  memberHead,
  percent,
  viewsRead,
  wordCells,
} from "./report.js";
import { retireVerdict } from "./retire.js";
import {
  type CutTable,
  lackingList,
  otherErrors,
  rolloutVerdict,
  shareCells,
  shareTable,
} from "./rollout.js";

/** How a format sets each kind of block. */
interface Style {
  finding(finding: FindingParts): string;
  table(rows: string[][]): string;
  name: Format;
  text: Format;
  verdict: Format;
}

function wordTable(report: DriftReport, name: Format): string[][] {
  const { words, agents } = report;
  const causes = hasCauses(report);
  const rows = words.map((row) => {
    const cells = wordCells(row, agents);
    return [
      name(shown(row.word)),
      cells.registry,
      cells.released,
      cells.fleet,
      `${bar(row.live, agents)} ${percent(row.live, agents)}%`,
      cells.behind,
      ...(causes ? [cells.lacking] : []),
    ];
  });
  return [
    ["Word", "Registry", "Released", "Fleet", "Share", "Behind", ...(causes ? ["Lacking"] : [])],
    ...rows,
  ];
}

/** The answer to `--word`, or else how many findings there are. */
function lastLine(report: DriftReport): string {
  return report.rollout ? rolloutVerdict(report, report.rollout) : tally(report.findings);
}

/** What follows the annotations, which hold only findings. */
export function closingLines(report: DriftReport): string {
  return [...cautions(report), lastLine(report)].join("\n");
}

/** Errors come before the table and notes after it, so that a rollout never buries a mismatch. */
function layOut(report: DriftReport, style: Style): string[] {
  const { finding, table, name, text, verdict } = style;
  const of = (severity: string): string[] =>
    report.findings.filter((each) => each.severity === severity).map(finding);
  const list = ({ head, rows, rest }: CutTable): string[] =>
    rows.length > 0 ? [table([head, ...rows]), ...(rest ? [text(rest)] : [])] : [];
  const { rollout, retire } = report;
  if (rollout) {
    const shares = shareTable(report, rollout, name, text);
    return [
      ...list({ ...shares, rows: shares.rows.map(shareCells) }),
      ...of("error"),
      ...of("note"),
      ...list(lackingList(report, rollout, name, text)),
      ...otherErrors(report).map(text),
      ...cautions(report).map(text),
      verdict(lastLine(report)),
    ];
  }
  const retiring = retireVerdict(report);
  const rows = (retire?.lacking ?? []).map((member) => memberCells(member, name));
  return [
    ...of("error"),
    table(wordTable(report, name)),
    ...of("note"),
    ...cautions(report).map(text),
    ...(retiring ? [verdict(retiring)] : []),
    ...list({ head: memberHead(report), rows }),
    lastLine(report),
  ];
}

export function driftText(report: DriftReport, display: Display): string {
  const body = layOut(report, {
    // An export's lines are not shown: they may be compressed, huge or gone.
    finding: (each) => formatFinding(each, { ...display, sourceLine: () => undefined }),
    table: (rows) => columns(rows, ""),
    name: String,
    text: String,
    verdict: (text) => paint(display, "bold", text),
  });
  return blocks([columns(viewsRead(report), ""), ...body]);
}

export function driftMarkdown(report: DriftReport): string {
  const views = viewsRead(report).map(([label, value]) => `- **${label}:** ${markdownText(value)}`);
  const body = layOut(report, {
    finding: findingMarkdown,
    table: ([head = [], ...rows]) => markdownTable(head, rows),
    name: code,
    text: markdownText,
    verdict: markdownText,
  });
  return blocks(["## capword drift", views.join("\n"), ...body]);
}
