// Finds the commit of the target branch that brought in a fault. It decides only what a finding says.
import { resolve } from "node:path";
import { relativePath } from "../../base/paths.js";
import type { Place } from "../../base/problems.js";
import type { History } from "../../contract/releases.js";
import { type Locks, literal } from "./locks.js";

/** `base` is the last commit that HEAD shares with the target branch. */
export function originFinder(
  locks: Locks,
  paths: string[],
  base: () => string | undefined,
): History["originOf"] {
  const { git, root } = locks.repository;
  const { cwd, registry } = locks.project.paths;
  const inputs = ["--", `:(literal)${relativePath(root, registry)}`, "*.proto"];

  const blame = ({ file, line }: Place): string | undefined => {
    const args = ["blame", "--porcelain", "--ignore-revs-file=", `-L${line},${line}`, "--"];
    const path = relativePath(root, resolve(cwd, file));
    return git.lines([...args, path], { allowed: [128] })[0]?.split(" ")[0];
  };

  /** `generate` writes nothing after a fault, so one that was merged as it was is in no lock. */
  const sinceLastLock = (tip: string, place: Place): string | undefined => {
    const [written = tip] = git.lines(["rev-list", "-1", tip, ...literal(paths)]);
    const unlocked = git.lines(["rev-list", `${written}..${tip}`, ...inputs]);
    if (unlocked.length === 0) return undefined;
    const blamed = blame(place);
    if (blamed !== undefined && unlocked.includes(blamed)) return blamed;
    const changed = git.lines([
      "diff",
      "--name-only",
      "--no-ext-diff",
      "--no-renames",
      tip,
      ...inputs,
    ]);
    return changed.length === 0 ? unlocked[0] : undefined;
  };

  /** A commit owes nothing to a side line's release until that is merged. Gives that merge. */
  const laterMerge = (release: string, commit: string, tip: string): string | undefined => {
    if (git.lines(["rev-list", "-1", `${commit}..${release}`]).length === 0) return undefined;
    const descendants = new Set(git.lines(["rev-list", "--ancestry-path", `${release}..${tip}`]));
    const since = git.lines(["rev-list", "--first-parent", `${commit}..${tip}`]);
    return since.findLast((each) => descendants.has(each));
  };

  return (release, isAtFault, place) => {
    const tip = base();
    if (tip === undefined || git.lines(["rev-list", "-1", `${tip}..${release}`]).length > 0)
      return undefined;
    const versions = locks.versions(["--first-parent", `${release}..${tip}`], paths);
    locks.fetch(versions);
    const sound = versions.findIndex((file) => {
      const lock = locks.read(file);
      return lock !== undefined && !isAtFault(lock);
    });
    const first = (sound < 0 ? versions : versions.slice(0, sound)).findLast(locks.read);
    const origin = first?.commit.id ?? sinceLastLock(tip, place);
    return (origin && (laterMerge(release, origin, tip) ?? origin))?.slice(0, 7);
  };
}
