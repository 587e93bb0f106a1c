import { basename, dirname, join, resolve } from "node:path";
import { realPath } from "../base/files.js";
import { InputError } from "../base/problems.js";
import type { Contract } from "../contract/contract.js";
import type { Project, Released } from "../contract/project.js";
import { findRegistry } from "../load/locate.js";
import { load } from "../load/project.js";
import { type Available, findReleased } from "./git/released.js";

export interface ProjectOptions {
  /** Default: the nearest capabilities.yaml at or above `cwd`. */
  registry?: string;
  /** Default: the working directory. */
  cwd?: string;
}

export interface CompareOptions extends ProjectOptions {
  /** What counts as released: a git ref, the path of a lock, or `none`. */
  against?: string;
}

export type { Available };

export function openProject(options: ProjectOptions): Project {
  const cwd = resolve(options.cwd ?? ".");
  return load(findRegistry(cwd, options.registry), { cwd });
}

/** Never passes for want of something to compare with. */
export function available(released: Released): Available {
  if (released.status === "unavailable") throw new InputError(released.reason);
  return released;
}

export function requireReleased(project: Project, against?: string): Available {
  return available(findReleased(project, against));
}

export function releasedContract(released: Available): Contract | undefined {
  return released.status === "found" ? released.contract : undefined;
}

/** Loads a registry that is not on disk. A problem in it is given without its line. */
export function loadDraft(registry: string, cwd: string, text: string, preface = ""): Project {
  try {
    return load(registry, { cwd, text });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.problems.map((problem) =>
        resolve(realPath(cwd), problem.file ?? "") ===
        join(realPath(dirname(registry)), basename(registry))
          ? { message: preface + problem.message }
          : problem,
      ),
    );
  }
}
