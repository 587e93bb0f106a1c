// What `capword diff` prints.

import { columns } from "../base/columns.js";
import { formatJson } from "../base/json.js";
import { visible } from "../base/phrases.js";
import { joinFinding } from "../check/report/finding.js";
import { findingMarkdown } from "../check/report/markdown.js";
import {
  type CommandSummary,
  commandMarkdown,
  formatCommand,
} from "../check/report/new-commands.js";
import { blocks, type Display, formatFinding, paint } from "../check/report/text.js";
import { formatWord, type WordSummary, wordFacts } from "../check/report/word.js";
import { type Stance, unwrapped } from "../contract/contract.js";
import type { FindingParts } from "../contract/findings.js";
import { describeNeed, type Need } from "../contract/semantics/needs.js";
import {
  markdownCode as code,
  markdownTable,
  markdownText as text,
} from "../emit/markdown/syntax.js";
import { editMarkdown, editText, retires, type WordEdit } from "./edited-words.js";

export interface ChangedVerdict {
  /** Spelled with the type's full name. */
  use: string;
  with?: string;
  /** The use and its command, as a person would write them. */
  command: string;
  /** Null for an addition. */
  before: Need | null;
  after: Need;
  /** The builds under `agents` that would be refused it, under any of its conditions. */
  refused: string[];
  /** The other builds that have one of its words under `conditional`. Absent where none has. */
  refusedOnSomeHosts?: string[];
  /** Whether it needs a new word, which no released agent announces. */
  needsNewWord: boolean;
}

/** A build under `agents` has moved a word from one of its lists to another. */
export interface ChangedStance {
  agent: string;
  word: string;
  before: Stance;
  after: Stance;
  /** Why it declines the word, or why it did. Absent where neither list is `declines`. */
  reason?: string;
  /** Absent where neither list is `conditional`. */
  condition?: string;
}

export interface DirectionReview {
  words: WordSummary[];
  commands: CommandSummary[];
  edits: WordEdit[];
  removed: string[];
  verdicts: ChangedVerdict[];
  stances: ChangedStance[];
}

/** `--format json` prints this, with the parts of each finding joined. */
export interface Review extends DirectionReview {
  /** What the changes are from: the merge base, as a rule. */
  against: string;
  /** What the findings are against. */
  released: string;
  exceptions: FindingParts[];
  errors: FindingParts[];
  /** Present where the registry has `reverse`. Its builds are those under `platforms`. */
  reverse?: DirectionReview;
}

/** What a use needs as a rule, and under each set of conditions. */
export function casesOf(need: Need): Need[] {
  return [need, ...(need.conditions ?? [])];
}

const HEAD = ["Command", "Before", "Now", "Refused for"];

function verdictRow(
  { command, before, after, refused, refusedOnSomeHosts = [], needsNewWord }: ChangedVerdict,
  spell: (text: string) => string,
  side: string,
): string[] {
  const who = [
    ...refused.map(spell),
    ...refusedOnSomeHosts.map((name) => `${spell(name)} on some hosts`),
    ...(needsNewWord ? [`every released ${side}`] : []),
  ].join(", ");
  const was = before ? describeNeed(before, spell) : "not in the protocol";
  const cases = casesOf(after);
  const others = cases.some(({ words }) => words.length > 0)
    ? `${side}s that lack the word`
    : "nobody";
  const whom = cases.some(({ uncovered }) => uncovered) ? `every ${side}` : who || others;
  return [
    spell(command),
    was,
    describeNeed(after, spell),
    cases.length > 1 && whom !== "nobody" ? `${whom}, in some cases` : whom,
  ];
}

