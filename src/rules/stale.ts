import type { Draft, Rule } from "./rule.js";

/** It compares files, not contracts, so `plan` applies it. */
export const stale: Rule = {
  id: "stale",
  severity: "error",
  title: "The lock or an output is missing or out of date",
  explanation: `Run \`capword generate\` and commit what it writes. Line ends do not count. This is not reported while another error keeps \`generate\` from writing.`,
};

/** `current` is the file's text, where it exists. `isOurs`: `generate` may overwrite it. */
export function draftStale(
  file: string,
  current: string | undefined,
  wanted: string,
  isOurs: boolean,
): Draft {
  const lines = wanted.split("\n");
  const differing = current?.split("\n").findIndex((line, index) => line !== lines[index]) ?? 0;
  return {
    place: { file, line: Math.max(differing, 0) + 1 },
    what: `${file} is ${current === undefined ? "missing" : isOurs ? "out of date" : "not a file that capword generated"}.`,
    consequence: "What is built or released from it would not match the registry.",
    fix: `${isOurs ? "Run" : "Move it away, or give the output another path. Then run"} \`capword generate\` and commit the result.`,
  };
}
