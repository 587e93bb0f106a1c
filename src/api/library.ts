// The library's forms of what gives findings: each finding has its parts joined into a `message` and a `fix`.

import * as checking from "../check/check.js";
import type { Change } from "../check/compare/changes.js";
import * as generating from "../check/generate.js";
import * as planning from "../check/plan.js";
import { type Joined, joinFinding, joinFindings } from "../check/report/finding.js";
import * as judging from "../check/rules/judge.js";
import type { Finding } from "../contract/findings.js";
import type { Project, Released } from "../contract/project.js";
import type * as drifting from "../drift/drift.js";
import type { DriftReport } from "../drift/report/report.js";

export interface CheckResult extends Joined<checking.CheckResult> {}
export interface GenerateResult extends Joined<generating.GenerateResult> {}
export interface DriftOptions extends Omit<drifting.DriftOptions, "isBrief"> {}
export interface DriftResult extends Joined<DriftReport> {
  ok: boolean;
}
export interface Plan extends Joined<planning.Plan> {}

/** Judges the working tree and writes nothing. Rejects with an `InputError` if it cannot judge. */
export async function check(options: checking.CheckOptions = {}): Promise<CheckResult> {
  return joinFindings(await checking.check(options));
}

/** Writes the lock and the outputs, unless the check has an error other than `stale`. */
export async function generate(options: generating.GenerateOptions = {}): Promise<GenerateResult> {
  return joinFindings(await generating.generate(options));
}

/** Compares the registry, the release and these exports. With `words`, the result has a `rollout`. */
export async function drift(paths: string[], options: DriftOptions = {}): Promise<DriftResult> {
  const { ok, report } = await (await import("../drift/drift.js")).drift(paths, options);
  return { ok, ...joinFindings(report) };
}

/** `check` reports the plan, and `generate` applies it. `only` limits the outputs by name. */
export function plan(project: Project, released: Released, only?: string[]): Plan {
  return joinFindings(planning.plan(project, released, only));
}

/**
 * Applies the rules to what `diff` found between two contracts. It knows no history, so it can pass
 * what `check` fails, such as a word that an older release had with another meaning.
 * @see {@link check} to judge a change, or {@link plan} for a project that is already loaded.
 */
export function judge(changes: Change[], project: Project): Finding[] {
  return judging.judge(changes, project).map(joinFinding);
}
