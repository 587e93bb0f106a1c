// The result of `capword drift`, and the parts of it that every format shows.

import { counted, grouped, listed } from "../../base/phrases.js";
import { sidesOf } from "../../contract/project.js";
import type { Rollout } from "../fleet/rollout.js";
import type { Disputed, Member } from "../fleet/roster.js";
import type { Drift, WordRow } from "../fleet/rows.js";
import { shown } from "../fleet/versions.js";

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
  /** How many records have a time in the future. */
  future?: number;
  /** The agents whose records disagree, in an unknown order. */
  disputed?: Disputed;
  /** The export is of platforms, and the words are those under `reverse`. */
  reverse?: true;
  /** The answer to `--word`. */
  rollout?: Rollout;
  /** With `--word`, how many errors are about something else. They are not in `findings`. */
  otherErrors?: number;
}

/** How a format sets a user's text in a table. */
export type Format = (text: string) => string;

/** What the export's rows are. */
export function nounOf({ reverse }: DriftReport): string {
  return sidesOf({ isReverse: reverse }).receiver;
}

/** A cell of the column of `--by`. */
export function valueText(value: string | null | undefined): string {
  return value ? shown(value) : "(empty)";
}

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
      [`${counted(agents, nounOf(report))} in ${listed(report.exports)}`, ...ages]
        .filter(Boolean)
        .join("; "),
    ],
    [
      "Unseen",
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
): Record<"registry" | "released" | "fleet" | "behind" | "lacking", string> {
  const { live, silent, broken = 0, conditional = 0 } = row;
  const causes = { unannounced: agents - live - broken - conditional, broken, conditional };
  return {
    registry: row.changed ? "changed" : row.retired ? "retired" : row.registry ? "yes" : "no",
    released: row.released ? "yes" : "no",
    fleet: `${grouped(live)}${silent > 0 ? ` (${grouped(silent)} unseen)` : ""} of ${grouped(agents)}`,
    lacking: Object.entries(causes)
      .flatMap(([cause, count]) => (count > 0 ? `${grouped(count)} ${cause}` : []))
      .join(", "),
    behind: row.behind === "both" ? "registry and release" : (row.behind ?? "none"),
  };
}

/** Whether the table needs a column for why the rest lack a word. */
export function hasCauses({ words }: DriftReport): boolean {
  return words.some(({ broken, conditional }) => broken ?? conditional);
}

/** Only all fills it, and only none leaves it empty. */
export function bar(part: number, whole: number): string {
  const share = percent(part, whole);
  const filled = share % 100 === 0 ? share / 10 : Math.min(9, Math.max(1, Math.round(share / 10)));
  return "█".repeat(filled).padEnd(10, "░");
}

export function memberHead({ reverse }: DriftReport): string[] {
  return [reverse ? "Platform" : "Agent", "Version", "Last seen"];
}

export function memberCells({ id, version, seen, silent }: Member, name: Format): string[] {
  return [
    name(shown(id)),
    name(shown(version)),
    `${seen ? minute(seen) : "unknown"}${silent ? " (unseen)" : ""}`,
  ];
}
