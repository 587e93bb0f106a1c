import { createHash } from "node:crypto";
import { resolve } from "node:path";
import { relativePath } from "../base/paths.js";
import type { CheckResult } from "../check/check.js";
import { codeQuality } from "../check/report/gitlab.js";
import { finish } from "./output.js";

/** The report is redirected to a file, so the job's log gets `text` through standard error. */
export function finishOnGitlab(
  { findings, repository = ".", ok }: CheckResult,
  text: string,
): void {
  const report = codeQuality(
    findings,
    (file) => relativePath(repository, resolve(file)),
    (subject) => createHash("sha256").update(subject).digest("hex"),
  );
  // `finish` exits, which would cut off what a pipe has not yet taken.
  process.stderr.write(text, () => finish(report, ok));
}
