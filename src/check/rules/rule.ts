// What a rule is, and how rules are applied, whatever they read.

import { compareText, uniqueBy } from "../../base/collections.js";
import type { Place } from "../../base/problems.js";
import type { FindingParts, Severity } from "../../contract/findings.js";
import type { Project } from "../../contract/project.js";
import { spell } from "../../contract/spelling.js";
import type { Use } from "../../contract/uses.js";
import type { Sentence } from "./sided.js";

/** A finding as a rule writes it. */
export interface Draft extends Pick<FindingParts, "word" | "fails" | "yaml"> {
  what: Sentence;
  consequence?: Sentence;
  advice: Sentence;
  /** Where it is not the rule's own. */
  severity?: Severity;
  place: Place;
  use?: Use;
}

/** File names, each with the lines of a diff. The diff starts on the line after the opening quote. */
export type Edits = Record<string, string>;

/** A change to the project of `example-project.ts`. The tests make it, and expect the finding. */
export interface Example {
  /** One sentence on what the author of the change is doing. */
  story: string;
  /** What is merged into main after the author's branch has started. */
  onMain?: Edits;
  /** The author's earlier commits, each with its lock. */
  commits?: Edits[];
  /** A tag on the released commit. */
  tag?: string;
  edits: Edits;
  /** The finding's `what`, with `…` for a commit's id. */
  finds: string;
  /** Other rules that have a note for the same change. */
  also?: string[];
}

/** What `capword explain` and the rules page say of a rule. */
export interface RuleDescription {
  id: string;
  severity: Severity;
  title: string;
  /** Markdown. */
  explanation: string;
  example: Example;
}

/** `Input` is what the rule reads beside the project, as plain data: a rule opens no file. */
export interface Rule<Input> extends RuleDescription {
  find: (input: Input, project: Project) => Draft[];
}

/** The findings come rule by rule. */
export function applyRules<Input>(
  rules: readonly Rule<Input>[],
  input: Input,
  project: Project,
): FindingParts[] {
  const text = (sentence: Sentence): string =>
    typeof sentence === "string" ? sentence : sentence[project.isReverse ? "reverse" : "forward"];
  return rules.flatMap((rule) =>
    rule.find(input, project).map(({ place, use, severity = rule.severity, ...parts }) => ({
      rule: rule.id,
      severity,
      use: use && spell(project.contract, use),
      file: place.file,
      line: place.line,
      ...parts,
      what: text(parts.what),
      consequence: parts.consequence && text(parts.consequence),
      advice:
        project.isReverse && parts.yaml
          ? text(parts.advice).replace(/:$/, ", under reverse:")
          : text(parts.advice),
    })),
  );
}

/** Errors come before notes, and silent faults before loud ones. Repeats are dropped. */
export function inOrder(findings: FindingParts[]): FindingParts[] {
  const rank = ({ severity, fails }: FindingParts): number =>
    severity === "note" ? 2 : fails === "silent" ? 0 : 1;
  return uniqueBy(findings, ({ rule, file, line, what, consequence }) =>
    JSON.stringify([rule, file, line, what, consequence]),
  ).sort((a, b) => rank(a) - rank(b) || compareText(a.file, b.file) || a.line - b.line);
}
