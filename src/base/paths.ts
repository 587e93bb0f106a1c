import { relative, sep } from "node:path";

/** A path as messages and generated files give it: relative, with `/`. */
export function relativePath(from: string, path: string): string {
  return relative(from, path).split(sep).join("/") || ".";
}

/** A path from the registry, where Windows users may write `\`. */
export function withSlashes(path: string): string {
  return path.replaceAll("\\", "/");
}
