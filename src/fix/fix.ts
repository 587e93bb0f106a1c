// `check --fix`. Every edit is made and judged in memory, and the files are written together.
import { resolve } from "node:path";
import { FILE_LIMIT, readBytes } from "../base/files.js";
import { relativePath } from "../base/paths.js";
import { InputError, type Problem } from "../base/problems.js";
import { decodeText, encodeLike } from "../base/text.js";
import { type CheckOptions, check } from "../check/check.js";
import { type GenerateResult, prepare } from "../check/generate.js";
import { findReleased } from "../check/git/released.js";
import { available } from "../check/open.js";
import { judgeAgainst } from "../check/plan.js";
import { type Prepared, writeInTurn } from "../check/take-turns.js";
import type { Project } from "../contract/project.js";
import { applyFix } from "../load/apply-fix.js";
import { findRegistry } from "../load/locate.js";
import { load } from "../load/project.js";
import { diskWith } from "../load/reader.js";
import { followRenames } from "./follow.js";

export interface FixResult extends GenerateResult {
  /** What was changed, and where. */
  fixed: Problem[];
}

/** Follows renames, applies the safe fixes, generates, and checks what is then on disk. */
export async function fix(options: CheckOptions): Promise<FixResult> {
  const result = await writeInTurn(options, () => prepareFixes(options));
  if (!result.ok && result.written.length === 0) return result;
  return { ...result, ...(await check(options)) };
}

function prepareFixes(options: CheckOptions): Prepared<FixResult> {
  const cwd = resolve(options.cwd ?? ".");
  const registry = findRegistry(cwd, options.registry);
  const followed = followRenames(registry, cwd);
  const fixed = (followed?.changes ?? []).map(
    ({ file, line, message }): Problem => ({ file, line, message }),
  );
  let drafts = new Map(followed ? [[registry, followed.exact]] : []);
  let project = loadDrafts(registry, cwd, drafts);
  const released = available(findReleased(project, options.against, followed !== undefined));

  // A fix that leaves its finding in place is not tried again.
  const tried = new Set<string>();
  // The safe fixes edit protos, which a descriptor set would not show until it is built again.
  while (project.paths.descriptors === undefined) {
    const next = judgeAgainst(project, released)
      .flatMap(({ file, line, fixes }) => fixes.map((each) => ({ file, line, ...each })))
      .find(({ safe, edits }) => safe && !tried.has(JSON.stringify(edits)));
    if (!next) break;
    tried.add(JSON.stringify(next.edits));
    drafts = new Map([...drafts, ...applyFix(next, project, drafts)]);
    fixed.push({ file: next.file, line: next.line, message: next.title });
    project = loadDrafts(registry, cwd, drafts);
  }

  const edited = [...drafts].map(([path, text]) => {
    const original = readBytes(path, relativePath(cwd, path), FILE_LIMIT) ?? Buffer.of();
    return { path, text: encodeLike(original, text) };
  });
  const { result, files } = prepare(project, released, options.only, edited);
  if (result.ok) return { result: { ...result, fixed }, files };
  // The lock and the outputs wait, so every error is found again until it is mended.
  const written = edited.map(({ path }) => relativePath(cwd, path));
  return { result: { ...result, fixed, written }, files: edited };
}

/** Loads the project as if the `drafts`, which are texts by path, were on disk. */
function loadDrafts(registry: string, cwd: string, drafts: Map<string, string>): Project {
  const draft = drafts.get(registry);
  const text = draft && decodeText(Buffer.from(draft), registry);
  try {
    return load(registry, { cwd, text, reader: diskWith(drafts) });
  } catch (error) {
    if (!(error instanceof InputError) || drafts.size === 0) throw error;
    const message = "Nothing was written. Mend this by hand, and run `capword check --fix` again.";
    throw new InputError([...error.problems, { message }]);
  }
}
