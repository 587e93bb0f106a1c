import type { Place } from "../../base/problems.js";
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
  explanation: `The lock and the outputs are generated from the registry and the protos, and committed. This rule finds one that is missing, or that differs from what would be generated now. A difference in line ends does not count. Where only the layout differs, as after a formatter, the finding says so.

Run \`capword generate\` and commit what it writes. While another error keeps \`generate\` from writing, this rule is not reported.

It also finds a committed file that stays behind after its output was taken out of the registry, or given another path. That search needs git, and looks only in the registry's own repository. \`generate\` deletes nothing, so delete that file yourself. To keep it as your own, take out its \`@generated\` line.`,

  example: {
    story: "A reason is improved, and `capword generate` is not run.",
    edits: {
      "capabilities.yaml": `
-    why: An older agent looks for a VM with that id.
+    why: An older agent may stop a VM that has the same id.`,
    },
    finds: "capabilities.ts is out of date.",
  },

  find(files) {
    const outdated = files.filter(isStale);
    // With a new lock, even a change of punctuation may be the registry's.
    const isLockCurrent = !outdated.some(({ isLock }) => isLock);
    return outdated.map((each) =>
      isLockCurrent && isReformatted(each) ? draftReformatted(each) : draftStale(each),
    );
  },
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

/** Whether it differs only in what formatters change: spaces, quotes, brackets and the like. */
function isReformatted({ current, wanted, isOurs }: GeneratedFile): boolean {
  const bare = (text: string): string => text.replace(/[\s,;'"(){}|*_\\-]/g, "");
  return isOurs && current !== undefined && bare(current) === bare(wanted);
}

function firstDifference({ file, current, wanted }: GeneratedFile): Place {
  const lines = wanted.split("\n");
  const differing = current?.split("\n").findIndex((line, index) => line !== lines[index]) ?? 0;
  return { file, line: Math.max(differing, 0) + 1 };
}

function draftReformatted(generated: GeneratedFile): Draft {
  return {
    place: firstDifference(generated),
    what: `${generated.file} is out of date, but only in its layout: a formatter may have rewritten it.`,
    advice:
      "List it in the formatter's ignore file, as `capword init --setup` does. Then run `capword generate` and commit the result.",
  };
}

function draftStale(generated: GeneratedFile): Draft {
  const { file, current, isOurs } = generated;
  return {
    place: firstDifference(generated),
    what: `${file} is ${current === undefined ? "missing" : isOurs ? "out of date" : "not a file that capword generated"}.`,
    consequence: "What is built or released from it would not match the registry.",
    advice: `${isOurs ? "Run" : "Move it away, or give the output another path. Then run"} \`capword generate\` and commit the result.`,
  };
}
