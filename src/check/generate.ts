import { relativePath } from "../base/paths.js";
import { failOn } from "../base/problems.js";
import type { NewFile } from "../base/write-files.js";
import { hasErrors } from "../contract/findings.js";
import type { Project } from "../contract/project.js";
import type { CheckOptions, CheckResult } from "./check.js";
import { findReleased, lockOnDisk } from "./git/released.js";
import { type Available, openProject } from "./open.js";
import { plan, toReport } from "./plan.js";
import { type Prepared, writeInTurn } from "./take-turns.js";

export interface GenerateOptions extends CheckOptions {
  /** Fails, and writes nothing, if the lock would change. */
  locked?: boolean;
}

export interface GenerateResult extends CheckResult {
  /** The files that changed, relative to the working directory. */
  written: string[];
}

/** Writes the lock and the outputs, unless the check has an error other than `stale`. */
export async function generate(options: GenerateOptions = {}): Promise<GenerateResult> {
  return writeInTurn(options, () => {
    const project = openProject(options);
    const released = releasedOrOnDisk(project, options.against);
    const prepared = prepare(project, released, options.only);
    const changesLock = prepared.files.some(({ path }) => path === project.paths.lock);
    if (!options.locked || !changesLock) return prepared;
    // A plan for no output finds only the lock stale.
    const report = toReport(project, released, plan(project, released, []).findings);
    return { result: { ok: false, ...report, written: [] }, files: [] };
  });
}

/** A build must work in a shallow clone. There, `check` is what refuses to pass. */
export function releasedOrOnDisk(project: Project, against?: string, isEdited = false): Available {
  const released = findReleased(project, against, isEdited);
  return released.status === "unavailable"
    ? lockOnDisk(project, "the released one cannot be found, and `capword check` says why")
    : released;
}

/** The files that the plan writes. `also` is written before them, or not at all. */
export function prepare(
  project: Project,
  released: Available,
  only?: string[],
  also: NewFile[] = [],
): Prepared<GenerateResult> {
  const { cwd } = project.paths;
  const { findings: all, writes } = plan(project, released, only);
  const findings = all.filter((finding) => finding.rule !== "stale");
  failOn(
    writes
      .filter((write) => write.blocked)
      .map(({ name, path }) => ({
        ...project.sources.registry("outputs", name),
        message: `${relativePath(cwd, path)} has no @generated mark from capword, so it will not be overwritten. Move it away, or choose another path.`,
      })),
  );
  const ok = !hasErrors(findings);
  const files = ok ? [...also, ...writes] : [];
  const result = {
    ok,
    ...toReport(project, released, findings),
    written: files.map(({ path }) => relativePath(cwd, path)),
  };
  return { result, files };
}