function stanceLine(
  { agent, word, before, after, reason, condition }: ChangedStance,
  spell: (name: string) => string,
  prose: (text: string) => string,
): string {
  const now = {
    announces: `announces ${spell(word)}`,
    conditional: `announces ${spell(word)} on a condition`,
    declines: `declines ${spell(word)}`,
  }[after];
  const past = {
    announces: after === "conditional" ? "always announced" : "announced",
    conditional: "announced on a condition",
    declines: "declined",
  }[before];
  const told = (label: string, stance: Stance, why?: string): string[] =>
    why === undefined
      ? []
      : [`${label} ${after === stance ? "is" : "was"}: ${prose(unwrapped(why))}`];
  return [
    `${prose(agent)} now ${now}, which it ${past}.`,
    ...told("The condition", "conditional", condition),
    ...told("The reason to decline", "declines", reason),
  ].join(" ");
}

function sections(
  parts: [title: string, items: string[]][],
  heading: (title: string) => string,
): string[] {
  const filled = parts.flatMap(([title, items]) =>
    items.length > 0 ? [heading(title), ...items] : [],
  );
  return filled.length > 0 ? filled : ["No new word, no exception, and no verdict changed."];
}

function layOut(
  review: Review,
  finding: (finding: FindingParts) => string,
  word: (word: WordSummary) => string,
  command: (command: CommandSummary) => string,
  table: (verdicts: ChangedVerdict[], side: string) => string,
  stance: (stance: ChangedStance) => string,
  edit: (edit: WordEdit) => string,
  spell: (name: string) => string,
): [string, string[]][] {
  const direction = (
    { words, commands, edits, removed, verdicts, stances }: DirectionReview,
    side: string,
    suffix: string,
  ): [string, string[]][] => [
    [`New words${suffix}`, words.map(word)],
    [`New commands${suffix}`, commands.map(command)],
    [`Edited words${suffix}`, edits.filter(({ word }) => !retires(edits, word)).map(edit)],
    [`Retired words${suffix}`, edits.filter(({ word }) => retires(edits, word)).map(edit)],
    [`Removed words${suffix}`, removed.map(spell)],
    [`Changed verdicts${suffix}`, verdicts.length > 0 ? [table(verdicts, side)] : []],
    [`Changed builds${suffix}`, stances.map(stance)],
  ];
  return [
    ["Exceptions to confirm", review.exceptions.map(finding)],
    ["Errors", review.errors.map(finding)],
    ...direction(review, "agent", ""),
    ...(review.reverse ? direction(review.reverse, "platform", " for what agents send") : []),
  ];
}

function comparedWith({ against, released }: Review): string {
  const findings = released === against ? "" : ` Errors and exceptions are against ${released}.`;
  return `Compared with ${against}.${findings}`;
}

export function reviewText(review: Review, display: Display): string {
  const table = (verdicts: ChangedVerdict[], side: string): string =>
    columns([HEAD, ...verdicts.map((verdict) => verdictRow(verdict, String, side))]);
  const parts = layOut(
    review,
    (finding) => formatFinding(finding, display),
    (word) => formatWord(word, display),
    (command) => formatCommand(command, display),
    table,
    (stance) => stanceLine(stance, String, visible),
    editText,
    visible,
  );
  return blocks([
    ...sections(parts, (title) => paint(display, "bold", `${title}:`)),
    paint(display, "dim", comparedWith(review)),
  ]);
}

export function reviewMarkdown(review: Review): string {
  const table = (verdicts: ChangedVerdict[], side: string): string =>
    markdownTable(
      HEAD,
      verdicts.map((verdict) => verdictRow(verdict, code, side)),
    );
  const word = (summary: WordSummary): string =>
    [
      `**${code(summary.word)}**\n`,
      ...wordFacts(summary, code, text).map(([label, value]) => `- **${label}:** ${value}`),
    ].join("\n");
  const parts = layOut(
    review,
    findingMarkdown,
    word,
    commandMarkdown,
    table,
    (stance) => stanceLine(stance, code, text),
    editMarkdown,
    code,
  );
  return blocks([
    "## capword diff",
    ...sections(parts, (title) => `### ${title}`),
    text(comparedWith(review)),
  ]);
}

export function reviewJson(review: Review): string {
  const { exceptions, errors } = review;
  return formatJson({
    ...review,
    exceptions: exceptions.map(joinFinding),
    errors: errors.map(joinFinding),
  });
}
