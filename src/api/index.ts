// The library. Nothing here prints or exits: bad input is an `InputError`.

export { InputError, type Place, type Problem } from "../base/problems.js";
export type { CheckOptions } from "../check/check.js";
export type { Change } from "../check/compare/changes.js";
export { diff } from "../check/compare/diff.js";
export type { GenerateOptions } from "../check/generate.js";
export { findReleased } from "../check/git/released.js";
export type { Agent, Broken, Contract, Harmless, Word } from "../contract/contract.js";
export type { Entry, WithList } from "../contract/entries.js";
export type { Finding, Severity } from "../contract/findings.js";
export type { Edit, Fix } from "../contract/fixes.js";
export type { Output, OutputFile, Project, Released } from "../contract/project.js";
export {
  evaluate,
  type Message,
  type Value,
  type Verdict,
} from "../contract/semantics/evaluate.js";
export type { Use } from "../contract/uses.js";
export type { Lack } from "../drift/fleet/lacks.js";
export type { Rollout } from "../drift/fleet/rollout.js";
export { render } from "../emit/render.js";
export { applyFix } from "../load/apply-fix.js";
export { type LoadOptions, load } from "../load/project.js";
export {
  type CheckResult,
  check,
  type DriftOptions,
  type DriftResult,
  drift,
  type GenerateResult,
  generate,
  judge,
  type Plan,
  plan,
} from "./library.js";
