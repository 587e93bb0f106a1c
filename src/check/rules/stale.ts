import type { Draft, Rule } from "./rule.js";

/** The lock, or an output. */
export interface GeneratedFile {
  /** Relative to the working directory. */
  file: string;
  /** Its text on disk, where it exists. */
  current: string | undefined;
  wanted: string;
  isLock: boolean;
  /** Whether `generate` may overwrite it. */
  isOurs: boolean;
}

export const stale: Rule<GeneratedFile[]> = {
  id: "stale",
  severity: "error",
  title: "The lock or an output is missing or out of date",
  explanation: `The lock and the outputs are generated from the registry and the protos, and committed. This rule finds one that is missing, or that differs from what would be generated now. A difference in line ends does not count.

Run \`capword generate\` and commit what it writes. While another error keeps \`generate\` from writing, this rule is not reported.

It also finds a committed file that stays behind after its output was taken out of the registry, or given another path. \`generate\` deletes nothing, so delete that file yourself. To keep it as your own, take out its \`@generated\` line.`,

  example: {
    story: "A reason is improved, and `capword generate` is not run.",
    edits: {
      "capabilities.yaml": `
-    why: An older agent looks for a VM with that id.
+    why: An older agent may stop a VM that has the same id.`,
    },
    finds: "capabilities.ts is out of date.",
  },

  find: (files) => files.filter(isStale).map(draftStale),
};

/** The same rule, for the generated files that are no longer outputs. */
export const formerOutput: Rule<string[]> = {
  ...stale,
  find: (files) =>
    files.map((file) => ({
      place: { file, line: 1 },
      what: `${file} was generated from this registry, and is no longer one of its outputs.`,
      consequence: "Code that still uses it would never see a new word.",
      advice: 'Delete it, or list it under "outputs" again and run `capword generate`.',
    })),
};

export function isStale({ current, wanted, isLock }: GeneratedFile): boolean {
  if (current === wanted) return false;
  if (current === undefined || !isLock) return true;
  const trimmed = current.split("\n").map((line) => line.trimEnd());
  return trimmed.join("\n").trimEnd() !== wanted.trimEnd();
}

function draftStale({ file, current, wanted, isOurs }: GeneratedFile): Draft {
  const lines = wanted.split("\n");
  const differing = current?.split("\n").findIndex((line, index) => line !== lines[index]) ?? 0;
  return {
    place: { file, line: Math.max(differing, 0) + 1 },
    what: `${file} is ${current === undefined ? "missing" : isOurs ? "out of date" : "not a file that capword generated"}.`,
    consequence: "What is built or released from it would not match the registry.",
    advice: `${isOurs ? "Run" : "Move it away, or give the output another path. Then run"} \`capword generate\` and commit the result.`,
  };
}
