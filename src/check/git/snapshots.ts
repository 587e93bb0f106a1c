// A snapshot is what one commit holds of the project. Its lock is quick to read, but a release is
// what was built, so where the lock may be stale the registry and the protos decide.
import { basename, posix } from "node:path";
import { derived, ensure } from "../../base/collections.js";
import { InputError } from "../../base/problems.js";
import type { Contract } from "../../contract/contract.js";
import { parseLock } from "../../contract/lock/reader.js";
import { formatLock } from "../../contract/lock/writer.js";
import type { Release } from "../../contract/releases.js";
import { builtContract } from "./built.js";
import type { LockFile, Locks } from "./locks.js";
import type { Commit } from "./repository.js";
import { GitError } from "./run.js";

export interface Snapshot {
  commit: Commit;
  label: string;
  lock?: LockFile;
  /** Whether its lock may be stale. */
  isDoubted: boolean;
}

/** Where the registry of a lock at this path is. */
export function registryBeside({ project }: Locks, lock: string): string {
  return posix.join(posix.dirname(lock), basename(project.paths.registry));
}

const builds = derived((_: Locks) => new Map<string, Contract | InputError>());

function build(locks: Locks, { commit, lock }: Snapshot): Contract | InputError {
  const registry = registryBeside(locks, lock?.path ?? locks.path);
  return ensure(builds(locks), `${commit.id}:${registry}`, () => {
    try {
      const text = formatLock(builtContract(locks.repository, locks.project, commit, registry));
      const locked = lock && locks.read(lock);
      return locked && formatLock(locked) === text ? locked : parseLock(text, registry);
    } catch (error) {
      if (error instanceof InputError && !(error instanceof GitError)) return error;
      throw error;
    }
  });
}

export function readerOf(
  locks: Locks,
  snapshot: Snapshot,
): Pick<Release, "contract" | "built" | "problems"> {
  const { lock } = snapshot;
  const locked = (): Contract | undefined => lock && locks.read(lock);
  const built = (): Contract | undefined => {
    const result = build(locks, snapshot);
    return result instanceof InputError ? undefined : result;
  };
  return {
    built,
    contract: () => (snapshot.isDoubted ? (built() ?? locked()) : (locked() ?? built())),
    problems() {
      const result = build(locks, snapshot);
      return [
        ...(lock ? locks.damage(lock) : []),
        ...(result instanceof InputError ? result.problems : []),
      ];
    },
  };
}
