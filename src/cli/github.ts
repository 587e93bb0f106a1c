import { appendFileSync } from "node:fs";
import { resolve } from "node:path";
import { type FindingParts, hasErrors } from "../model/findings.js";
import { annotation, withinSummaryLimit } from "../report/github.js";
import { relativePath } from "../support/paths.js";
import { systemCause } from "../support/system-errors.js";
import { finish } from "./output.js";

/** GitHub shows only ten annotations of a level for a step, so the summary gets the whole report. */
export function finishOnGithub(
  { findings, repository = "." }: { findings: FindingParts[]; repository?: string },
  lastLine: string,
  markdown: string,
): void {
  const annotations = findings.map((finding) =>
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
