// What a rule is, and how rules are applied, whatever they read.

import { compareText, uniqueBy } from "../../base/collections.js";
import { type Place, placeOf } from "../../base/problems.js";
import type { FindingParts, Severity } from "../../contract/findings.js";
import type { Edit } from "../../contract/fixes.js";
import { type Project, sidesOf } from "../../contract/project.js";
import { reversePath } from "../../contract/registry-path.js";
import { spell } from "../../contract/spelling.js";
import type { Use } from "../../contract/uses.js";

/** A finding as a rule writes it. */
export interface Draft
  extends Pick<FindingParts, "command" | "word" | "what" | "fails" | "consequence"> {
  /** The ways out, as they are printed. Without `ways`, it is also the title of the only fix. */
  advice: string;
  /** Paths are written for the forward direction, as for `sources.registry`. */
  edits?: Edit[];
  /** In place of `edits`, where `advice` names more than they do. The last one's YAML is printed. */
  ways?: { title: string; edits?: Edit[] }[];
  safe?: true;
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

/** One direction of the project, with the names of its sides. Under `reverse`, they change places. */
export interface RuleContext extends Project {
  /** Who announces the words: "agent", or "platform". */
  receiver: string;
  /** Who sends the messages: "platform", or "agent". */
  sender: string;
  /** "an agent", or "a platform". */
  aReceiver: string;
  /** "an old agent", or "an older platform". */
  anOldReceiver: string;
}

/** `Input` is what the rule reads beside the project, as plain data: a rule opens no file. */
export interface Rule<Input> extends RuleDescription {
  find: (input: Input, context: RuleContext) => Draft[];
}

/** The findings come rule by rule. */
export function applyRules<Input>(
  rules: readonly Rule<Input>[],
  input: Input,
  project: Project,
): FindingParts[] {
  const context: RuleContext = {
    ...project,
    ...sidesOf(project),
    aReceiver: project.isReverse ? "a platform" : "an agent",
    anOldReceiver: project.isReverse ? "an older platform" : "an old agent",
  };
  const directed = (edit: Edit): Edit =>
    project.isReverse && "path" in edit ? { ...edit, path: reversePath(edit.path) } : edit;
  return rules.flatMap((rule) =>
    rule.find(input, context).map((draft) => {
      const { place, use, severity = rule.severity, edits, ways, safe, ...parts } = draft;
      return {
        rule: rule.id,
        severity,
        use: use && spell(project.contract, use),
        ...placeOf(place),
        ...parts,
        fixes: (ways ?? [{ title: draft.advice, edits }]).map(({ title, edits = [] }) => ({
          title,
          edits: edits.map(directed),
          safe: safe === true,
        })),
      };
    }),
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
