import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { relativePath } from "./paths.js";
import { InputError } from "./problems.js";
import { systemCause } from "./system-errors.js";

export interface NewFile {
  path: string;
  text: string | Uint8Array;
}

/** Writes every file beside its place, and only then renames them, so that none is ever partial. */
export function writeFiles(files: NewFile[], cwd: string): void {
  stageFiles(files, cwd).commit();
}

export interface Staged {
  /** Renames the files into place. */
  commit(): void;
  /** The same, but for those that another run has cancelled. False, with none renamed, if the first is one. */
  commitUncancelled(): boolean;
  /** Deletes what other runs have staged for these paths, so that they can no longer rename it. */
  cancelOthers(paths: string[]): void;
  /** Deletes any that are left. */
  discard(): void;
}

/** Writes every file beside its place. */
export function stageFiles(files: NewFile[], cwd: string): Staged {
  const staged: { path: string; target: string; temporary: string }[] = [];
  const discard = (): void => {
    for (const { temporary } of staged)
      if (existsSync(temporary)) rmSync(temporary, { force: true });
  };
  const writing = (path: string, step: () => void): void => {
    try {
      step();
    } catch (error) {
      discard();
      throw new InputError([
        {
          file: relativePath(cwd, path),
          message: `Cannot write this file: ${systemCause(error)}.`,
        },
      ]);
    }
  };
  for (const { path, text } of files) {
    writing(path, () => {
      // A link stays a link, and a file keeps its permissions.
      const exists = existsSync(path);
      const target = exists ? realpathSync(path) : path;
      const unique = `${process.pid}-${Math.random().toString(36).slice(2, 8)}`;
      const temporary = join(dirname(target), `.${basename(target)}.${unique}.tmp`);
      mkdirSync(dirname(target), { recursive: true });
      staged.push({ path, target, temporary });
      writeFileSync(temporary, text, { flag: "wx", flush: true });
      if (exists) chmodSync(temporary, statSync(target).mode);
    });
  }
  const commit = (): void => {
    for (const { path, target, temporary } of staged)
      writing(path, () => renameSync(temporary, target));
  };
  const commitUncancelled = (): boolean => {
    for (const [index, { path, target, temporary }] of staged.entries()) {
      let isCancelled = false;
      writing(path, () => {
        try {
          renameSync(temporary, target);
        } catch (error) {
          if (existsSync(temporary)) throw error;
          isCancelled = true;
        }
      });
      if (isCancelled && index === 0) return false;
    }
    return true;
  };
  const cancelOthers = (paths: string[]): void => {
    for (const path of paths) {
      writing(path, () => {
        const target = existsSync(path) ? realpathSync(path) : path;
        for (const name of readdirSync(dirname(target))) {
          const file = join(dirname(target), name);
          const isStaged = /^\.(.+)\.\d+-[a-z0-9]*\.tmp$/.exec(name)?.[1] === basename(target);
          if (isStaged && !staged.some(({ temporary }) => temporary === file))
            rmSync(file, { force: true });
        }
      });
    }
  };
  return { commit, commitUncancelled, cancelOthers, discard };
}
