import type { Contract } from "../model/contract.js";
import { parseLockLike } from "../model/lock-reader.js";
import type { Project } from "../model/project.js";
import { readText, relativePath } from "./text-file.js";

/** Returns nothing where there is no such file. */
export function readLock(
  path: string,
  { contract, paths: { cwd } }: Project,
): Contract | undefined {
  const file = relativePath(cwd, path);
  const text = readText(path, file);
  return text === undefined ? undefined : parseLockLike(contract, text, file);
}
