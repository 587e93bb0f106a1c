// On macOS and Windows, Agent/ and agent/ are one folder. To git they are two.
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { isFile, realPath } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import type { Repository } from "./repository.js";

/** Whether two paths lead to one file, through a link or in another letter case. */
export function isSameFile(a: string, b: string): boolean {
  // Only the native call gives a name in the letter case that the disk has.
  return isFile(a) && isFile(b) && realpathSync.native(a) === realpathSync.native(b);
}

/** A file's path from the repository's root, in the letter case that git tracks it by. */
export function pathInGit({ git, root }: Repository, file: string): string {
  const path = relativePath(root, realPath(file));
  if (path.startsWith("../")) return path;
  const tracked = git.lines(["ls-files", "-z", "--", `:(icase,literal)${path}`]);
  if (tracked.includes(path)) return path;
  // On Linux, the other spelling may be a file of its own.
  const isThisFile = (each: string): boolean =>
    !isFile(join(root, each)) || isSameFile(join(root, each), file);
  return (
    tracked.find((each) => each.toLowerCase() === path.toLowerCase() && isThisFile(each)) ?? path
  );
}
