// What an export leaves open. Every format says it in full.

import { counted, listed } from "../../base/phrases.js";
import type { WordRow } from "../fleet/rows.js";
import type { SharedIds } from "../fleet/shared-ids.js";
import { shown } from "../fleet/versions.js";
import { type DriftReport, nounOf, valueText } from "./report.js";

const MOST_VALUES = 50;

/** One paragraph each. */
export function cautions(report: DriftReport): string[] {
  const { rollout, disputed } = report;
  const noun = nounOf(report);
  return [
    rollout?.sharedIds && sharedIdText(rollout.sharedIds, shown(rollout.by ?? ""), noun),
    ...report.words
      .filter(({ word }) => rollout?.words.includes(word) ?? true)
      .map((row) => unjudgedText(row, noun)),
    disputed &&
      `${counted(disputed.agents, noun)}, such as ${listed(disputed.examples.map(shown))}, ${disputed.agents === 1 ? "has" : "have"} records that disagree about ${disputedAbout(report)}. One has no time, the same time or a time in the future, so either may be the latest. The one that lacks more is counted. Give each record its real time.`,
  ].flatMap((text) => (text ? `Caution: ${text}` : []));
}

/** Follows a share that may be too good. It is empty, or starts with a space. */
export function reservation(report: DriftReport): string {
  const { rollout } = report;
  if (!rollout?.sharedIds) return "";
  const { emptied } = rollout.sharedIds;
  const left = `, and no ${nounOf(report)} is left for ${listed(emptied.map(valueText), "or")}`;
  return ` But ${straddling(rollout.sharedIds, shown(rollout.by ?? ""))}${emptied.length > 0 ? left : ""}.`;
}

function disputedAbout({ rollout, retire }: DriftReport): string {
  return rollout ? listed(rollout.words, "or") : (retire?.word ?? 'reaching "oldest"');
}

function straddling({ count }: SharedIds, column: string): string {
  return `${counted(count, "id")} ${count === 1 ? "has" : "have"} records under more than one ${column}`;
}

function sharedIdText(shared: SharedIds, column: string, noun: string): string {
  const examples = shared.examples.map(
    ({ id, values }) => `${shown(id)} (${listed(values.map(valueText))})`,
  );
  const emptied = listed(shared.emptied.map(valueText), "and", MOST_VALUES);
  return [
    `${straddling(shared, column)}, such as ${listed(examples)}.`,
    `Only an id's latest record counts${emptied && `, which leaves ${emptied} with no ${noun}`}.`,
    `That is right if the ${noun}s moved. If they only share an id, export one that is unique in the whole fleet, such as the ${column} and the id joined, and name it with --column id=NAME.`,
  ].join(" ");
}

function unjudgedText({ word, unjudged }: WordRow, noun: string): string | undefined {
  if (!unjudged) return undefined;
  const examples = unjudged.examples.map(({ id, version }) => `${shown(id)} on ${shown(version)}`);
  return `${word} has broken ranges, and is announced by ${counted(unjudged.agents, noun)} whose version has no number, such as ${listed(examples)}. Such a version may be in any range, so the word counts as lacking. Export versions as text, in the form 1.5.0.`;
}
