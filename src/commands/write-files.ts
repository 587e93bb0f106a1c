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
import { relativePath, systemCause } from "../load/text-file.js";
import { InputError } from "../model/problems.js";

export interface NewFile {
  path: string;
  text: string | Uint8Array;
}

/** Writes every file beside its place, and only then renames them, so that none is ever partial. */
export function writeFiles(files: NewFile[], cwd: string): void {
  const staged: { path: string; target: string; temporary: string }[] = [];
  let current = "";
  try {
    for (const { path, text } of files) {
      current = path;
      // A link stays a link, and a file keeps its permissions.
      const exists = existsSync(path);
      const target = exists ? realpathSync(path) : path;
      const unique = `${process.pid}-${Math.random().toString(36).slice(2, 8)}`;
      const temporary = join(dirname(target), `.${basename(target)}.${unique}.tmp`);
      mkdirSync(dirname(target), { recursive: true });
      staged.push({ path, target, temporary });
      writeFileSync(temporary, text, { flag: "wx", flush: true });
      if (exists) chmodSync(temporary, statSync(target).mode);
    }
    for (const { path, target, temporary } of staged) {
      current = path;
      renameSync(temporary, target);
    }
  } catch (error) {
    for (const { temporary } of staged) if (existsSync(temporary)) rmSync(temporary);
    throw new InputError([
      {
        file: relativePath(cwd, current),
        message: `Cannot write this file: ${systemCause(error)}.`,
      },
    ]);
  }
}
