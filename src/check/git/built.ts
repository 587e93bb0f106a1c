// What a commit's registry and protos say, whatever its lock does.
import { dirname, join, posix } from "node:path";
import { realPath } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import { InputError } from "../../base/problems.js";
import type { Contract } from "../../contract/contract.js";
import type { Project, ReleasedBy } from "../../contract/project.js";
import { loadContract, REGISTRY_LIMIT } from "../../load/project.js";
import type { FileReader } from "../../load/reader.js";
import { resolveReleased } from "../../load/registry/released.js";
import { readRegistry } from "../../load/registry/validate.js";
import { commitReader } from "./commit-reader.js";
import { type CommitTree, commitTree, isOutside, notHeld, stepsTo } from "./commit-tree.js";
import type { Commit, Repository } from "./repository.js";
import { GitError } from "./run.js";

/** The contract that a commit's registry and protos give. Throws an `InputError` where they cannot be read. */
export function builtContract(
  repository: Repository,
  project: Project,
  commit: Commit,
  registryPath: string,
): Contract {
  const { git, root } = repository;
  const { protos, descriptors } = project.paths;
  const inputs = (descriptors ? [descriptors] : protos).map((path) => relativePath(root, path));
  const tree = commitTree(git, commit, [registryPath, ...inputs]);
  const reader = commitReader(root, commit, tree);
  const { file, text } = registryAt(reader, root, registryPath);
  if (text === undefined) throw new InputError([{ file, message: "There is no such registry." }]);
  // As on the disk, the registry's paths start from its folder's real path.
  const folder = tree.find(posix.dirname(registryPath))?.path ?? ".";
  const path = join(root, folder, posix.basename(registryPath));
  const contract = loadContract(reader, path, text, project);
  refuseIgnored(repository, commit, tree, protos);
  return contract;
}

/**
 * That commit's `released`, or undefined if its registry is absent or unreadable. Where git itself
 * fails, it throws, since that says nothing of the registry.
 */
export function releasedAt(
  { git, root }: Repository,
  project: Project,
  commit: Commit,
  registryPath: string,
): ReleasedBy | undefined {
  try {
    const reader = commitReader(root, commit, commitTree(git, commit, [registryPath]));
    const { file, text } = registryAt(reader, root, registryPath);
    if (text === undefined) return undefined;
    if (text === project.registryText) return project.released;
    const registry = readRegistry(text, file);
    const before = registry.problems.length;
    const released = resolveReleased(registry);
    return registry.lost(["released"]) || registry.problems.length > before ? undefined : released;
  } catch (error) {
    if (error instanceof InputError && !(error instanceof GitError)) return undefined;
    throw error;
  }
}

function registryAt(
  reader: FileReader,
  root: string,
  registryPath: string,
): { file: string; text: string | undefined } {
  const path = join(root, registryPath);
  const file = reader.fileName(path, root);
  return { file, text: reader.readText(path, file, REGISTRY_LIMIT) };
}

/**
 * A proto that git ignores was likely there when the commit was built, too. Its absence need not
 * be an error: it may only extend a message, or hide a namesake in a later include folder.
 */
function refuseIgnored(
  { git, root }: Repository,
  commit: Commit,
  tree: CommitTree,
  protos: string[],
): void {
  const absent = protos.filter((proto) => {
    const path = relativePath(root, proto);
    return !isOutside(path) && !tree.find(path);
  });
  // Git will not look through a link, so it is asked about the link and about what that leads to.
  const paths = absent
    .flatMap((proto) => [proto, realPath(proto)])
    .map((proto) => relativePath(root, proto))
    .filter((path) => !isOutside(path))
    .flatMap(stepsTo)
    .filter((path) => realPath(dirname(join(root, path))) === dirname(join(root, path)));
  if (paths.length === 0) return;
  const input = [...new Set(paths)].map((path) => `./${path}\0`).join("");
  const [ignored] = git.lines(["check-ignore", "-z", "--stdin"], { input, allowed: [1] });
  if (ignored !== undefined) throw notHeld(commit, posix.normalize(ignored), "is ignored");
}
