import template from "../../../templates/drift.html.hbs";
import { counted, grouped, visible } from "../../base/phrases.js";
import { plainText } from "../../check/report/finding.js";
import { tally } from "../../check/report/text.js";
import type { FindingParts } from "../../contract/findings.js";
import type { WordRow } from "../fleet/rows.js";
import { shown } from "../fleet/versions.js";
import { cautions } from "./cautions.js";
import { andMore } from "./notes.js";
import {
  type DriftReport,
  hasCauses,
  memberCells,
  memberHead,
  nounOf,
  percent,
  viewsRead,
  wordCells,
} from "./report.js";
import { retireVerdict } from "./retire.js";
import { type CutTable, lackingList, otherErrors, rolloutVerdict, shareTable } from "./rollout.js";

// However large the fleet is, a browser must be able to open the page.
const MOST_ERRORS = 100;
const MOST_WORDS = 250;
const MOST_AGENTS = 1000;

/** One page with no scripts and no links, from a brief report. The template escapes every value. */
export function driftHtml(report: DriftReport): string {
  const { rollout, versionsLeftOut } = report;
  const noun = nounOf(report);
  const versions = report.versions.map((row) => ({
    ...row,
    held: new Map(row.words.map(({ word, live }) => [word, live])),
  }));
  const errors = report.findings.filter(({ severity }) => severity === "error");
  const words = report.words.filter(({ word }) => rollout?.words.includes(word) ?? true);
  const lacking = rollout ? lackingList(report, rollout, String, String) : retireList(report);
  return template({
    noun,
    tally: tally(report.findings),
    views: viewsRead(report).map(([label, value]) => ({ label, value: visible(value) })),
    answer: rollout && [rolloutVerdict(report, rollout), ...otherErrors(report)],
    shares: rollout && shareTable(report, rollout, String, String),
    cautions: cautions(report),
    hasCauses: hasCauses(report),
    errors: errors.slice(0, MOST_ERRORS).map(article),
    moreErrors: rest(errors, MOST_ERRORS),
    notes: report.findings.filter(({ severity }) => severity === "note").map(article),
    retire: retireVerdict(report),
    lacking: lacking.rows.length > 0 && { id: "lacking", ...lacking },
    omitted: versionsLeftOut && counted(versionsLeftOut, "smaller version"),
    versions: versions.map(({ version, agents, silent }) => ({
      name: shown(version),
      agents: counted(agents, noun),
      unseen: silent > 0 && grouped(silent),
    })),
    moreWords: rest(words, MOST_WORDS),
    words: mostTelling(words).map((row) => ({
      ...wordCells(row, report.agents),
      name: shown(row.word),
      isError: row.behind !== undefined && row.behind !== "fleet",
      share: percent(row.live, report.agents),
      cells: versions.map(({ version, agents, held, broken }) => {
        const live = held.get(row.word) ?? 0;
        const share = percent(live, agents);
        return {
          share,
          isBroken: broken?.includes(row.word),
          level: share === 100 ? 4 : Math.ceil(share / 33),
          title: `${grouped(live)} of ${grouped(agents)} on ${shown(version)}`,
        };
      }),
    })),
  });
}

function rest(items: unknown[], most: number): string | undefined {
  return items.length > most ? andMore(items.length - most) : undefined;
}

function article(finding: FindingParts): object {
  return {
    severity: finding.severity,
    rule: finding.rule,
    place: visible(`${finding.file}:${finding.line}`),
    lines: visible(plainText(finding)).split("\n"),
  };
}

/** In their order. Recorded words are kept first, then those that are behind, then common ones. */
function mostTelling(words: WordRow[]): WordRow[] {
  const rank = ({ behind }: WordRow): number =>
    behind === "both" ? 3 : behind === undefined ? 2 : behind === "fleet" ? 1 : 0;
  const kept = new Set(
    words.toSorted((a, b) => rank(a) - rank(b) || b.live - a.live).slice(0, MOST_WORDS),
  );
  return words.filter((row) => kept.has(row));
}

function retireList(report: DriftReport): CutTable {
  const lacking = report.retire?.lacking ?? [];
  return {
    head: memberHead(report),
    rows: lacking.slice(0, MOST_AGENTS).map((member) => memberCells(member, String)),
    rest: rest(lacking, MOST_AGENTS),
  };
}
