import { readText } from "../../base/files.js";
import { relativePath } from "../../base/paths.js";
import type { Contract } from "../contract.js";
import type { Project } from "../project.js";
import { parseLock } from "./reader.js";

/** Returns nothing where there is no such file. */
export function readLock(path: string, { paths: { cwd } }: Project): Contract | undefined {
  const file = relativePath(cwd, path);
  const text = readText(path, file);
  return text === undefined ? undefined : parseLock(text, file);
}
