// Tests that need more than Node and git skip where it is absent, and say so. In CI they fail.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";

export function need(isThere, what) {
  if (isThere) return true;
  if (process.env.CAPWORD_NO_SKIP) throw new Error(`CAPWORD_NO_SKIP is set, and ${what}.`);
  process.stderr.write(`Some tests are skipped: ${what}.\n`);
  return false;
}

export function hasProgram(program, ...args) {
  const { status } = spawnSync(program, args.length > 0 ? args : ["--version"]);
  return need(status === 0, `\`${[program, ...args].join(" ")}\` does not run`);
}

export const CORPUS = process.env.CAPWORD_CORPUS ?? "";

export function hasCorpus() {
  return need(CORPUS && existsSync(CORPUS), "CAPWORD_CORPUS does not name the corpus folder");
}

export const SAMPLES = process.env.CAPWORD_SAMPLES ?? "";

export function hasSamples() {
  return need(SAMPLES && existsSync(SAMPLES), "CAPWORD_SAMPLES does not name the samples folder");
}
