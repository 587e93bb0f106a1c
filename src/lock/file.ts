import type { Contract } from "../model/contract.js";
import type { Project } from "../model/project.js";
import { readText } from "../support/files.js";
import { relativePath } from "../support/paths.js";
import { parseLock } from "./reader.js";

/** Returns nothing where there is no such file. */
export function readLock(path: string, { paths: { cwd } }: Project): Contract | undefined {
  const file = relativePath(cwd, path);
  const text = readText(path, file);
  return text === undefined ? undefined : parseLock(text, file);
}
