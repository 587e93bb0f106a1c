import type { Contract } from "../model/contract.js";
import { parseLock } from "../model/lock-reader.js";
import { readText, relativePath } from "./text-file.js";

/** Returns nothing where there is no such file. */
export function readLock(path: string, cwd: string): Contract | undefined {
  const file = relativePath(cwd, path);
  const text = readText(path, file);
  return text === undefined ? undefined : parseLock(text, file);
}
