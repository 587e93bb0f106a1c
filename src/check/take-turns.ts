// Keeps runs that write at once from undoing each other. Each does its work alone, and holds the
// others off only to see that the registry is still the one that it read, and to write its files.
//
// A run that stalls loses its turn, and may wake just before it renames. So each run stages its
// files, deletes those that others have staged, and only then looks at the registry. Of two runs,
// either one sees the other's registry, or it has left the other nothing to rename.
import { realpathSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isFile, readBytes } from "../base/files.js";
import { relativePath } from "../base/paths.js";
import { InputError } from "../base/problems.js";
import { errorCode, systemCause } from "../base/system-errors.js";
import { type NewFile, type Staged, stageFiles } from "../base/write-files.js";
import { findRegistry } from "../load/locate.js";
import { REGISTRY_LIMIT } from "../load/project.js";
import type { ProjectOptions } from "./open.js";

/** A turn that has lasted this long belongs to a run that was killed, or has stalled. */
const STALE_MS = 3000;
const PATIENCE_MS = 15_000;
const ATTEMPTS = 50;

export interface Prepared<T> {
  result: T;
  files: NewFile[];
}

/** Writes what `prepare` gives. If the registry changed meanwhile, it prepares again. */
export async function writeInTurn<T>(
  options: ProjectOptions,
  prepare: () => Prepared<T> | Promise<Prepared<T>>,
): Promise<T> {
  const cwd = resolve(options.cwd ?? ".");
  const registry = findRegistry(cwd, options.registry);
  const file = relativePath(cwd, registry);
  // A pipe can be read only once.
  const read = (): Buffer =>
    (isFile(registry) && readBytes(registry, file, REGISTRY_LIMIT)) || Buffer.of();
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const before = read();
    const isCurrent = (): boolean => read().equals(before);
    let prepared: Prepared<T>;
    try {
      prepared = await prepare();
    } catch (error) {
      if (error instanceof InputError && !isCurrent()) continue;
      throw error;
    }
    const { files, result } = prepared;
    const endTurn =
      files.length > 0 && isFile(registry) ? await takeTurn(registry, cwd) : undefined;
    let staged: Staged | undefined;
    try {
      staged = stageFiles(files, cwd);
      if (endTurn) staged.cancelOthers([registry, ...files.map(({ path }) => path)]);
      // Once the first file is in place, a run that cancels a later one writes that one itself.
      if (isCurrent() && staged.commitUncancelled()) return result;
    } finally {
      staged?.discard();
      // A turn that cannot be ended goes stale.
      await endTurn?.().catch(() => {});
    }
  }
  throw new InputError([
    { file, message: "Something else keeps changing the registry, so nothing was written." },
  ]);
}

async function takeTurn(registry: string, cwd: string): Promise<(() => Promise<void>) | undefined> {
  const { lock } = (await import("proper-lockfile")).default;
  const real = realpathSync(registry);
  const lockfilePath = join(dirname(real), `.${basename(real)}.writing`);
  for (const start = Date.now(); ; await sleep(20 + Math.random() * 60)) {
    try {
      return await lock(real, { lockfilePath, stale: STALE_MS, onCompromised: () => {} });
    } catch (error) {
      const code = errorCode(error) ?? "";
      // No run can replace a registry in a read-only folder, and the outputs may be elsewhere.
      if (["EACCES", "EROFS"].includes(code)) return undefined;
      if (code === "ELOCKED" && Date.now() - start < PATIENCE_MS) continue;
      const cause = code === "ELOCKED" ? "another run holds it" : systemCause(error);
      throw new InputError([
        {
          file: relativePath(cwd, lockfilePath),
          message: `Nothing was written, because capword cannot make this folder: ${cause}. If it is there and no other capword is running, delete it.`,
        },
      ]);
    }
  }
}
