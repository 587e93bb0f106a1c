import type { Place } from "../base/problems.js";
import type { Fix } from "./fixes.js";

export type Severity = "error" | "note";

/** One that is about a whole line or file has no `column`, `endLine` or `endColumn`. */
interface Located extends Place {
  rule: string;
  severity: Severity;
  word?: string;
  /** Spelled with the type's full name. */
  use?: string;
  /** The ways out, of which one is enough. */
  fixes: Fix[];
  /** On a note of `check` that the merge base already had, so that it is not this branch's. */
  merged?: true;
  /** Where one way out is a new word, the `capword add` that adds it, quoted for a POSIX shell. */
  command?: string;
}

/** A finding as data. Only `report/` joins the parts, and nothing takes its text apart again. */
export interface FindingParts extends Located {
  /** One sentence on what changed. */
  what: string;
  /** Whether `consequence` would go unnoticed, or would show as an error or a refusal. */
  fails?: "silent" | "loud";
  /** One sentence on what would go wrong. */
  consequence?: string;
  /** The ways out, as they are printed. */
  advice: string;
  /** The release that it is against, where that is not simply the last, or the fault is not new. */
  against?: {
    release: string;
    /** The commit of the target branch that brought the fault in. */
    inheritedFrom?: string;
  };
}

/** A finding as the library returns it, and as `--format json` prints it. */
export interface Finding extends Located {
  /** What changed and, on a second line, what an old agent would do. */
  message: string;
  /** The ways out as prose and then, after a blank line, any YAML to paste. */
  fix: string;
}

export function unmerged(findings: FindingParts[]): FindingParts[] {
  return findings.filter(({ merged }) => !merged);
}

export function hasErrors(findings: { severity: Severity }[]): boolean {
  return findings.some((finding) => finding.severity === "error");
}
