import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import { relativePath } from "../base/paths.js";
import { systemCause } from "../base/system-errors.js";
import { annotation, withinSummaryLimit } from "../check/report/github.js";
import { type FindingParts, hasErrors, unmerged } from "../contract/findings.js";
import { finish } from "./output.js";

/** GitHub shows only ten annotations of a level for a step, so the summary gets the whole report. */
export function finishOnGithub(
  { findings, repository = "." }: { findings: FindingParts[]; repository?: string },
  lastLine: string,
  markdown: string,
): void {
  const annotations = unmerged(findings).map((finding) =>
    annotation(finding, relativePath(repository, resolve(finding.file))),
  );
  const summary = process.env.GITHUB_STEP_SUMMARY;
  try {
    if (summary) appendFileSync(summary, `\n${withinSummaryLimit(markdown)}`);
  } catch (error) {
    process.stderr.write(`Cannot write $GITHUB_STEP_SUMMARY: ${systemCause(error)}.\n`);
  }
  finish(`${[...annotations, lastLine].join("\n")}\n`, !hasErrors(findings));
}
