import template from "../../templates/drift.html.hbs";
import { shown } from "../fleet/versions.js";
import { counted, grouped, visible } from "../support/phrases.js";
import {
  type DriftReport,
  lackingTable,
  percent,
  retireVerdict,
  viewsRead,
  wordCells,
} from "./drift.js";
import { plainText } from "./finding.js";
import { tally } from "./text.js";

const MAX_COLUMNS = 60;

/** One page with no scripts and no links. The template escapes every value. */
export function driftHtml(report: DriftReport): string {
  const largest = new Set(
    report.versions.toSorted((a, b) => b.agents - a.agents).slice(0, MAX_COLUMNS),
  );
  const versions = report.versions
    .filter((row) => largest.has(row))
    .map((row) => ({ ...row, held: new Map(row.words.map(({ word, live }) => [word, live])) }));
  const findings = (severity: string): object[] =>
    report.findings
      .filter((finding) => finding.severity === severity)
      .map((finding) => ({
        severity,
        rule: finding.rule,
        place: visible(`${finding.file}:${finding.line}`),
        lines: visible(plainText(finding)).split("\n"),
      }));
  const [, ...lacking] = lackingTable(report, String);
  return template({
    tally: tally(report.findings),
    views: viewsRead(report).map(([label, value]) => ({ label, value: visible(value) })),
    errors: findings("error"),
    notes: findings("note"),
    retire: report.retire && retireVerdict(report.retire),
    lacking,
    omitted:
      report.versions.length > MAX_COLUMNS &&
      counted(report.versions.length - MAX_COLUMNS, "smaller version"),
    versions: versions.map(({ version, agents, silent }) => ({
      name: shown(version),
      agents: counted(agents, "agent"),
      silent: silent > 0 && grouped(silent),
    })),
    words: report.words.map((row) => ({
      ...wordCells(row, report.agents),
      name: shown(row.word),
      isError: row.behind !== undefined && row.behind !== "fleet",
      share: percent(row.live, report.agents),
      cells: versions.map(({ version, agents, held }) => {
        const live = held.get(row.word) ?? 0;
        const share = percent(live, agents);
        return {
          share,
          level: share === 100 ? 4 : Math.ceil(share / 33),
          title: `${grouped(live)} of ${grouped(agents)} on ${shown(version)}`,
        };
      }),
    })),
  });
}
