// The answer to `capword drift --word`, in parts that each format sets in its own way.

import { counted, grouped, listed } from "../../base/phrases.js";
import { hasErrors } from "../../contract/findings.js";
import type { Lack } from "../fleet/lacks.js";
import { type Rollout, type Share, shortfalls } from "../fleet/rollout.js";
import { shown } from "../fleet/versions.js";
import { reservation } from "./cautions.js";
import { andMore } from "./notes.js";
import {
  bar,
  type DriftReport,
  type Format,
  memberCells,
  memberHead,
  nounOf,
  valueText,
} from "./report.js";

/** A table, and a sentence on the rows that were cut. */
export interface CutTable {
  head: string[];
  rows: string[][];
  rest?: string;
}

const MOST_GROUPS = 100;

export interface ShareRow extends Record<"label" | "ready" | "unseen" | "lacking", string> {
  share: number;
  /** The share, drawn in characters. */
  bar: string;
  /** Where there is a minimum. */
  verdict?: "below" | "in doubt" | "met";
}

type Group = NonNullable<Rollout["groups"]>[number];

/**
 * The values of `--by`, with those that fail first, so that a cut table keeps them. A value whose
 * ids all count elsewhere has no group, but needs a row if its own records lack a word.
 */
function tableGroups({ groups = [], sharedIds }: Rollout): Group[] {
  const [emptied, inDoubt] = [new Set(sharedIds?.emptied), new Set(sharedIds?.inDoubt)];
  const none = { agents: 0, silent: 0, ready: 0, share: 0, lacks: [] };
  const uncounted = (sharedIds?.leftOut ?? [])
    .filter(({ value }) => emptied.has(value))
    .map(({ value }): Group => ({ value, ...none, ok: !inDoubt.has(value) }));
  const rank = ({ ok, value }: Group): number => (ok ? 2 : inDoubt.has(value) ? 1 : 0);
  return [...uncounted, ...groups].sort((a, b) => rank(a) - rank(b));
}

export function shareTable(
  report: DriftReport,
  rollout: Rollout,
  name: Format,
  text: Format,
): Omit<CutTable, "rows"> & { rows: ShareRow[] } {
  const { min, by, sharedIds } = rollout;
  const groups = tableGroups(rollout);
  const leftOut = new Map(sharedIds?.leftOut.map(({ value, lacks }) => [value, lacks]));
  const row = (
    label: string,
    { agents, silent, ready, share, lacks }: Share,
    isMet = true,
    uncounted: Share["lacks"] = [],
  ): ShareRow => ({
    label,
    ready: `${grouped(ready)} of ${grouped(agents)}`,
    unseen: grouped(silent),
    share,
    bar: bar(ready, Math.max(agents, 1)),
    verdict:
      min === undefined
        ? undefined
        : agents > 0 && share < min
          ? "below"
          : isMet
            ? "met"
            : "in doubt",
    lacking: text(
      listed([
        ...lacks.map((each) => `${each.word} (${grouped(each.agents)})`),
        ...uncounted.map((each) => `${each.word} (${grouped(each.agents)} left out)`),
      ]),
    ),
  });
  const kept = groups.slice(0, MOST_GROUPS);
  return {
    head: [
      by === undefined ? "Fleet" : text(shown(by)),
      "Ready",
      "Unseen",
      "Share",
      ...(min === undefined ? [] : [`Minimum ${min}%`]),
      "Lacking",
    ],
    rows: [
      ...kept.map((group) =>
        row(name(valueText(group.value)), group, group.ok, leftOut.get(group.value)),
      ),
      row(`All ${nounOf(report)}s`, rollout),
    ],
    rest:
      groups.length > kept.length
        ? `These are the lowest ${kept.length} of ${grouped(groups.length)} values. --format json lists them all.`
        : undefined,
  };
}

export function shareCells({
  label,
  ready,
  unseen,
  share,
  bar,
  verdict,
  lacking,
}: ShareRow): string[] {
  return [label, ready, unseen, `${bar} ${share}%`, ...(verdict ? [verdict] : []), lacking];
}

function lackText({ word, cause }: Lack): string {
  return cause === "unannounced" ? word : `${word} (${cause})`;
}

/** With a minimum, only the agents that keep a share below it. */
export function lackingList(
  report: DriftReport,
  rollout: Rollout,
  name: Format,
  text: Format,
): CutTable {
  const { min, by, lacking } = rollout;
  const all = (min === undefined ? [rollout] : shortfalls(rollout)).reduce(
    (sum, { agents, ready }) => sum + agents - ready,
    0,
  );
  return {
    head: [...memberHead(report), ...(by === undefined ? [] : [text(shown(by))]), "Lacks"],
    rows: lacking.map((member) => [
      ...memberCells(member, name),
      ...(by === undefined ? [] : [name(valueText(member.value))]),
      text(listed(member.lacks.map(lackText))),
    ]),
    rest: all > lacking.length ? andMore(all - lacking.length) : undefined,
  };
}

export function otherErrors({ otherErrors: count }: DriftReport): string[] {
  return count
    ? [`Without --word, drift finds ${counted(count, "error")} about something else.`]
    : [];
}

/** With a minimum, it starts with yes or no. */
export function rolloutVerdict(report: DriftReport, rollout: Rollout): string {
  const { words, min, by, groups, agents, ready, share, ok } = rollout;
  const have = `${grouped(ready)} of ${counted(agents, nounOf(report))} (${share}%) ${ready === 1 ? "has" : "have"} ${listed(words)}`;
  const scope = groups ? ` for every ${shown(by ?? "")}` : "";
  if (ok && hasErrors(report.findings))
    return `No: ${have}, but the registry and the release do not agree on what was promised.`;
  if (min === undefined) return `${have}.${reservation(report)}`;
  if (ok) return `Yes: ${have}, and the minimum of ${min}% is met${scope}.`;
  if (!groups) return `No: ${have}, which is below the minimum of ${min}%.`;
  const below = groups.flatMap((group) => (group.share < min ? valueText(group.value) : []));
  if (below.length === 0) {
    const values = listed((rollout.sharedIds?.inDoubt ?? []).map(valueText), "or");
    return `No: the share may be below ${min}% where ${shown(by ?? "")} is ${values}, as ids may be shared. In all, ${have}.`;
  }
  return `No: the share is below ${min}% where ${shown(by ?? "")} is ${listed(below, "or")}. In all, ${have}.`;
}
