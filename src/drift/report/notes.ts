import { groupBy } from "../../base/collections.js";
import { grouped } from "../../base/phrases.js";
import { placeOf } from "../../base/problems.js";
import { fixText } from "../../check/report/fix.js";
import type { FindingParts } from "../../contract/findings.js";
import { proseOnly } from "../../contract/fixes.js";

const MOST_NOTES = 50;

/** Makes one note of a rule's notes, at the first one's place. Those with one advice share it. */
export function foldNotes(findings: FindingParts[]): FindingParts[] {
  const notes = findings.filter(({ severity }) => severity === "note");
  return [
    ...findings.filter(({ severity }) => severity === "error"),
    ...[...groupBy(notes, ({ rule }) => rule).values()].map(fold),
  ];
}

function fold(notes: FindingParts[]): FindingParts {
  const first = notes[0] as FindingParts;
  if (notes.length === 1) return first;
  const byAdvice = groupBy(notes.slice(0, MOST_NOTES), (note) => fixText(note).advice);
  const lines = [...byAdvice].flatMap(([advice, group]) => [...group.map(item), advice]);
  if (notes.length > MOST_NOTES) lines.push(andMore(notes.length - MOST_NOTES));
  const { rule, severity } = first;
  const last = proseOnly(lines.pop() as string);
  return { rule, severity, ...placeOf(first), what: lines.join("\n"), ...last };
}

function item({ what, consequence }: FindingParts): string {
  return [what, consequence].filter(Boolean).join("\n").replaceAll("\n", "\n  ");
}

/** Ends a list that was cut. */
export function andMore(count: number): string {
  return `And ${grouped(count)} more, which --format json lists.`;
}
