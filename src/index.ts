// The library. Nothing here prints or exits: bad input is an `InputError`.

export type { CheckOptions } from "./commands/check.js";
export type { GenerateOptions } from "./commands/generate.js";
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
} from "./commands/library.js";
export type { Change } from "./compare/changes.js";
export { diff } from "./compare/diff.js";
export { render } from "./emit/render.js";
export type { Lack } from "./fleet/lacks.js";
export type { Rollout } from "./fleet/rollout.js";
export { findReleased } from "./git/released.js";
export { type LoadOptions, load } from "./load/project.js";
export type { Agent, Broken, Contract, Harmless, Word } from "./model/contract.js";
export type { Entry, WithList as Choice } from "./model/entries.js";
export type { Finding, Severity } from "./model/findings.js";
export type { Output, OutputFile, Project, Released } from "./model/project.js";
export type { Use } from "./model/uses.js";
export { evaluate, type Message, type Value, type Verdict } from "./semantics/evaluate.js";
export { InputError, type Place, type Problem } from "./support/problems.js";
