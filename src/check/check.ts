import { relativePath } from "../base/paths.js";
import { hasErrors } from "../contract/findings.js";
import type { Project } from "../contract/project.js";
import { formerOutputs } from "./former-outputs.js";
import { markMerged } from "./merged-notes.js";
import { type Available, type CompareOptions, openProject, requireReleased } from "./open.js";
import { plan, toReport } from "./plan.js";
import type { CheckReport } from "./report/text.js";
import { SOURCE_RULES } from "./rules/index.js";
import { applyRules, inOrder } from "./rules/rule.js";
import { formerOutput } from "./rules/stale.js";

export interface CheckOptions extends CompareOptions {
  /** The outputs to look at, by name. The lock always counts. */
  only?: string[];
}

export interface CheckResult extends CheckReport {
  /** Whether there are no errors. */
  ok: boolean;
}

/** Judges the working tree and writes nothing. Rejects with an `InputError` if it cannot judge. */
export async function check(options: CheckOptions = {}): Promise<CheckResult> {
  const project = openProject(options);
  return checkProject(project, requireReleased(project, options.against), options);
}

export async function checkProject(
  project: Project,
  released: Available,
  options: CheckOptions,
): Promise<CheckResult> {
  let { findings } = plan(project, released, options.only);
  if (options.against === undefined) findings = markMerged(findings, project, released);
  // A repository that has the registry as a submodule checks only its own outputs.
  const { cwd, repository = cwd } = project.paths;
  if (!options.only || !relativePath(repository, cwd).startsWith(".."))
    findings = [...applyRules([formerOutput], formerOutputs(project), project), ...findings];
  if (project.sourceGlobs.length > 0) {
    const { scanSources } = await import("./scan/scan.js");
    const sources = await scanSources(project, project.sourceGlobs, options.only);
    findings = inOrder([...findings, ...applyRules(SOURCE_RULES, sources, project)]);
  }
  return { ok: !hasErrors(findings), ...toReport(project, released, findings) };
}
