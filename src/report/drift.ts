// What `capword drift` prints as text and as Markdown.
import { markdownCode as code, markdownTable, markdownText } from "../emit/markdown/syntax.js";
import { shown } from "../fleet/versions.js";
import type { FindingParts } from "../model/findings.js";
import { columns } from "./columns.js";
import {
  bar,
  type DriftReport,
  type Format,
  memberCells,
  memberHead,
  percent,
  retireVerdict,
  viewsRead,
  wordCells,
} from "./drift-report.js";
import {
  type Listing,
  lackingList,
  otherErrors,
  rolloutVerdict,
  shareList,
} from "./drift-rollout.js";
import { findingMarkdown } from "./markdown.js";
import { blocks, type Display, formatFinding, paint, tally } from "./text.js";

/** How a format sets each kind of block. */
interface Style {
  finding(finding: FindingParts): string;
  table(rows: string[][]): string;
  name: Format;
  text: Format;
  verdict: Format;
}

function wordTable({ words, agents }: DriftReport, name: Format): string[][] {
  const rows = words.map((row) => {
    const cells = wordCells(row, agents);
    return [
      name(shown(row.word)),
      cells.registry,
      cells.released,
      cells.fleet,
      `${bar(row.live, agents)} ${percent(row.live, agents)}%`,
      cells.behind,
    ];
  });
  return [["Word", "Registry", "Released", "Fleet", "Share", "Behind"], ...rows];
}

/** The answer to `--word`, or else how many findings there are. */
export function lastLine(report: DriftReport): string {
  return report.rollout ? rolloutVerdict(report, report.rollout) : tally(report.findings);
}

/** Errors come before the table and notes after it, so that a rollout never buries a mismatch. */
function layOut(report: DriftReport, style: Style): string[] {
  const { finding, table, name, text, verdict } = style;
  const of = (severity: string): string[] =>
    report.findings.filter((each) => each.severity === severity).map(finding);
  const list = ({ head, rows, rest }: Listing): string[] =>
    rows.length > 0 ? [table([head, ...rows]), ...(rest ? [text(rest)] : [])] : [];
  const { rollout, retire } = report;
  if (rollout) {
    return [
      ...list(shareList(report, rollout, name, text)),
      ...of("error"),
      ...of("note"),
      ...list(lackingList(report, rollout, name, text)),
      ...otherErrors(report).map(text),
      verdict(lastLine(report)),
    ];
  }
  const retiring = retireVerdict(report);
  const rows = (retire?.lacking ?? []).map((member) => memberCells(member, name));
  return [
    ...of("error"),
    table(wordTable(report, name)),
    ...of("note"),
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
