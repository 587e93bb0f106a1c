import type { Change } from "../compare/changes.js";
import type { Finding, Severity } from "../model/findings.js";
import type { Project } from "../model/project.js";
import type { Use } from "../model/uses.js";
import type { Place } from "../support/problems.js";

/** A finding, before it is given its rule and put in order. */
export interface Draft extends Pick<Finding, "word" | "fix"> {
  /** Where it is not the rule's own. */
  severity?: Severity;
  place: Place;
  use?: Use;
  /** One sentence on what changed. */
  what: string;
  /** What an old agent would do. Findings that start with `Silent:` are listed first. */
  consequence?: string;
}

export interface Rule {
  id: string;
  severity: Severity;
  title: string;
  /** Markdown, for `capword explain` and the rules page. */
  explanation: string;
  /** Judges one change. */
  onChange?(change: Change, project: Project): Draft | Draft[] | undefined;
  /** Judges the registry as it stands. */
  onProject?(project: Project): Draft[];
}
