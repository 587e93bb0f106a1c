import { join, resolve } from "node:path";
import { isFile } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { LOCK_NAME, type Project } from "../../contract/project.js";
import type { Locks } from "./locks.js";
import type { Repository } from "./repository.js";

/** Whether the registry or a proto has a change that is not committed. */
export function differsFromHead(repository: Repository, { paths }: Project): boolean {
  const { git, root } = repository;
  // The paths may have been typed in another letter case than git's.
  const inputs = new Set(
    [paths.registry, ...paths.protos].map((path) => relativePath(root, path).toLowerCase()),
  );
  // A descriptor set is often not committed, and does not say where its protos are.
  const counts = (path: string): boolean =>
    paths.descriptors !== undefined || inputs.has(path.toLowerCase());
  const pathspec = [
    "--",
    "*.proto",
    ...[paths.registry, paths.descriptors ?? paths.registry]
      .map((path) => relativePath(root, path))
      .filter((path) => !path.startsWith("../"))
      .map((path) => `:(icase,literal)${path}`),
  ];
  const status = ["status", "-z", "--porcelain", "--no-renames", "--untracked-files=all"];
  return (
    git
      .lines([...status, ...pathspec])
      .some((line) => counts(line.slice(3)) || line.slice(0, 2).includes("D")) ||
    unseenEdits(repository, pathspec).some(counts)
  );
}

/** Edited files that `status` passes over: `core.ignoreStat` marks every file as unchanged. */
function unseenEdits({ git, root }: Repository, pathspec: string[]): string[] {
  const files = git.lines(["ls-files", "-z", "-v", "--stage", ...pathspec]).flatMap((line) => {
    const [, id, path] = /^[hsS] 100\d+ (\w+) 0\t(.+)$/.exec(line) ?? [];
    return path !== undefined && isFile(join(root, path)) ? [{ id, path }] : [];
  });
  if (files.length === 0) return [];
  const input = files.map(({ path }) => `${path}\n`).join("");
  const ids = git.lines(["hash-object", "--stdin-paths"], { input });
  return files.filter(({ id }, index) => id !== ids[index]).map(({ path }) => path);
}

/** Says so where git would never commit the lock, which would make every check a first adoption. */
export function ignoredLock({
  repository: { git, root },
  project,
  path,
}: Locks): string | undefined {
  const args = ["check-ignore", "--verbose", "-z", "--stdin"];
  const [source, line, pattern] = git.lines(args, { input: `${path}\0`, allowed: [1, 128] });
  if (source === undefined || pattern?.startsWith("!")) return undefined;
  const file = relativePath(project.paths.cwd, resolve(root, source));
  return `${file}:${line}: ${pattern} makes git ignore ${path}, so no release would hold a lock to compare with. Add !${LOCK_NAME} after that line, or run \`git add --force\` on the lock, and commit it.`;
}
