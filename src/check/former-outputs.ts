// Finds the generated files that were once outputs of this registry, and no longer are.
import { dirname, join } from "node:path";
import { readText, realPath } from "../base/files.js";
import { relativePath } from "../base/paths.js";
import type { Project } from "../contract/project.js";
import { citedRegistry, hasMark, MARK } from "../emit/mark.js";
import { outputPathsIn } from "../load/registry/outputs.js";
import { GitError, gitIn, readObjects } from "./git/run.js";

/**
 * The mark alone does not tell, since copies and other projects' outputs have it too. A file counts
 * only if this registry listed it in the commit that last wrote it, or just before.
 */
export function formerOutputs({ paths, outputs, cite }: Project): string[] {
  const { cwd, repository, registry } = paths;
  if (repository === undefined) return [];
  const git = gitIn(repository);
  const current = new Set(outputs.map(({ path }) => realPath(path)));
  const mayBeOurs = (path: string): boolean => {
    if (current.has(path)) return false;
    const text = readText(path, relativePath(cwd, path)) ?? "";
    return hasMark(text) && (citedRegistry(text) ?? cite) === cite;
  };
  const wasListed = (file: string): boolean => {
    const [commit] = git.lines(["rev-list", "-1", "HEAD", "--", `:(literal)${file}`]);
    if (commit === undefined) return false;
    const names = [commit, `${commit}^`].map((at) => `${at}:${relativePath(repository, registry)}`);
    return readObjects(git, names).some(
      (found) =>
        found &&
        outputPathsIn(found.content.toString(), dirname(registry)).includes(join(repository, file)),
    );
  };
  try {
    const grep = ["grep", "-z", "-l", "-I", "-F", "--no-color", "--no-recurse-submodules"];
    return git
      .lines([...grep, "-e", MARK], { allowed: [1] })
      .filter((file) => mayBeOurs(join(repository, file)) && wasListed(file))
      .map((file) => relativePath(cwd, join(repository, file)));
  } catch (error) {
    // With no commit, or no git to read one, nothing is known of earlier outputs.
    if (error instanceof GitError) return [];
    throw error;
  }
}
