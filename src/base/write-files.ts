import {
  chmodSync,
  existsSync,
  mkdirSync,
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

/** Writes every file beside its place. `commit` renames them, and `discard` deletes any left. */
export function stageFiles(files: NewFile[], cwd: string): { commit(): void; discard(): void } {
  const staged: { path: string; target: string; temporary: string }[] = [];
  const discard = (): void => {
    for (const { temporary } of staged) if (existsSync(temporary)) rmSync(temporary);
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
  return { commit, discard };
}
