// What `capword drift` prints as text and as Markdown.
import { markdownCode as code, markdownTable, markdownText } from "../emit/markdown/syntax.js";
import type { Drift, WordRow } from "../fleet/drift.js";
import { shown } from "../fleet/versions.js";
import { counted, grouped, listed } from "../support/phrases.js";
import { columns } from "./columns.js";
import { findingMarkdown } from "./markdown.js";
import { blocks, type Display, formatFinding, paint, tally } from "./text.js";

/** `--format json` prints this, with the parts of each finding joined. */
export interface DriftReport extends Drift {
  against: string;
  registry: string;
  exports: string[];
  /** When the views were read, and the fleet's latest record, in ISO 8601. */
  readAt: string;
  newest?: string;
  maxAge: string;
  /** How many agents' records have no time. */
  undated: number;
  superseded: number;
}

type Format = (text: string) => string;

function minute(time: string): string {
  return `${time.slice(0, 16).replace("T", " ")} UTC`;
}

export function viewsRead(report: DriftReport): [string, string][] {
  const { agents, silent, newest, undated, superseded, maxAge } = report;
  const ages = [
    newest && `last seen ${minute(newest)}`,
    undated > 0 && `${grouped(undated)} with no time, taken as recent`,
    superseded > 0 && `${counted(superseded, "earlier record")} of the same ids left out`,
  ];
  return [
    ["Registry", `${report.registry}, as it is in the working tree`],
    ["Released", report.against],
    [
      "Fleet",
      [`${counted(agents, "agent")} in ${listed(report.exports)}`, ...ages]
        .filter(Boolean)
        .join("; "),
    ],
    [
      "Silent",
      silent > 0
        ? `${grouped(silent)} of them, not seen within ${maxAge}; counted, as they may come back`
        : `none, within ${maxAge}`,
    ],
    ["Read at", minute(report.readAt)],
  ];
}

/** Only all is 100%, and only none is 0%. */
export function percent(part: number, whole: number): number {
  return part === 0 || part === whole
    ? (100 * part) / whole
    : Math.min(99, Math.max(1, Math.round((100 * part) / whole)));
}

export function wordCells(
  row: WordRow,
  agents: number,
): Record<"registry" | "released" | "fleet" | "behind", string> {
  return {
    registry: row.changed ? "changed" : row.retired ? "retired" : row.registry ? "yes" : "no",
    released: row.released ? "yes" : "no",
    fleet: `${grouped(row.live)} of ${grouped(agents)}${row.silent > 0 ? ` (${grouped(row.silent)} silent)` : ""}`,
    behind: row.behind === "both" ? "registry and release" : (row.behind ?? "none"),
  };
}

function wordTable({ words, agents }: DriftReport, name: Format): string[][] {
  const rows = words.map((row) => {
    const share = percent(row.live, agents);
    const filled =
      share % 100 === 0 ? share / 10 : Math.min(9, Math.max(1, Math.round(share / 10)));
    const cells = wordCells(row, agents);
    return [
      name(shown(row.word)),
      cells.registry,
      cells.released,
      cells.fleet,
      `${"█".repeat(filled).padEnd(10, "░")} ${share}%`,
      cells.behind,
    ];
  });
  return [["Word", "Registry", "Released", "Fleet", "Share", "Behind"], ...rows];
}

export function retireVerdict({ word, lacking }: NonNullable<Drift["retire"]>): string {
  if (lacking.length === 0)
    return `Every agent announces ${word}, silent ones included, so it can be retired.`;
  return `${word} cannot be retired, as it is lacked by ${counted(lacking.length, "agent")}:`;
}

export function lackingTable({ retire }: DriftReport, name: Format): string[][] {
  const rows = (retire?.lacking ?? []).map(({ id, version, seen, silent }) => [
    name(shown(id)),
    name(shown(version)),
    `${seen ? minute(seen) : "unknown"}${silent ? " (silent)" : ""}`,
  ]);
  return rows.length > 0 ? [["Agent", "Version", "Last seen"], ...rows] : [];
}

/** Errors come before the table and notes after it, so that a rollout never buries a mismatch. */
function layOut(
  report: DriftReport,
  finding: (finding: Drift["findings"][number]) => string,
  table: (rows: string[][]) => string,
  name: Format,
  text: Format,
): string[] {
  const of = (severity: string): string[] =>
    report.findings.filter((each) => each.severity === severity).map(finding);
  const lacking = lackingTable(report, name);
  return [
    ...of("error"),
    table(wordTable(report, name)),
    ...of("note"),
    ...(report.retire ? [text(retireVerdict(report.retire))] : []),
    ...(lacking.length > 0 ? [table(lacking)] : []),
    tally(report.findings),
  ];
}

export function driftText(report: DriftReport, display: Display): string {
  // An export's lines are not shown: they may be compressed, huge or gone.
  const finding = (each: Drift["findings"][number]): string =>
    formatFinding(each, { ...display, sourceLine: () => undefined });
  const body = layOut(
    report,
    finding,
    (rows) => columns(rows, ""),
    String,
    (text) => paint(display, "bold", text),
  );
  return blocks([columns(viewsRead(report), ""), ...body]);
}

export function driftMarkdown(report: DriftReport): string {
  const views = viewsRead(report).map(([label, value]) => `- **${label}:** ${markdownText(value)}`);
  const body = layOut(
    report,
    findingMarkdown,
    ([head = [], ...rows]) => markdownTable(head, rows),
    code,
    markdownText,
  );
  return blocks(["## capword drift", views.join("\n"), ...body]);
}
